"""Tells a folder from another that has taken its place."""

import ctypes
import os
import struct
import sys

from extractors.disk import unlimited


def folder_identity(path: str) -> str | None:
    """Give None without a time of birth, since the next new folder may get the same inode."""
    try:
        status = os.lstat(unlimited(path))
    except OSError:
        return None
    birth = _birth(path, status)
    return f"{status.st_dev} {status.st_ino} {birth}" if birth and status.st_ino else None


if sys.platform == "linux":
    # Only statx(2) tells a time of birth here, and `os` lacks it.
    _statx = getattr(ctypes.CDLL(None), "statx", None)
    _AT_FDCWD, _AT_SYMLINK_NOFOLLOW, _STATX_BTIME = -100, 0x100, 0x800
    _STATX = struct.Struct("=I76xqI164x")  # the fields that were filled; seconds; nanoseconds

    def _birth(path: str, status: os.stat_result) -> float | None:
        answer, name = ctypes.create_string_buffer(_STATX.size), os.fsencode(path)
        if not _statx or _statx(_AT_FDCWD, name, _AT_SYMLINK_NOFOLLOW, _STATX_BTIME, answer):
            return None
        filled, seconds, nanoseconds = _STATX.unpack(answer.raw)
        return seconds * 10**9 + nanoseconds if filled & _STATX_BTIME else None

else:

    def _birth(path: str, status: os.stat_result) -> float | None:
        return getattr(status, "st_birthtime", status.st_ctime if os.name == "nt" else None)
