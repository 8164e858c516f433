"""Private files and folders where only an ACL protects them. It mirrors `posix`."""

# ruff: noqa: E402
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

assert sys.platform == "win32"  # so that mypy passes over the rest on other systems

import msvcrt

import pywintypes
import win32api
import win32con
import win32file
import win32security

# Named beside the user, whom a file server outside the domain knows by another SID.
_OWNER_RIGHTS = "S-1-3-4"
_DELETING_SECONDS = 0.5
_ACL = win32security.DACL_SECURITY_INFORMATION
_SHARED = win32con.FILE_SHARE_READ | win32con.FILE_SHARE_WRITE
_ACCESS = {
    os.O_RDONLY: win32file.GENERIC_READ,
    os.O_WRONLY: win32file.GENERIC_WRITE,
    os.O_RDWR: win32file.GENERIC_READ | win32file.GENERIC_WRITE,
}
_DISPOSITIONS = {
    0: win32con.OPEN_EXISTING,
    os.O_TRUNC: win32con.TRUNCATE_EXISTING,
    os.O_CREAT: win32con.OPEN_ALWAYS,
    os.O_CREAT | os.O_TRUNC: win32con.CREATE_ALWAYS,
    os.O_CREAT | os.O_EXCL: win32con.CREATE_NEW,
    os.O_CREAT | os.O_EXCL | os.O_TRUNC: win32con.CREATE_NEW,
}


def open_private(path: str | Path, flags: int) -> int:
    """Do as `os.open` does, but create a private file. It is an `opener` for `open` too."""
    with _raising_os_errors(path):
        handle = win32file.CreateFile(
            str(path),
            _ACCESS[flags & (os.O_WRONLY | os.O_RDWR)],
            _SHARED | win32con.FILE_SHARE_DELETE,
            _for_owner(),
            _DISPOSITIONS[flags & (os.O_CREAT | os.O_EXCL | os.O_TRUNC)],
            win32con.FILE_FLAG_DELETE_ON_CLOSE if flags & os.O_TEMPORARY else 0,
            None,
        )
    return msvcrt.open_osfhandle(int(handle.Detach()), flags & os.O_APPEND | os.O_NOINHERIT)


def create_folder(path: Path) -> None:
    """Create one private folder, where nothing may be yet. What is made in it inherits its ACL."""
    with _raising_os_errors(path):
        win32file.CreateDirectoryW(str(path), _for_owner(inheritance="OICI"))


def make_private(path: Path) -> None:
    """Close a file that exists to all but its owner."""
    with _raising_os_errors(path), _opened(path, win32con.WRITE_DAC) as handle:
        win32security.SetKernelObjectSecurity(handle, _ACL, _for_owner().SECURITY_DESCRIPTOR)


@contextmanager
def held_with_acl_of(model: Path, path: Path) -> Iterator[None]:
    """Create a file with the ACL of another, unless it exists, and let nobody delete it."""
    attributes = win32security.SECURITY_ATTRIBUTES()
    with _raising_os_errors(model), _opened(model) as handle:
        attributes.SECURITY_DESCRIPTOR = win32security.GetKernelObjectSecurity(handle, _ACL)
    attributes.bInheritHandle = False

    def hold() -> "pywintypes.HANDLEType":
        with _raising_os_errors(path):
            return win32file.CreateFile(
                str(path),
                win32file.GENERIC_READ,
                _SHARED,
                attributes,
                win32con.OPEN_ALWAYS,
                0,
                None,
            )

    try:
        held = hold()
    except PermissionError:  # as Windows answers while another process deletes the file
        time.sleep(_DELETING_SECONDS)
        held = hold()
    try:
        yield
    finally:
        held.Close()


@contextmanager
def _opened(path: Path, access: int = 0) -> Iterator[int]:
    """Give a handle for the security calls, which limit the length of a path."""
    access |= win32con.READ_CONTROL
    handle = win32file.CreateFile(str(path), access, _SHARED, None, win32con.OPEN_EXISTING, 0, None)
    try:
        yield int(handle)
    finally:
        handle.Close()


@cache
def _for_owner(inheritance: str = "") -> "pywintypes.SECURITY_ATTRIBUTESType":
    token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32con.TOKEN_QUERY)
    user, _ = win32security.GetTokenInformation(token, win32security.TokenUser)
    sids = win32security.ConvertSidToStringSid(user), _OWNER_RIGHTS
    protected_acl = "D:P" + "".join(f"(A;{inheritance};FA;;;{sid})" for sid in sids)
    attributes = win32security.SECURITY_ATTRIBUTES()
    attributes.bInheritHandle = False
    attributes.SECURITY_DESCRIPTOR = (
        win32security.ConvertStringSecurityDescriptorToSecurityDescriptor(
            protected_acl, win32security.SDDL_REVISION_1
        )
    )
    return attributes


@contextmanager
def _raising_os_errors(path: str | Path) -> Iterator[None]:
    try:
        yield
    except pywintypes.error as error:
        raise OSError(None, error.strerror.rstrip("."), str(path), error.winerror) from None
