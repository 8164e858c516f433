"""Lists the files below a path, a folder at a time. It follows no link."""

import os
import pickle
import sys
import time
import zlib
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple

from extractors.companions import COMPANION_ENDINGS, companions_of
from scanner.sources.companions import with_companion
from scanner.sources.local.entries import is_folder, status_at, status_in
from scanner.sources.local.helper_process import HelperProcess, NoAnswerError, announce
from scanner.sources.local.opening import entry_of, is_link, open_folder
from scanner.sources.local.permissions import Permissions
from scanner.sources.protocol import Entry, Listing
from scanner.sources.skipping import Skip, Skipping

CHILDREN_A_STEP = 1_000
FOLDERS_A_STEP = 200
STEP_SECONDS = 0.04  # a slow mount must not hold up the watcher

Child = tuple[str, bool]  # its name, and whether it is a folder
FolderIdentity = tuple[int, ...]
Ancestors = tuple[FolderIdentity, ...]  # the folders from the root down

_walks = count()


class _Task(NamedTuple):
    """A folder that has yet to be listed, or a part of a large one."""

    folder: str
    ancestors: Ancestors
    part: bytes = b""  # its children, packed
    logs: frozenset[str] = frozenset()  # the names of the logs and memo files in all the folder


class _Rules(NamedTuple):
    """What stays the same throughout a walk."""

    skipping: Skipping
    avoided: frozenset[str]
    most: int  # files in a step, and children in a part
    with_access: bool
    walk: int  # a number, by which the helper remembers the permissions of folders


def walk(
    helper: HelperProcess,
    root: str,
    skipping: Skipping,
    avoided: Collection[str],
    with_access: bool,
    ahead: bool,
) -> Iterator[list[Listing]]:
    """Give the listings of each step. A large folder comes in parts, and any may be an error."""
    try:
        status = helper.call(status_at, root)
    except OSError as error:
        yield [Listing(root, error=error.strerror)]
        return
    waiting = [_Task(root, ())] if status and is_folder(status) else []
    rules = _Rules(skipping, frozenset(avoided), CHILDREN_A_STEP, with_access, next(_walks))
    while waiting:
        listings, waiting[-FOLDERS_A_STEP:] = helper.call(_step, waiting[-FOLDERS_A_STEP:], rules)
        if waiting and ahead:
            helper.begin(_step, waiting[-FOLDERS_A_STEP:], rules)
        yield listings


def _identity(status: os.stat_result) -> FolderIdentity:
    """Include the times, since network mounts may repeat an inode number. Some have none."""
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
    folder, ancestors, part, logs = task
    if ancestors and not part and (why := rules.skipping.why_folder(folder)):
        return Listing(folder, skipped=why), []
    parts: list[bytes] = []
    announce(folder)
    with open_folder(folder) as opened:
        if part:
            children = pickle.loads(zlib.decompress(part))
        else:
            identity = _identity(os.stat(opened))  # noqa: PTH116
            if identity and identity in ancestors:
                return Listing(folder, skipped=Skip.LOOP), []
            ancestors = (*ancestors, identity)
            children, parts, logs = _in_parts(_children(folder, opened), rules.most)
        children.sort()
        files = [name for name, is_subfolder in children if not is_subfolder]
        listing = _list(folder, opened, files, logs, rules)
        announce(folder)  # closing it may hang too
    prefix = folder.rstrip(os.sep) + os.sep
    below = [_Task(prefix + name, ancestors) for name, is_subfolder in children if is_subfolder]
    return listing, below + [_Task(folder, ancestors, each, logs) for each in parts]


def _children(folder: str, opened: int | str) -> Iterator[Child]:
    """Name the children. Most systems need no call about each, so none touches a mount."""
    prefix = folder.rstrip(os.sep) + os.sep
    with os.scandir(opened) as found:
        for child in found:
            try:
                announce(prefix + child.name)
                is_subfolder = child.is_dir(follow_symlinks=False)
                if is_subfolder and sys.platform == "win32":  # which calls a junction a folder
                    is_subfolder = not is_link(child.stat(follow_symlinks=False))
            except OSError:
                is_subfolder = False
            yield child.name, is_subfolder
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
    folder: str, opened: int | str, names: list[str], logs: frozenset[str], rules: _Rules
) -> Listing:
    listing, prefix = Listing(folder), folder.rstrip(os.sep) + os.sep
    permissions = _permissions_for(rules.walk)
    for name in names:
        entry, status = _look_at(opened, prefix, name)
        if not entry:
            continue
        if why := rules.skipping.why_file(entry.path, entry.size):
            listing.skipped_files[entry.path] = why
            continue
        if rules.with_access:
            listing.access.append(permissions.access(entry.path, status))
        if logs and (log := next(filter(logs.__contains__, companions_of(name)), None)):
            entry = with_companion(entry, _look_at(opened, prefix, log)[0])
        listing.entries.append(entry)
    return listing


def _look_at(
    opened: int | str, prefix: str, name: str
) -> tuple[Entry | None, os.stat_result | None]:
    """Give a child's entry and status. It has no entry if it does not answer."""
    path = prefix + name
    try:
        announce(path)
        status = status_in(opened, name)
    except NoAnswerError:
        return None, None
    except OSError:
        return Entry(path), None
    return entry_of(path, status), status


@lru_cache(maxsize=8)
def _permissions_for(_walk: int) -> Permissions:
    return Permissions()
