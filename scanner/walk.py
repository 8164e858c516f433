"""Lists the files below a path, a folder at a time. It follows no link."""

import os
import re
import stat
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple

LIKE_AN_ESCAPE = re.compile(rb"\\(?=x[\da-f]{2})")
EPOCH = datetime(1970, 1, 1)


class Entry(NamedTuple):
    """A file as it was when listed. If that could not be asked, only its path is known."""

    path: str
    size: int = 0
    modified_ns: int | None = None
    changed_ns: int | None = None  # moves even if a program puts the modification time back
    user: int | None = None
    is_link: bool = False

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
    entries: list[Entry]
    error: str | None = None  # why the folder could not be listed


def walk(root: str) -> Iterator[Listing]:
    waiting = [root]
    while waiting:
        folder = waiting.pop()
        try:
            with os.scandir(folder) as found:
                children = sorted(found, key=lambda child: child.name)
            folders = [child.path for child in children if child.is_dir(follow_symlinks=False)]
        except OSError as error:
            yield Listing(folder, [], error.strerror or "unknown error")
            continue
        waiting += reversed(folders)
        files = (child for child in children if not child.is_dir(follow_symlinks=False))
        yield Listing(folder, list(map(describe_entry, files)))


def describe_entry(file: os.DirEntry[str] | Path) -> Entry:
    try:
        known = file.stat(follow_symlinks=False)
    except OSError:
        return Entry(os.fspath(file))
    is_link = stat.S_ISLNK(known.st_mode)
    return Entry(
        os.fspath(file), known.st_size, known.st_mtime_ns, known.st_ctime_ns, known.st_uid, is_link
    )


def stored_path(path: str | Path) -> str:
    """A path as text, with backslash escapes for bytes that are not UTF-8."""
    name = os.fsencode(path)
    if os.sep == "/":  # or two files could share a row
        name = LIKE_AN_ESCAPE.sub(rb"\\x5c", name)
    return name.decode("utf-8", "backslashreplace")


@cache
def user_name(user: int | None) -> str | None:
    if user is None or sys.platform == "win32":
        return None
    import pwd

    try:
        return pwd.getpwuid(user).pw_name
    except KeyError:
        return str(user)
