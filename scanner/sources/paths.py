"""Handles the absolute paths and URLs of any source as text, with no call to the source."""

import os
import re
from pathlib import Path

LIKE_AN_ESCAPE = re.compile(rb"\\(?=x[\da-f]{2})")
ESCAPE = re.compile(rb"\\x([\da-f]{2})")
URL_ROOT = re.compile(r"[a-z][a-z\d]+://[^/]*")


def separator_in(path: str) -> str:
    return "/" if os.sep == "/" or URL_ROOT.match(path) else os.sep


def is_within(path: str, folder: str) -> bool:
    separator = separator_in(folder)
    return path == folder or path.startswith(folder.rstrip(separator) + separator)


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


def stored_path(path: str | Path) -> str:
    """Give a path as the index stores it, with backslash escapes for bytes that are not UTF-8."""
    if isinstance(path, str) and path.isascii() and "\\x" not in path:
        return path
    name = os.fsencode(path)
    if os.sep == "/":  # or two files could share a row
        name = LIKE_AN_ESCAPE.sub(rb"\\x5c", name)
    return name.decode("utf-8", "backslashreplace")


def real_path(stored: str) -> str:
    """Undo `stored_path`."""
    if os.sep != "/" or "\\" not in stored:
        return stored
    return os.fsdecode(ESCAPE.sub(lambda found: bytes([int(found[1], 16)]), stored.encode()))
