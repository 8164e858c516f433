"""The files under the paths that a command was given, for commands that keep no index."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from scanner.drive.skipping import Skipping
from scanner.drive.walk import Entry, entry_at, walk
from scanner.errors import UsageError

KEY = "the key"


class Given(NamedTuple):
    entry: Entry
    name: str  # its path below the one folder that was given or, of several, from that folder on


class PassedBy(NamedTuple):
    path: str
    reason: str
    is_failure: bool = False  # a folder that cannot be listed


def check_exist(paths: Iterable[Path]) -> None:
    for path in paths:
        if not path.exists():
            raise UsageError(f"no such file or folder: {path}")


def given_files(
    paths: Sequence[Path], exclude: Sequence[str], key_file: Path, passed: list[PassedBy]
) -> Iterator[Given]:
    """Each file once. `passed` gains what is left out, as the walk goes."""
    check_exist(paths)
    roots, key = {os.path.realpath(path): path for path in paths}, os.path.realpath(key_file)
    for real, root in roots.items():
        if any(str(folder) in roots for folder in Path(real).parents):
            continue
        if not root.is_dir():
            yield Given(entry_at(real), root.name)
            continue
        base = Path(real) if len(roots) == 1 else Path(real).parent
        for listing in walk(real, Skipping(real, exclude)):
            passed += (PassedBy(*skipped) for skipped in listing.skipped_files.items())
            if listing.skipped:
                passed.append(PassedBy(listing.folder, listing.skipped))
            if listing.error:
                passed.append(PassedBy(listing.folder, f"cannot be listed: {listing.error}", True))
            for entry in listing.entries:
                if entry.path == key:  # in a copy or a model, it would undo pseudonyms and hashes
                    passed.append(PassedBy(entry.path, KEY))
                else:
                    yield Given(entry, str(Path(entry.path).relative_to(base)))
