"""Opens folders and files through no link, at any depth, and without leaving a trace."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

from extractors.disk import open_unnoticed, unlimited
from scanner.sources.local.change_time import changed_ns
from scanner.sources.protocol import LINK, OFFLINE, Entry, NotOpenedError

SPECIAL = "not a regular file"

_WINDOWS_NAME_SURROGATE = 0x2000_0000  # in the reparse tag of a link or a junction
_WINDOWS_OFFLINE = 0x1000 | 0x4_0000 | 0x40_0000  # offline; recall on open; recall on data access
_MACOS_DATALESS = 0x4000_0000


class LocalFile(FileIO):
    """A file on this machine that is open for reading."""

    def __init__(self, descriptor: int, path: str) -> None:
        super().__init__(descriptor)
        self._path, self.local_path = path, Path(path)

    def stat(self) -> Entry:
        return entry_of(self._path, os.fstat(self.fileno()))


def entry_of(path: str, status: os.stat_result) -> Entry:
    size, modified_ns = status.st_size, status.st_mtime_ns
    version = f"{size} {modified_ns}"  # indexes hold these, so their form must stay
    return Entry(path, size, modified_ns, changed_ns(path, status), version, status.st_ino)


def is_link(status: os.stat_result) -> bool:
    tag = getattr(status, "st_reparse_tag", 0)
    return stat.S_ISLNK(status.st_mode) or bool(tag & _WINDOWS_NAME_SURROGATE)


def check_openable(status: os.stat_result) -> None:
    if is_link(status):
        raise NotOpenedError(LINK)
    if not stat.S_ISREG(status.st_mode):
        raise NotOpenedError(SPECIAL)
    attributes, flags = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    if attributes & _WINDOWS_OFFLINE or flags & _MACOS_DATALESS:
        raise NotOpenedError(OFFLINE, is_transient=True)


if sys.platform == "win32":

    @contextmanager
    def open_folder(path: str) -> Iterator[int | str]:
        """Give something that `os.scandir` and `os.stat` take."""
        yield unlimited(path)

    def open_file(path: str) -> LocalFile:
        check_openable(os.lstat(unlimited(path)))
        return LocalFile(open_unnoticed(path, os.O_RDONLY), path)

else:
    _PASSING_THROUGH = getattr(os, "O_PATH", getattr(os, "O_SEARCH", os.O_RDONLY))

    @contextmanager
    def open_folder(path: str) -> Iterator[int | str]:
        """Give something that `os.scandir` and `os.stat` take."""
        with parent_of(path) as (parent, name):
            folder = _open(name, os.O_DIRECTORY, parent)
        try:
            yield folder
        finally:
            os.close(folder)

    def open_file(path: str) -> LocalFile:
        with parent_of(path) as (parent, name):
            check_openable(os.lstat(name, dir_fd=parent))  # opening a device may set it going
            try:  # a pipe that took its place just now must not block
                file = LocalFile(_open(name, os.O_NONBLOCK | os.O_NOCTTY, parent), path)
            except BlockingIOError:  # a file server's client holds a lease, and is giving it up
                file = LocalFile(_open(name, 0, parent), path)
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            file.close()
            raise NotOpenedError(SPECIAL)
        os.set_blocking(file.fileno(), True)
        return file

    @contextmanager
    def parent_of(path: str) -> Iterator[tuple[int, str]]:
        """Go a step at a time, so no path is too long, and a folder that became a link fails."""
        *steps, name = path.split("/")
        flags = _PASSING_THROUGH | os.O_DIRECTORY | os.O_NOFOLLOW
        folder = os.open("/", flags)
        try:
            for step in filter(None, steps):
                above, folder = folder, os.open(step, flags, dir_fd=folder)
                os.close(above)
            yield folder, name or os.curdir
        finally:
            os.close(folder)

    def _open(name: str, flags: int, parent: int) -> int:
        return open_unnoticed(name, flags | os.O_RDONLY | os.O_NOFOLLOW, parent)
