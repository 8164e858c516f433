"""Files that hold raw text: for their owner alone, and never in the place of another."""

import os
from collections.abc import Iterable
from pathlib import Path

from scanner.errors import UsageError


def check_new(path: Path) -> None:
    if os.path.lexists(path) or not path.parent.is_dir():
        raise UsageError(f"{path} must be a new file in a folder that exists")


def write_private(path: Path, lines: Iterable[str]) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8", errors="backslashreplace") as file:
        file.writelines(f"{line}\n" for line in lines)
