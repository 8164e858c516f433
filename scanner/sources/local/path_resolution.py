"""Follows the links in a path that a user gave, even if it leads to a hung mount."""

import os
from contextlib import suppress
from pathlib import Path

from scanner.sources.local.helper_process import NoAnswerError, announce

MOST_LINKS = 40


def resolve(path: Path, strict: bool = False) -> str:
    """Resolve an absolute path. One that does not answer is no error, even with `strict`."""
    plain = _with_links_followed(path)
    try:
        announce(plain)
    except NoAnswerError:
        return plain
    return os.path.realpath(path, strict=strict)


def _with_links_followed(path: Path) -> str:
    """Go a step at a time, so that the links before a hung place are still followed."""
    reached, ahead, links = Path(path.anchor), list(reversed(path.parts[1:])), 0
    while ahead:
        name = ahead.pop()
        reached = reached.parent if name == os.pardir else reached / name
        with suppress(OSError):  # most are no links
            announce(str(reached))
            if links < MOST_LINKS:
                ahead += reversed(reached.readlink().parts)
                reached, links = reached.parent, links + 1
    return str(reached)
