"""Handles the absolute paths and URLs of any source as text, with no call to the source."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from dbs.index.separators import URL_ROOT, separator_in

LIKE_AN_ESCAPE = re.compile(rb"\\(?=x[\da-f]{2})")
ESCAPE = re.compile(rb"\\x([\da-f]{2})")


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(with_separator(folder))


def with_separator(folder: str) -> str:
    """Give what every path below a folder starts with."""
    separator = separator_in(folder)
    return folder.rstrip(separator) + separator


def name_of(path: str) -> str:
    return path.rpartition(separator_in(path))[2]


def folder_of(path: str) -> str:
    """Give the folder that holds a path. The topmost folder is its own."""
    if url_root := URL_ROOT.match(path):
        return path[: max(path.rfind("/"), url_root.end())]
    return os.path.dirname(path)  # noqa: PTH120


def parents(path: str) -> list[str]:
    """Give the folders above a path, the nearest first.

    >>> parents("smb://server/hr/pay.xlsx")
    ['smb://server/hr', 'smb://server']
    """
    above = []
    while path != (path := folder_of(path)):
        above.append(path)
    return above


def common_folder(folders: Collection[str]) -> str:
    """Give the nearest folder that is or holds each of these, or "" if they are on several drives.

    >>> common_folder(["s3://b/hr/a", "s3://b/hr-2"]), common_folder(["s3://b", "s3://c"])
    ('s3://b', '')
    """
    first = next(iter(folders))
    around = (at for at in (first, *parents(first)) if all(is_within(f, at) for f in folders))
    return next(around, "")


def stored_path(path: str | Path) -> str:
    """Give a path as the index stores it, with backslash escapes for bytes that are not UTF-8."""
    if isinstance(path, str) and path.isascii() and "\\x" not in path and "\0" not in path:
        return path
    name = os.fsencode(path)
    if os.sep == "/":  # or two files could share a row
        name = LIKE_AN_ESCAPE.sub(rb"\\x5c", name).replace(b"\0", rb"\x00")  # a key may have one
    return name.decode("utf-8", "backslashreplace")


def real_path(stored: str) -> str:
    """Undo `stored_path`."""
    if os.sep != "/" or "\\" not in stored:
        return stored
    return os.fsdecode(ESCAPE.sub(lambda found: bytes([int(found[1], 16)]), stored.encode()))
