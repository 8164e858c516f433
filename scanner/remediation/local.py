"""Implements the write interface for the file systems of a Linux machine."""

# ruff: noqa: E402, PTH101, PTH116, PTH123
import sys

assert sys.platform == "linux"  # so that mypy passes over the rest on other systems

import ctypes
import errno
import fcntl
import os
import signal
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from scanner.remediation.writer import NOT_PRIVATE, Status, Writer
from scanner.sources.local import mounts, permissions, posix_acls
from scanner.sources.local.opening import LocalFile, entry_of, open_file, open_folder, parent_of
from scanner.sources.paths import folder_of, name_of
from scanner.sources.skipping import QUARANTINE_PREFIX

RENAME_NOREPLACE = 1
GROUP_AND_OTHERS = stat.S_IRWXG | stat.S_IRWXO
ACCESS_ATTRIBUTES = ("system.", "security.selinux", "security.NTACL")
NOT_IN_ITS_GROUP = "only root or a member of its group can give a copy the same permissions"

_libc = ctypes.CDLL(None, use_errno=True)


class LocalWriter(Writer):
    """Its permissions are "MODE OWNER GROUP". The mode holds an ACL's mask, so the ACL stays."""

    def __init__(self) -> None:
        self.account = str(os.geteuid())

    def status(self, path: str) -> Status | None:
        try:
            with _folder_and_name(path) as (folder, name):
                found = os.lstat(name, dir_fd=folder)
        except (FileNotFoundError, NotADirectoryError):
            return None
        entry = entry_of(path, found)
        return Status(
            entry if stat.S_ISREG(found.st_mode) else entry._replace(version=""),
            found.st_nlink,
            f"{stat.S_IMODE(found.st_mode)} {found.st_uid} {found.st_gid}",
        )

    def open(self, path: str) -> LocalFile:
        return open_file(path)

    def volume(self, folder: str) -> object:
        if mounts.file_system(folder) in permissions.SMB:
            raise OSError(errno.ENOTSUP, "an SMB mount hides the ACLs: scan and fix it as smb://")
        with _pinned(folder) as pinned:
            return mounts.mount_point(folder), os.stat(pinned).st_dev

    def check_writable(self, folder: str) -> None:
        with _pinned(folder) as pinned:
            if not os.access(pinned, os.W_OK | os.X_OK, effective_ids=True):
                raise PermissionError(errno.EACCES, "its folder is read-only to this account")

    def check_movable(self, file: Status) -> None:
        with _folder_and_name(file.entry.path) as (opened, _):
            folder = os.fstat(opened)
        may_move = (0, folder.st_uid, _numbers(file.permissions)[1])
        if folder.st_mode & stat.S_ISVTX and os.geteuid() not in may_move:
            raise PermissionError(errno.EPERM, "only its owner or root can move it from its folder")

    def check_permissions_settable(self, file: Status) -> None:
        if os.geteuid() not in (0, _numbers(file.permissions)[1]):
            raise PermissionError(errno.EPERM, "only its owner or root can change its permissions")
        with _pinned(file.entry.path) as pinned:
            if posix_acls.has_other_acl(pinned):
                raise OSError(errno.ENOTSUP, "it has an NFSv4 ACL, which could not be put back")

    def restricted(self, permissions: str) -> str:
        mode, owner, group = _numbers(permissions)
        return f"{mode & ~GROUP_AND_OTHERS} {owner} {group}"

    def sealed(self, file: Status) -> None:
        return None

    def are_alike(self, permissions: str, others: str) -> bool:
        return permissions == others

    def set_permissions(self, file: Status, permissions: str) -> None:
        with _pinned(file.entry.path, file) as pinned:
            os.chmod(pinned, _numbers(permissions)[0])

    def create_private_folder(self, path: str) -> None:
        with _folder_and_name(path) as (folder, name), suppress(FileExistsError):
            os.mkdir(name, stat.S_IRWXU, dir_fd=folder)
        self.sync(folder_of(path))

    def check_private(self, folder: str) -> None:
        with _pinned(folder) as pinned:
            _check_private(os.stat(pinned), self.account)

    def create(self, path: str, content: Iterable[bytes]) -> None:
        with _folder_and_name(path) as (folder, name):
            created = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder)
        with open(created, "wb") as file:
            file.writelines(content)
            file.flush()
            os.fsync(created)

    def share(self, path: str, like: Status | None) -> None:
        with _pinned(path) as new:
            with suppress(OSError):  # one that it may have inherited
                os.removexattr(new, posix_acls.ATTRIBUTE)
            if not like:
                os.chmod(new, 0o644)
                return
            mode, owner, group = _numbers(like.permissions)
            with suppress(PermissionError):  # only root can give a file away
                os.chown(new, -1, group)
                os.chown(new, owner, -1)
            os.chmod(new, mode & 0o777)
            with _pinned(like.entry.path, like) as original:
                names = [it for it in os.listxattr(original) if it.startswith(ACCESS_ATTRIBUTES)]
                group_matters = mode >> 3 & 7 != mode & 7 or posix_acls.ATTRIBUTE in names
                if group_matters and os.stat(new).st_gid != group:
                    raise PermissionError(errno.EPERM, NOT_IN_ITS_GROUP)
                for name in names:
                    os.setxattr(new, name, os.getxattr(original, name))

    def move(self, path: str, to: str) -> None:
        with _folder_and_name(path) as (origin, old), _folder_and_name(to) as (target, new):
            if _quarantine_owner(to) and _is_being_written(path):
                raise OSError(errno.EBUSY, "someone has it open for writing")
            names = origin, os.fsencode(old), target, os.fsencode(new)
            if _libc.renameat2(*names, RENAME_NOREPLACE):
                if (code := ctypes.get_errno()) != errno.EINVAL:
                    raise OSError(code, os.strerror(code))
                # NFS lacks that flag, but the kernel has just found the name free.
                os.rename(old, new, src_dir_fd=origin, dst_dir_fd=target)

    def sync(self, folder: str) -> None:
        with open_folder(folder) as opened:
            os.fsync(int(opened))

    def delete(self, path: str) -> None:
        with suppress(FileNotFoundError), _folder_and_name(path) as (folder, name):
            os.unlink(name, dir_fd=folder)

    def delete_folder(self, path: str) -> None:
        with _folder_and_name(path) as (folder, name):
            os.rmdir(name, dir_fd=folder)


