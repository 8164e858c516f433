"""Asks the drive about one path, where a walk would ask about all. It follows no link."""

import os
import stat
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePath

from extractors.disk import unlimited
from scanner.drive.opening import is_link, open_folder
from scanner.drive.walk import LOG_ENDING, Entry, entry_of, with_log

ACLS = ("system.posix_acl_access", "system.nfs4_acl", "system.cifs_acl", "security.NTACL")


def status_at(path: str) -> os.stat_result | None:
    """None if nothing is there. Raises if that cannot be told."""
    folder, name = os.path.split(path)
    try:
        with open_folder(folder) as opened:
            if isinstance(opened, int):
                return os.lstat(name or os.curdir, dir_fd=opened)
            return os.lstat(PurePath(opened, name))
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
        if log := status_at(path + LOG_ENDING):
            return with_log(entry_of(path, status), entry_of(path + LOG_ENDING, log))
    return entry_of(path, status)


def is_there(path: str, names_in: Callable[[str], set[str] | None]) -> bool:
    """By this very spelling: where case is ignored, a renamed file answers to its old name too."""
    return file_at(path) is not None and all(
        (names := names_in(str(step.parent))) is None or step.name in names
        for step in (PurePath(path), *PurePath(path).parents[:-1])
    )


def names_in(folder: str) -> set[str] | None:
    try:
        with open_folder(folder) as opened:
            return set(os.listdir(opened))  # noqa: PTH208
    except OSError:
        return None


def acl_checksum(path: str) -> int:
    checksum = 0
    if sys.platform == "linux":
        for name in ACLS:
            with suppress(OSError):
                checksum = zlib.crc32(os.getxattr(path, name, follow_symlinks=False), checksum)
    return checksum
