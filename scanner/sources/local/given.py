"""The files under the paths that a command was given, for commands that keep no index."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from scanner.errors import UsageError
from scanner.sources.local.looking import file_at
from scanner.sources.local.resolving import resolve
from scanner.sources.local.share import Share
from scanner.sources.local.walk import Entry, walk
from scanner.sources.skipping import Skipping

KEY = "the key"


class Given(NamedTuple):
    entry: Entry
    name: str  # its path below the one folder that was given or, of several, from that folder on


class PassedBy(NamedTuple):
    path: str
    reason: str
    is_failure: bool = False  # a folder that cannot be listed, or a place that does not answer


def check_exist(paths: Iterable[Path], stall_timeout: float) -> None:
    with closing(Share(stall_timeout)) as share:
        for path in paths:
            _real(share, path)


def given_files(
    paths: Sequence[Path],
    exclude: Sequence[str],
    key_file: Path,
    passed: list[PassedBy],
    stall_timeout: float,
) -> Iterator[Given]:
    """Each file once. `passed` gains what is left out, as the walk goes."""
    with closing(Share(stall_timeout)) as share:
        roots, key = {_real(share, path): path for path in paths}, os.path.realpath(key_file)
        for real, root in roots.items():
            if any(str(folder) in roots for folder in Path(real).parents):
                continue
            if not (entry := share.ask(file_at, real)):
                base = Path(real) if len(roots) == 1 else Path(real).parent
                for entry in _entries_below(share, real, exclude, passed):
                    if entry.path == key:  # in a copy or a model, it would undo pseudonyms
                        passed.append(PassedBy(entry.path, KEY))
                    else:
                        yield Given(entry, str(Path(entry.path).relative_to(base)))
            elif not share.stalls.covers(real):
                yield Given(entry, root.name)
            passed += (PassedBy(*outage, True) for outage in share.stalls.outages(real).items())


def _real(share: Share, path: Path) -> str:
    try:
        return share.ask(resolve, path.absolute(), True)
    except OSError as error:
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            raise UsageError(f"no such file or folder: {path}") from None
        raise UsageError(f"cannot reach {path}: {error.strerror}") from None


def _entries_below(
    share: Share, root: str, exclude: Sequence[str], passed: list[PassedBy]
) -> Iterator[Entry]:
    for listing in chain.from_iterable(walk(share, root, Skipping(root, exclude))):
        passed += (PassedBy(*skipped) for skipped in listing.skipped_files.items())
        if listing.skipped:
            passed.append(PassedBy(listing.folder, listing.skipped))
        if listing.error and not share.stalls.covers(listing.folder):
            passed.append(PassedBy(listing.folder, f"cannot be listed: {listing.error}", True))
        yield from listing.entries
