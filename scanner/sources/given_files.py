"""Finds the files under the paths that a user gave, for the commands that keep no index."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from scanner.errors import UsageError
from scanner.settings import Settings, StrPath
from scanner.sources.paths import folder_of, name_of, parents, with_separator
from scanner.sources.protocol import Entry, Source
from scanner.sources.skipping import Skipping
from scanner.sources.urls import scheme_of, split_url

KEY, LOGINS = "the key", "the credentials file"
UNFIT_FOR_A_DISK = re.compile(r'\A[. ]*\Z|[\x00-\x1f\x7f\\:*?"<>|]')


class GivenFile(NamedTuple):
    entry: Entry
    name: str  # its path below the one folder that was given or, of several, from that folder on


class LeftOut(NamedTuple):
    path: str
    reason: str
    is_failure: bool = False  # a folder that cannot be listed, or a place that does not answer


def given_files(
    source: Source,
    paths: Sequence[StrPath],
    settings: Settings,
    leave_out: Callable[[LeftOut], object],
) -> Iterator[GivenFile]:
    """Give each file once, and tell `leave_out` of whatever is left out on the way."""
    roots = {resolve_existing(source, path): path for path in paths}
    secrets = {source.resolve(settings.key_file): KEY, source.resolve(settings.credentials): LOGINS}
    for root, as_given in roots.items():
        if not roots.keys().isdisjoint(parents(root)):
            continue
        if not (entry := source.stat([root])[0]):
            base = root if len(roots) == 1 else folder_of(root)
            for entry in _entries_below(source, root, settings.exclude, leave_out):
                if entry.path in secrets:  # in a copy or a model, the key would undo pseudonyms
                    leave_out(LeftOut(entry.path, secrets[entry.path]))
                else:
                    yield GivenFile(entry, _name_below(entry.path, base))
        elif not source.stalls.covers(root):
            yield GivenFile(entry, given_name(as_given))
        for outage in source.stalls.outages(root).items():
            leave_out(LeftOut(*outage, True))


def given_name(path: StrPath) -> str:
    """Give the name of a file as the user gave it, which may be that of a link."""
    return _fit_for_a_disk(name_of(split_url(path).path)) if scheme_of(path) else Path(path).name


def resolve_existing(source: Source, path: StrPath) -> str:
    """Resolve a path that the user gave, and raise a `UsageError` if nothing is there."""
    try:
        return source.resolve(path, strict=True)
    except (FileNotFoundError, NotADirectoryError):
        raise UsageError(f"no such file or folder: {path}") from None
    except OSError as error:
        raise UsageError(f"cannot reach {path}: {error.strerror}") from None


def _name_below(path: str, folder: str) -> str:
    if not scheme_of(path):
        return path.removeprefix(with_separator(folder))
    steps = (path[len(folder) + 1 :] or name_of(path)).split("/")
    return os.sep.join(map(_fit_for_a_disk, steps))  # noqa: PTH118


def _fit_for_a_disk(name: str) -> str:
    """A key in a bucket can be any text, and a copy under such a name must stay in its folder.

    >>> [_fit_for_a_disk(name) for name in ("..", "", "C:", "a.txt")]
    ['_', '_', 'C_', 'a.txt']
    """
    return UNFIT_FOR_A_DISK.sub("_", name)


def _entries_below(
    source: Source, root: str, exclude: Iterable[str], leave_out: Callable[[LeftOut], object]
) -> Iterator[Entry]:
    for listing in chain.from_iterable(source.list(root, Skipping(root, exclude))):
        for skipped in listing.skipped_files.items():
            leave_out(LeftOut(*skipped))
        if listing.skipped:
            leave_out(LeftOut(listing.folder, listing.skipped))
        if listing.error and not source.stalls.covers(listing.folder):
            leave_out(LeftOut(listing.folder, f"cannot be listed: {listing.error}", True))
        yield from listing.entries
