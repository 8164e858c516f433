"""Asks the drive about one path, where a walk would ask about all. It follows no link.

These may hang with their mount, so the main process calls them through `Share.ask`.
"""

import os
import stat
import sys
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePath

from extractors.companions import companions_of
from extractors.disk import unlimited
from scanner.sources.local.opening import is_link, open_folder
from scanner.sources.local.share import announce
from scanner.sources.local.walk import Entry, entry_of, status_in, with_log

ACLS = ("system.posix_acl_access", "system.nfs4_acl", "system.cifs_acl", "security.NTACL")


def status_at(path: str) -> os.stat_result | None:
    """None if nothing is there. Raises if that cannot be told."""
    folder, name = os.path.split(path)
    try:
        announce(path)
        with open_folder(folder) as opened:
            return status_in(opened, name)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except PermissionError:  # a folder that cannot be listed may still be passed through
        return os.lstat(unlimited(path))


def is_folder(status: os.stat_result) -> bool:
    return stat.S_ISDIR(status.st_mode) and not is_link(status)


def file_at(path: str) -> Entry | None:
    """None if there surely is no file."""
    try:
        status = status_at(path)
    except OSError:
        return Entry(path)
    if not status or is_folder(status):
        return None
    with suppress(OSError):
        for companion in companions_of(path):
            if log := status_at(companion):
                return with_log(entry_of(path, status), entry_of(companion, log))
    return entry_of(path, status)


def files_at(paths: Iterable[str]) -> list[Entry | None]:
    return list(map(file_at, paths))


def those_gone(paths: Iterable[str]) -> list[str]:
    """Give the paths that surely have no file, by this very spelling.

    Where case is ignored, a renamed file answers to its old name too.
    """
    listed = lru_cache(names_in)

    def is_spelt_so(path: PurePath) -> bool:
        steps = path, *path.parents[:-1]
        return all((names := listed(str(s.parent))) is None or s.name in names for s in steps)

    return [path for path in paths if not (file_at(path) and is_spelt_so(PurePath(path)))]


def names_in(folder: str) -> set[str] | None:
    """None if it cannot be listed."""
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


def acl_checksum(path: str) -> int:
    checksum = 0
    if sys.platform == "linux":
        for name in ACLS:
            with suppress(OSError):
                checksum = zlib.crc32(os.getxattr(path, name, follow_symlinks=False), checksum)
    return checksum
