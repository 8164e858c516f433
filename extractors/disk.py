"""Opens a file on a disk for reading, in a way that those who work with it do not notice."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NamedTuple

if sys.platform == "win32":
    import msvcrt

    import pywintypes
    import win32file

    # Python's own `open` leaves out the last, without which nobody can rename or delete the file.
    _SHARED = win32file.FILE_SHARE_READ | win32file.FILE_SHARE_WRITE | win32file.FILE_SHARE_DELETE

    def open_unnoticed(path: str, flags: int) -> int:
        """Give a file's descriptor. Others can still write, rename and delete the file."""
        return open_shared(path, win32file.GENERIC_READ)

    def open_shared(path: str, access: int, options: int = 0) -> int:
        """Give a descriptor with all three share modes, for `CreateFile`'s access and flags."""
        try:
            handle = win32file.CreateFile(
                unlimited(path), access, _SHARED, None, win32file.OPEN_EXISTING, options, None
            )
        except pywintypes.error as error:
            raise OSError(None, error.strerror.rstrip("."), path, error.winerror) from None
        return msvcrt.open_osfhandle(int(handle.Detach()), os.O_NOINHERIT)

    def unlimited(path: str) -> str:
        """Give the form of a path that may pass 260 characters, and end in a dot or a space."""
        if path.startswith("\\\\?\\"):
            return path
        # Not `abspath`, which would drop that dot or space, and take a file `nul` for a device.
        path = os.path.normpath(os.path.join(os.getcwd(), path))  # noqa: PTH109, PTH118
        return "\\\\?\\UNC" + path[1:] if path.startswith("\\\\") else "\\\\?\\" + path

else:
    _NO_ACCESS_TIME = getattr(os, "O_NOATIME", 0)

    def open_unnoticed(path: str, flags: int, folder: int | None = None) -> int:
        """Give a file's descriptor. Its access time stays, where the system allows that."""
        try:
            return os.open(path, flags | _NO_ACCESS_TIME, dir_fd=folder)
        except PermissionError:  # only its owner may keep a file's access time
            return os.open(path, flags, dir_fd=folder)

    def unlimited(path: str) -> str:
        """Give the path as it is: only Windows has another form for long ones."""
        return path


class RemotePath(NamedTuple):
    """Stands for the path of a file on a server."""

    name: str
    open_beside: Callable[[str], BinaryIO | None]  # a file in the same folder, by its name


FilePath = Path | RemotePath


def open_beside(path: FilePath, name: str) -> BinaryIO | None:
    """Open a file that belongs to the one being read, if it is there. A link is not followed."""
    if isinstance(path, RemotePath):
        return path.open_beside(name)
    file = Path(unlimited(str(path.with_name(name))))
    if not file.is_file() or file.is_symlink():
        return None
    return open(file, "rb", opener=open_unnoticed)
