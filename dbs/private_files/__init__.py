"""Makes files and folders that only their owner can use, from the moment that they exist.

On POSIX their mode is 0600 or 0700. Windows ignores modes, so there they get an access control
list (ACL) that names the user alone and inherits nothing from the folder above.
"""

import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    from dbs.private_files.windows import create_folder, make_private, open_private
else:
    from dbs.private_files.posix import create_folder, make_private, open_private

__all__ = [
    "create_file",
    "create_folder",
    "ensure_folder",
    "make_private",
    "open_private",
    "temporary_file",
    "temporary_folder",
    "temporary_name",
]


def create_file(path: Path, *, exist_ok: bool = False) -> None:
    """Create an empty private file. One that exists is not opened, which could end a lock on it."""
    try:
        os.close(open_private(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
    except FileExistsError:
        if not exist_ok:
            raise


def ensure_folder(path: Path) -> None:
    """Create a private folder and its parents. A folder that exists is left as it is."""
    if not path.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            create_folder(path)
        except FileExistsError:
            if not path.is_dir():
                raise


def temporary_name(folder: Path | None = None) -> Path:
    """Give a path that nobody can guess, in this folder or in the system's temporary one.

    It is too random to be taken, so one try at creating it is enough. On Windows, `tempfile`
    takes a refusal for a taken name, and tries two billion more in a folder that is not writable.
    """
    return Path(folder or tempfile.gettempdir(), f".drivesift-{secrets.token_hex(8)}").absolute()


def temporary_file(folder: Path | None = None) -> BinaryIO:
    """Open a private file to write and read, which is gone once it is closed."""
    if sys.platform == "win32":
        flags = os.O_RDWR | os.O_CREAT | os.O_EXCL | os.O_TEMPORARY
        return os.fdopen(open_private(temporary_name(folder), flags), "w+b")
    return tempfile.TemporaryFile(dir=folder)


def temporary_folder(parent: Path | None = None) -> AbstractContextManager[Path]:
    """Create a private folder at once. It is removed, with all in it, when the context ends."""
    create_folder(folder := temporary_name(parent))
    return _removed_afterwards(folder)


@contextmanager
def _removed_afterwards(folder: Path) -> Iterator[Path]:
    try:
        yield folder
    finally:
        shutil.rmtree(folder)
