"""Describes the file or folder at a path, without following a link."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePath

from extractors.companions import companions_of
from extractors.disk import unlimited
from scanner.sources.companions import with_companion
from scanner.sources.local.folder_identity import folder_identity
from scanner.sources.local.helper_process import announce
from scanner.sources.local.mounts import file_system, sends_events
from scanner.sources.local.opening import entry_of, is_link, open_folder
from scanner.sources.protocol import Entry, Folder


def files_at(paths: Iterable[str]) -> list[Entry | None]:
    return list(map(file_at, paths))


def file_at(path: str) -> Entry | None:
    """Describe a file, or give None if there surely is none."""
    try:
        status = status_at(path)
    except OSError:
        return Entry(path)
    if not status or is_folder(status):
        return None
    with suppress(OSError):
        for companion in companions_of(path):
            if found := status_at(companion):
                return with_companion(entry_of(path, status), entry_of(companion, found))
    return entry_of(path, status)


def missing(paths: Iterable[str]) -> list[str]:
    """Compare names too: where case is ignored, a renamed file still answers to its old name."""
    listed = lru_cache(_names_in)

    def is_spelt_so(path: PurePath) -> bool:
        steps = path, *path.parents[:-1]
        return all((names := listed(str(s.parent))) is None or s.name in names for s in steps)

    return [path for path in paths if not (file_at(path) and is_spelt_so(PurePath(path)))]


def folder_at(path: str) -> Folder:
    announce(path)
    with open_folder(path) as opened, os.scandir(opened) as children:
        is_empty = next(children, None) is None
    # A server that has lost its own disk may show the same folder, empty.
    identity = folder_identity(path) if sends_events(file_system(path)) else None
    return Folder(is_empty, identity or "")


def status_at(path: str) -> os.stat_result | None:
    """Give a path's status, or None if nothing is there. This raises if it cannot be told."""
    folder, name = os.path.split(path)
    try:
        announce(path)
        with open_folder(folder) as opened:
            return status_in(opened, name)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except PermissionError:  # a folder that cannot be listed may still be passed through
        return os.lstat(unlimited(path))


def status_in(opened: int | str, name: str) -> os.stat_result:
    """Give the status of a child of what `open_folder` gave."""
    if isinstance(opened, int):
        return os.lstat(name or os.curdir, dir_fd=opened)
    return os.lstat(os.path.join(opened, name))  # noqa: PTH118


def is_folder(status: os.stat_result) -> bool:
    return stat.S_ISDIR(status.st_mode) and not is_link(status)


def _names_in(folder: str) -> set[str] | None:
    """Give the names in a folder, or None if it cannot be listed."""
    names = set()
    try:
        announce(folder)
        with open_folder(folder) as opened, os.scandir(opened) as children:
            for child in children:
                names.add(child.name)
                announce(folder)  # a large folder is slow, not hung
    except OSError:
        return None
    return names
