"""Lists the files below a path, a folder at a time. It follows no link."""

import os
import re
import sys
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from extractors.disk import unlimited
from scanner.drive import windows_acls
from scanner.drive.change_time import changed_ns
from scanner.drive.opening import is_link, open_folder
from scanner.drive.skipping import LOOP, Skipping

LIKE_AN_ESCAPE = re.compile(rb"\\(?=x[\da-f]{2})")
ESCAPE = re.compile(rb"\\x([\da-f]{2})")
LOG_ENDING = "-wal"  # of the file in which an SQLite database has its latest rows
EPOCH = datetime(1970, 1, 1)

Child = os.DirEntry[str]
FolderIdentity = tuple[int, ...]
Way = tuple[FolderIdentity, ...]  # the folders from the root down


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


def walk(
    root: str, skipping: Skipping, avoided: Container[str] = (), most: int | None = None
) -> Iterator[Listing]:
    """A folder with more than `most` children comes in parts, of which the last may be an error."""
    waiting = [_parts(root, (), skipping, most)]
    while waiting:
        if part := next(waiting[-1], None):
            listing, way = part
            below = (each for each in reversed(listing.subfolders) if each not in avoided)
            waiting += (_parts(each, way, skipping, most) for each in below)
            yield listing
        else:
            waiting.pop()


def entry_at(path: str) -> Entry:
    try:
        return entry_of(path, os.lstat(unlimited(path)))
    except (OSError, ValueError):
        return Entry(path)


def _identity(status: os.stat_result) -> FolderIdentity:
    """With its times, since network mounts may repeat an inode number. Some have none."""
    identity = status.st_dev, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
    return identity if status.st_ino else ()


def _parts(
    folder: str, way: Way, skipping: Skipping, most: int | None
) -> Iterator[tuple[Listing, Way]]:
    """Only a folder that comes in parts stays open while those below it are walked."""
    if way and (why := skipping.why_folder(folder)):
        yield Listing(folder, skipped=why), way
        return
    try:
        with open_folder(folder) as opened:
            identity = _identity(os.stat(opened))  # noqa: PTH116
            is_loop, way = identity and identity in way, (*way, identity)
            if is_loop:
                listing = Listing(folder, skipped=LOOP)
            elif (children := _all_if_few(opened, most)) is not None:
                listing = _list(folder, children, _logs_among(children), skipping)
            else:
                yield from ((part, way) for part in _list_many(folder, opened, skipping, most))
                return
    except OSError as error:
        listing = Listing(folder, error=error.strerror or "unknown error")
    yield listing, way


def _all_if_few(opened: int | str, most: int | None) -> list[Child] | None:
    with os.scandir(opened) as found:
        children = list(islice(found, most))
        return None if next(found, None) else children


def _list_many(
    folder: str, opened: int | str, skipping: Skipping, most: int | None
) -> Iterator[Listing]:
    with os.scandir(opened) as found:  # a log may be in another part than its database
        logs = _logs_among(found)
    with os.scandir(opened) as found:
        while children := list(islice(found, most)):
            yield _list(folder, children, logs, skipping)


def _logs_among(children: Iterable[Child]) -> dict[str, Entry]:
    """By the name of the database."""
    logs = (child for child in children if child.name.endswith(LOG_ENDING))
    return {log.name.removesuffix(LOG_ENDING): _look_at(log, log.name)[0] for log in logs}


def _list(
    folder: str, children: list[Child], logs: dict[str, Entry], skipping: Skipping
) -> Listing:
    listing, prefix = Listing(folder), folder.rstrip(os.sep) + os.sep
    for child in sorted(children, key=attrgetter("name")):
        entry, is_folder = _look_at(child, prefix + child.name)
        if is_folder:
            listing.subfolders.append(entry.path)
        elif why := skipping.why_file(entry.path, entry.size):
            listing.skipped_files[entry.path] = why
        else:
            listing.entries.append(with_log(entry, logs.get(child.name)) if logs else entry)
    return listing


def _look_at(child: Child, path: str) -> tuple[Entry, bool]:
    """And whether it is a folder."""
    try:
        status = child.stat(follow_symlinks=False)
        # Windows lists no inode numbers, and calls a junction a folder.
        entry = entry_of(path, status, status.st_ino or child.inode())
        return entry, child.is_dir(follow_symlinks=False) and not is_link(status)
    except OSError:
        return Entry(path), child.is_dir(follow_symlinks=False)


def entry_of(path: str, status: os.stat_result, inode: int = 0) -> Entry:
    times = status.st_mtime_ns, changed_ns(path, status)
    inode = inode or status.st_ino
    return Entry(path, status.st_size, *times, status.st_uid, inode, status.st_gid, status.st_mode)


def with_log(entry: Entry, log: Entry | None) -> Entry:
    """Give a database's entry such that a change to its log is a change to it."""
    if not (log and log.size):
        return entry
    latest = max(entry.changed_ns or 0, log.changed_ns or 0)
    return entry._replace(changed_ns=latest, log=f" {log.size} {log.modified_ns}")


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
