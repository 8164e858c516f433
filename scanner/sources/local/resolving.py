"""Finds the real path of one that a user gave, even if it leads to a hung mount."""

import os
from contextlib import closing, suppress
from pathlib import Path

from scanner.sources.local.share import NoAnswerError, Share, announce

MOST_LINKS = 40


def resolved(path: str | os.PathLike[str], stall_timeout: float) -> str:
    """Give what `os.path.realpath` gives, as far as the drive answers in time."""
    with closing(Share(stall_timeout)) as share:
        return share.ask(resolve, Path(path).absolute())


def resolve(path: Path, strict: bool = False) -> str:
    """Resolve an absolute path for `Share.ask`. `strict` spares a path that does not answer."""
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
