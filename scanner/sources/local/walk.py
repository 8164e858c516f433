"""Lists the files below a path, a folder at a time. It follows no link."""

import os
import pickle
import sys
import time
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from extractors.companions import COMPANION_ENDINGS, companions_of
from extractors.disk import unlimited
from scanner.sources.local import windows_acls
from scanner.sources.local.change_time import changed_ns
from scanner.sources.local.opening import is_link, open_folder
from scanner.sources.local.share import NoAnswerError, Share, announce
from scanner.sources.skipping import LOOP, Skipping

EPOCH = datetime(1970, 1, 1)

CHILDREN_A_STEP = 1_000
FOLDERS_A_STEP = 200
STEP_SECONDS = 0.04  # a slow mount must not hold up the watcher

Access = tuple[str | None, str]  # a file's owner and audience
Child = tuple[str, bool]  # its name, and whether it is a folder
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
    log: str = ""  # the size and time of its write-ahead log or memo file, if it has one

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
    access: list[Access] = field(default_factory=list)  # of each entry, if it was asked for
    subfolders: list[str] = field(default_factory=list)
    skipped_files: dict[str, str] = field(default_factory=dict)  # why, by path
    skipped: str | None = None  # why the whole folder was passed by
    error: str | None = None  # why it could not be listed

    def __getstate__(self) -> dict[str, Any]:
        """Plain tuples are pickled in half the time of named ones."""
        return vars(self) | {"entries": list(map(tuple, self.entries))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, entries=list(map(Entry._make, state["entries"])))


class _Task(NamedTuple):
    """A folder that has yet to be listed, or a part of a large one."""

    folder: str
    way: Way
    part: bytes = b""  # its children, packed
    logs: frozenset[str] = frozenset()  # the names of the logs and memo files in all the folder


class _Rules(NamedTuple):
    """What stays the same throughout a walk."""

    skipping: Skipping
    avoided: frozenset[str]
    most: int  # files in a step, and children in a part
    access_of: Callable[[Entry], Access] | None


def walk(
    share: Share,
    root: str,
    skipping: Skipping,
    avoided: Collection[str] = (),
    access_of: Callable[[Entry], Access] | None = None,
    lists_ahead: bool = False,
) -> Iterator[list[Listing]]:
    """Give the listings of each step. A large folder comes in parts, and any may be an error.

    What does not answer is left out, and is in `share.stalls` afterwards. `lists_ahead` is for
    a caller that asks the share nothing else between two steps.
    """
    waiting = [_Task(root, ())]
    rules = _Rules(skipping, frozenset(avoided), CHILDREN_A_STEP, access_of)
    while waiting:
        listings, waiting[-FOLDERS_A_STEP:] = share.ask(_step, waiting[-FOLDERS_A_STEP:], rules)
        if waiting and lists_ahead:
            share.begin(_step, waiting[-FOLDERS_A_STEP:], rules)
        yield listings


def entry_at(path: str) -> Entry:
    try:
        announce(path)
        return entry_of(path, os.lstat(unlimited(path)))
    except (OSError, ValueError):
        return Entry(path)


def _identity(status: os.stat_result) -> FolderIdentity:
    """With its times, since network mounts may repeat an inode number. Some have none."""
    identity = status.st_dev, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
    return identity if status.st_ino else ()


def _step(waiting: list[_Task], rules: _Rules) -> tuple[list[Listing], list[_Task]]:
    """Do the last tasks, and give those that are left. Small folders go together."""
    listings: list[Listing] = []
    files, deadline = 0, time.monotonic() + STEP_SECONDS
    while waiting and files < rules.most and (not listings or time.monotonic() < deadline):
        task = waiting.pop()
        try:
            listing, tasks = _do(task, rules)
        except OSError as error:
            listing, tasks = Listing(task.folder, error=error.strerror or "unknown error"), []
        listings.append(listing)
        waiting += (each for each in reversed(tasks) if each.folder not in rules.avoided)
        files += len(listing.entries) + len(listing.skipped_files)
    return listings, waiting


