"""Checks and writes a report's file: privately, whole or not at all, and over no other file."""

import codecs
import os
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dbs.private_files import open_private, temporary_file, temporary_name
from scanner.errors import UsageError
from scanner.settings import StrPath

# How a report of each format begins, by which an earlier one is told from any other file.
BEGINNINGS: dict[str, tuple[bytes, ...]] = {
    ".html": (b'<!doctype html>\n<html lang="en" data-generator="Drivesift">',),
    ".csv": (
        codecs.BOM_UTF8 + b'"path","level","score","people","exposure","owner","action"',
        codecs.BOM_UTF8 + b'"path","type","modified","keep_until"',
    ),
    ".json": (b'{"generator": "Drivesift',),
}
# A spreadsheet program changes this on saving, so a worklist with someone's notes is kept.
WORKBOOK_MARK = b"<cp:lastModifiedBy>Drivesift</cp:lastModifiedBy>"
ENDINGS = (".html", ".xlsx", ".csv", ".json")


def check_destination(path: StrPath, endings: Collection[str] = ENDINGS) -> None:
    """Refuse at once a place that `write_report` would refuse."""
    path = Path(path)
    if path.suffix.lower() not in endings:
        raise UsageError(f"the report {path} must end in one of {', '.join(endings)}")
    try:
        temporary_file(path.parent).close()
        is_taken = os.path.lexists(path) and not _is_replaceable(path)
    except OSError as error:
        raise UsageError(f"cannot write the report {path}: {error.strerror}") from None
    if is_taken:
        raise UsageError(f"{path} exists and is not a Drivesift report; choose another name")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that only its owner can read, and that takes this path once it is complete."""
    unfinished = temporary_name(path.parent)
    try:
        with open(unfinished, "xb", opener=open_private) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _is_replaceable(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    if path.stat().st_size == 0:
        return True
    if beginnings := BEGINNINGS.get(path.suffix.lower()):
        with path.open("rb") as file:
            return file.read(max(map(len, beginnings))).startswith(beginnings)
    try:
        with zipfile.ZipFile(path) as package, package.open("docProps/core.xml") as properties:
            return WORKBOOK_MARK in properties.read(4_096)
    except (zipfile.BadZipFile, KeyError, RuntimeError):  # the last: encrypted
        return False