@contextmanager
def _folder_and_name(path: str) -> Iterator[tuple[int, str]]:
    """Open a path's folder through no link. Whoever can write beside a quarantine can swap it."""
    with parent_of(path) as (folder, name):
        if owner := _quarantine_owner(path):
            _check_private(os.fstat(folder), owner)
        yield folder, name


@contextmanager
def _pinned(path: str, expected: Status | None = None) -> Iterator[str]:
    """Give a short path that leads to this very file or folder, whatever happens to its name."""
    with _folder_and_name(path) as (folder, name):
        opened = os.open(name, os.O_PATH | os.O_NOFOLLOW, dir_fd=folder)
    try:
        found = os.fstat(opened)
        if stat.S_ISLNK(found.st_mode) or (expected and found.st_ino != expected.entry.file_id):
            raise OSError(errno.ELOOP, "a link or another file has taken its place")
        yield f"/proc/self/fd/{opened}"
    finally:
        os.close(opened)


def _quarantine_owner(path: str) -> str:
    """Give the account whose quarantine holds a path, or "" if it is in none."""
    before, _, account = name_of(folder_of(path)).partition(QUARANTINE_PREFIX)
    return "" if before else account


def _check_private(folder: os.stat_result, account: str) -> None:
    if str(folder.st_uid) != account or folder.st_mode & GROUP_AND_OTHERS:
        raise PermissionError(errno.EACCES, NOT_PRIVATE)


def _is_being_written(path: str) -> bool:
    """Ask for a read lease, which Linux refuses while any process has the file open for writing."""
    if mounts.file_system(path) not in permissions.LOCAL:  # NFS would always refuse
        return False
    try:
        with _pinned(path) as pinned, open(os.open(pinned, os.O_NONBLOCK), "rb") as file:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # SIGIO would end this process
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:  # only its owner and root may ask
        return isinstance(error, BlockingIOError)
    return False


def _numbers(permissions: str) -> list[int]:
    return list(map(int, permissions.split()))
