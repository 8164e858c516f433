"""Writes files and folders that only their owner can read, and that never replace others."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dbs.private_files import create_folder, open_private, temporary_folder
from scanner.errors import UsageError


def check_new(path: Path) -> None:
    if os.path.lexists(path) or not path.parent.is_dir():
        raise UsageError(f"{path} must be a new file in a folder that exists")


def write_private(path: Path, lines: Iterable[str]) -> None:
    with open(path, "x", encoding="utf-8", errors="backslashreplace", opener=open_private) as file:
        file.writelines(f"{line}\n" for line in lines)


@contextmanager
def new_private_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file that only its owner can read. It replaces no other, and is whole or absent."""
    check_new(path)
    file = open(path, "xb", opener=open_private)  # noqa: SIM115
    try:
        with file:
            yield file
    except BaseException:
        path.unlink()
        raise


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """Yield a private folder that becomes `out` on success. A model may remember its documents."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UsageError(f"{out} exists already; name a new or empty folder")
    out = out.resolve()
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        beside = temporary_folder(out.parent)
    except OSError as error:
        raise UsageError(f"cannot write to {out.parent}: {error.strerror}") from None
    with beside as unfinished:
        create_folder(folder := unfinished / "model")
        yield folder
        if out.exists():
            out.rmdir()
        folder.rename(out)
