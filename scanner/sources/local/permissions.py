"""Tells who owns a file and who can read it, by its permissions and those of its folders."""

import os
import stat
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from extractors.disk import unlimited
from scanner.sources.audience import Audience, Exposure, admitting
from scanner.sources.local import posix_acls, windows_acls
from scanner.sources.local.helper_process import announce
from scanner.sources.local.mounts import file_system
from scanner.sources.protocol import Access

# Modes and POSIX ACLs are the whole truth only on these. Others make them up, or have more.
LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "jfs", "reiserfs", "bcachefs"}
LOCAL |= {"tmpfs", "overlay", "squashfs", "erofs", "nilfs2"}
REMOTE = {"nfs", "ceph", "lustre", "beegfs", "gfs2", "ocfs2"}
SMB = {"cifs", "smb3"}
CACHED_FOLDERS = 10_000
FOLDER_CACHE_SECONDS = 0.25  # less than the watcher takes to look at a folder that has changed
UNKNOWN = Audience(Exposure.UNKNOWN)


_shared_access = lru_cache(CACHED_FOLDERS)(Access)  # equal ones are then pickled only once


def access_now(paths: Iterable[str]) -> list[Access | None]:
    """Ask about each file, and about the folders above it unless that was done just now."""
    permissions = _recent_permissions(time.monotonic() // FOLDER_CACHE_SECONDS)

    def access(path: str) -> Access | None:
        try:
            announce(path)
            return permissions.access(path, os.lstat(unlimited(path)))
        except OSError:
            return None

    return list(map(access, paths))


class _FolderAccess(NamedTuple):
    """A folder's type of file system, and who can get through its parents and into it."""

    file_system: str
    open_to: Audience


class Permissions:
    """Tells owners and audiences. It remembers folders, so each listing needs a new one.

    A listed file costs at most one call, for its ACL; no file is opened. A folder's
    permissions change the exposure of all below it, and leave their change times as they were.
    """

    def __init__(self) -> None:
        self._folder_access = lru_cache(CACHED_FOLDERS)(self._find_folder_access)

    def access(self, path: str, status: os.stat_result | None) -> Access:
        """Describe the file at an absolute path with no link in it. This never raises."""
        try:
            audience = self._audience(path, status)
        except (OSError, ValueError, RecursionError):
            audience = UNKNOWN
        return _shared_access(_owner(path, status), str(audience))

    def _audience(self, path: str, status: os.stat_result | None) -> Audience:
        if sys.platform == "win32":  # where anyone may pass through any folder
            return _by_windows_acl(path)
        if sys.platform != "linux" or not status or stat.S_ISLNK(status.st_mode):
            return UNKNOWN
        reach = self._folder_access(path.rpartition("/")[0] or "/")
        announce(path)
        if reach.file_system in SMB:
            # Samba heeds the folders and Windows does not, and the mount does not say which it is.
            own = _by_windows_acl(path)
            return own if own.behind(reach.open_to).exposure == own.exposure else UNKNOWN
        if reach.file_system in LOCAL or reach.file_system in REMOTE:
            return posix_acls.audience(path, status, posix_acls.READ).behind(reach.open_to)
        return UNKNOWN

    def _find_folder_access(self, folder: str) -> _FolderAccess:
        system, parent = file_system(folder), folder.rpartition("/")[0] or "/"
        announce(folder)
        if system in SMB:
            reach = _FolderAccess(system, _by_windows_acl(folder, windows_acls.PASS_THROUGH))
        elif system in LOCAL | REMOTE and not posix_acls.has_other_acl(folder):
            reach = _FolderAccess(
                system, posix_acls.audience(folder, os.lstat(folder), posix_acls.SEARCH)
            )
        else:
            return _FolderAccess("", UNKNOWN)
        # Other machines reach a share without passing the folders above our mount of it.
        if parent == folder or (system not in LOCAL and file_system(parent) != system):
            return reach
        return _FolderAccess(system, reach.open_to.behind(self._folder_access(parent).open_to))


@lru_cache(maxsize=1)
def _recent_permissions(_period: float) -> Permissions:
    return Permissions()


def _owner(path: str, status: os.stat_result | None) -> str | None:
    if sys.platform == "win32":
        return windows_acls.owner(path)
    return _user_name(status.st_uid) if status else None


@cache
def _user_name(user: int) -> str:
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError):
            return pwd.getpwuid(user).pw_name
    return str(user)


def _by_windows_acl(path: str, rights: int = windows_acls.READ) -> Audience:
    exposure = windows_acls.exposure(path, rights)
    readers = exposure == Exposure.GROUP and windows_acls.readers(path, rights)
    return admitting(readers) if readers else Audience(exposure)
