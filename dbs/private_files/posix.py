"""Private files and folders where modes protect them."""

import os
from pathlib import Path


def open_private(path: str | Path, flags: int) -> int:
    """Do as `os.open` does, but create a private file. It is an `opener` for `open` too."""
    return os.open(path, flags, 0o600)


def create_folder(path: Path) -> None:
    """Create one private folder, where nothing may be yet."""
    path.mkdir(0o700)


def make_private(path: Path) -> None:
    """Close a file that exists to all but its owner."""
    path.chmod(0o600)
