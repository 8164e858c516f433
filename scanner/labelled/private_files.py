"""Files that hold raw text: for their owner alone, and never in the place of another."""

import os
from collections.abc import Iterable
from pathlib import Path

from dbs.private_files import open_private
from scanner.errors import UsageError


def check_new(path: Path) -> None:
    if os.path.lexists(path) or not path.parent.is_dir():
        raise UsageError(f"{path} must be a new file in a folder that exists")


def write_private(path: Path, lines: Iterable[str]) -> None:
    with open(path, "x", encoding="utf-8", errors="backslashreplace", opener=open_private) as file:
        file.writelines(f"{line}\n" for line in lines)
