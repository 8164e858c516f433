"""Lists the files below a path, a folder at a time. It follows no link."""

import os
import re
import sys
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple

from scanner.drive import windows_acls
from scanner.drive.opening import is_link, open_folder
from scanner.drive.skipping import LOOP, Skipping

LIKE_AN_ESCAPE = re.compile(rb"\\(?=x[\da-f]{2})")
ESCAPE = re.compile(rb"\\x([\da-f]{2})")
LOG_ENDING = "-wal"  # of the file in which an SQLite database has its latest rows
EPOCH = datetime(1970, 1, 1)

FolderIdentity = tuple[int, ...]


class Entry(NamedTuple):
    """A file as it was when listed. If that could not be asked, only its path is known."""

    path: str
    size: int = 0
    modified_ns: int | None = None
    changed_ns: int | None = None  # moves even if a program puts the modification time back
    user: int | None = None
    inode: int | None = None
    group: int | None = None
    mode: int | None = None
    log: str = ""  # the size and time of its write-ahead log, if it has one

    @property
    def modified(self) -> datetime | None:
        """In UTC."""
        try:
            return (
                None
                if self.modified_ns is None
                else EPOCH + timedelta(seconds=self.modified_ns // 10**9)
            )
        except OverflowError:
            return None


@dataclass(frozen=True)
class Listing:
    folder: str
    entries: list[Entry] = field(default_factory=list)
    subfolders: list[str] = field(default_factory=list)
    skipped_files: dict[str, str] = field(default_factory=dict)  # why, by path
    skipped: str | None = None  # why the whole folder was passed by
    error: str | None = None  # why it could not be listed


def walk(root: str, skipping: Skipping, avoided: Container[str] = ()) -> Iterator[Listing]:
    waiting = [(root, 0)]
    above: list[FolderIdentity] = []
    while waiting:
        folder, depth = waiting.pop()
        del above[depth:]
        if depth and (why := skipping.why_folder(folder)):
            yield Listing(folder, skipped=why)
            continue
        try:
            with open_folder(folder) as opened:
                identity = _identity(os.stat(opened))  # noqa: PTH116
                is_loop = identity and identity in above
                listing = (
                    Listing(folder, skipped=LOOP) if is_loop else _list(folder, opened, skipping)
                )
            above.append(identity)
        except OSError as error:
            listing = Listing(folder, error=error.strerror or "unknown error")
        waiting += (
            (each, depth + 1) for each in reversed(listing.subfolders) if each not in avoided
        )
        yield listing


def entry_at(path: str) -> Entry:
    try:
        return entry_of(path, os.lstat(path))
    except OSError:
        return Entry(path)


def _identity(status: os.stat_result) -> FolderIdentity:
    """With its times, since network mounts may repeat an inode number. Some have none."""
    identity = status.st_dev, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
    return identity if status.st_ino else ()


def _list(folder: str, opened: int | str, skipping: Skipping) -> Listing:
    listing, prefix = Listing(folder), folder.rstrip(os.sep) + os.sep
    with os.scandir(opened) as found:
        children = sorted(found, key=lambda child: child.name)
    logs: dict[str, Entry] = {}
    for child in children:
        path = prefix + child.name
        try:
            status = child.stat(follow_symlinks=False)
            # Windows lists no inode numbers, and calls a junction a folder.
            entry = entry_of(path, status, status.st_ino or child.inode())
            is_folder = child.is_dir(follow_symlinks=False) and not is_link(status)
        except OSError:
            entry, is_folder = Entry(path), child.is_dir(follow_symlinks=False)
        if path.endswith(LOG_ENDING):
            logs[path.removesuffix(LOG_ENDING)] = entry
        if is_folder:
            listing.subfolders.append(path)
        elif why := skipping.why_file(path, entry.size):
            listing.skipped_files[path] = why
        else:
            listing.entries.append(entry)
    if logs:
        listing.entries[:] = (with_log(each, logs.get(each.path)) for each in listing.entries)
    return listing


def entry_of(path: str, status: os.stat_result, inode: int = 0) -> Entry:
    times = status.st_mtime_ns, status.st_ctime_ns
    inode = inode or status.st_ino
    return Entry(path, status.st_size, *times, status.st_uid, inode, status.st_gid, status.st_mode)


def with_log(entry: Entry, log: Entry | None) -> Entry:
    return entry._replace(log=f" {log.size} {log.modified_ns}") if log and log.size else entry


def stored_path(path: str | Path) -> str:
    """A path as text, with backslash escapes for bytes that are not UTF-8."""
    if isinstance(path, str) and path.isascii() and "\\x" not in path:
        return path
    name = os.fsencode(path)
    if os.sep == "/":  # or two files could share a row
        name = LIKE_AN_ESCAPE.sub(rb"\\x5c", name)
    return name.decode("utf-8", "backslashreplace")


def real_path(stored: str) -> str:
    if os.sep != "/" or "\\" not in stored:
        return stored
    return os.fsdecode(ESCAPE.sub(lambda found: bytes([int(found[1], 16)]), stored.encode()))


def owner_of(entry: Entry) -> str | None:
    return windows_acls.owner(entry.path) if sys.platform == "win32" else _user_name(entry.user)


@cache
def _user_name(user: int | None) -> str | None:
    if user is None or sys.platform == "win32":
        return None
    import pwd

    try:
        return pwd.getpwuid(user).pw_name
    except KeyError:
        return str(user)