def _do(task: _Task, rules: _Rules) -> tuple[Listing, list[_Task]]:
    """List a folder or a part, and give the tasks that follow from it."""
    folder, way, part, logs = task
    if way and not part and (why := rules.skipping.why_folder(folder)):
        return Listing(folder, skipped=why), []
    parts: list[bytes] = []
    announce(folder)
    with open_folder(folder) as opened:
        if part:
            children = pickle.loads(zlib.decompress(part))
        else:
            identity = _identity(os.stat(opened))  # noqa: PTH116
            if identity and identity in way:
                return Listing(folder, skipped=LOOP), []
            way = (*way, identity)
            children, parts, logs = _in_parts(_children(folder, opened), rules.most)
        listing = _list(folder, opened, children, logs, rules)
        announce(folder)  # closing it may hang too
    below = [_Task(each, way) for each in listing.subfolders]
    return listing, below + [_Task(folder, way, each, logs) for each in parts]


def _children(folder: str, opened: int | str) -> Iterator[Child]:
    """Most systems tell a folder with no call about it, so an excluded mount is never touched."""
    prefix = folder.rstrip(os.sep) + os.sep
    with os.scandir(opened) as found:
        for child in found:
            try:
                announce(prefix + child.name)
                is_folder = child.is_dir(follow_symlinks=False)
                if is_folder and sys.platform == "win32":  # which calls a junction a folder
                    is_folder = not is_link(child.stat(follow_symlinks=False))
            except OSError:
                is_folder = False
            yield child.name, is_folder
            announce(folder)


def _in_parts(
    children: Iterator[Child], most: int
) -> tuple[list[Child], list[bytes], frozenset[str]]:
    """Give the first children, the others in packed parts, and the logs among them all."""
    first, parts = list(islice(children, most)), []
    logs = {name for name, _ in first if name.endswith(COMPANION_ENDINGS)}
    while part := list(islice(children, most)):
        parts.append(zlib.compress(pickle.dumps(part), 1))
        logs.update(name for name, _ in part if name.endswith(COMPANION_ENDINGS))
    return first, parts, frozenset(logs)


def _list(
    folder: str, opened: int | str, children: list[Child], logs: frozenset[str], rules: _Rules
) -> Listing:
    listing, prefix = Listing(folder), folder.rstrip(os.sep) + os.sep
    for name, is_folder in sorted(children):
        if is_folder:
            listing.subfolders.append(prefix + name)
        elif entry := _look_at(opened, prefix, name):
            if why := rules.skipping.why_file(entry.path, entry.size):
                listing.skipped_files[entry.path] = why
                continue
            if rules.access_of:
                listing.access.append(rules.access_of(entry))
            if logs and (log := next(filter(logs.__contains__, companions_of(name)), None)):
                entry = with_log(entry, _look_at(opened, prefix, log))
            listing.entries.append(entry)
    return listing


def _look_at(opened: int | str, prefix: str, name: str) -> Entry | None:
    """None if it does not answer."""
    path = prefix + name
    try:
        announce(path)
        return entry_of(path, status_in(opened, name))
    except NoAnswerError:
        return None
    except OSError:
        return Entry(path)


def status_in(opened: int | str, name: str) -> os.stat_result:
    """Give the status of a child of what `open_folder` gave."""
    if isinstance(opened, int):
        return os.lstat(name or os.curdir, dir_fd=opened)
    return os.lstat(os.path.join(opened, name))  # noqa: PTH118


def entry_of(path: str, status: os.stat_result) -> Entry:
    times = status.st_mtime_ns, changed_ns(path, status)
    return Entry(
        path, status.st_size, *times, status.st_uid, status.st_ino, status.st_gid, status.st_mode
    )


def with_log(entry: Entry, log: Entry | None) -> Entry:
    """Give a database's entry such that a change to its log is a change to it."""
    if not (log and log.size):
        return entry
    latest = max(entry.changed_ns or 0, log.changed_ns or 0)
    return entry._replace(changed_ns=latest, log=f" {log.size} {log.modified_ns}")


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
