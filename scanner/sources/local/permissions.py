"""Tells who owns a file and who can read it, by its permissions and those of its folders."""

import os
import stat
import sys
import time
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from extractors.disk import unlimited
from scanner.sources.access.descriptors import PASS_THROUGH
from scanner.sources.access.rights import OPEN, UNKNOWN_SHARE, Check, Doubt, Rights, in_doubt
from scanner.sources.audience import Audience, Exposure
from scanner.sources.local import windows_acls
from scanner.sources.local.accounts import POSIX_REALM, WINDOWS_REALM, user_name
from scanner.sources.local.helper_process import announce
from scanner.sources.local.mounts import file_system
from scanner.sources.local.posix_acls import READ, SEARCH, Acl, entries_of, has_other_acl
from scanner.sources.protocol import Access

# Modes and POSIX ACLs are the whole truth only on these. Others make them up, or have more.
LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "jfs", "reiserfs", "bcachefs"}
LOCAL |= {"tmpfs", "overlay", "squashfs", "erofs", "nilfs2"}
REMOTE = {"nfs", "ceph", "lustre", "beegfs", "gfs2", "ocfs2"}
POSIX = LOCAL | REMOTE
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


class _Way(NamedTuple):
    """A folder's type of file system, and who can get through its parents and into it."""

    file_system: str
    open_to: Audience
    checks: tuple[Check, ...] = ()


class Permissions:
    """Tells owners, audiences and rights. It remembers folders, so each listing needs a new one.

    A listed file costs at most one call, for its ACL; no file is opened. A folder's
    permissions change the exposure of all below it, and leave their change times as they were.
    """

    def __init__(self) -> None:
        self._way_into = lru_cache(CACHED_FOLDERS)(self._find_way_into)

    def access(self, path: str, status: os.stat_result | None) -> Access:
        """Describe the file at an absolute path with no link in it. This never raises."""
        try:
            if sys.platform == "win32":  # where anyone may pass through any folder
                return _on_windows(path)
            if sys.platform == "linux" and status and not stat.S_ISLNK(status.st_mode):
                return self._on_linux(path, status)
        except (OSError, ValueError, RecursionError):
            pass
        return _unknown(status)

    def _on_linux(self, path: str, status: os.stat_result) -> Access:
        way = self._way_into(path.rpartition("/")[0] or "/")
        announce(path)
        if way.file_system in POSIX:
            mode = status.st_mode
            return _behind(way, mode, status.st_uid, status.st_gid, entries_of(path, mode))
        if way.file_system in SMB:
            # Samba heeds the folders and Windows does not, and the mount does not say which it is.
            descriptor = windows_acls.descriptor(path)
            own = descriptor.audience()
            audience = own if own.behind(way.open_to).exposure == own.exposure else UNKNOWN
            rights = Rights(WINDOWS_REALM, (*way.checks, descriptor.check()), UNKNOWN_SHARE)
            return _shared_access(user_name(status.st_uid), str(audience), str(rights))
        return _unknown(status)

    def _find_way_into(self, folder: str) -> _Way:
        system, parent = file_system(folder), folder.rpartition("/")[0] or "/"
        announce(folder)
        if system in SMB:
            descriptor = windows_acls.descriptor(folder)
            open_to = descriptor.audience(PASS_THROUGH)
            check = in_doubt(descriptor.check(PASS_THROUGH), Doubt.FOLDER)
        elif system in POSIX and not has_other_acl(folder):
            status = os.lstat(folder)
            entries = entries_of(folder, status.st_mode)
            open_to, check = _searching(status.st_mode, status.st_uid, status.st_gid, entries)
        else:
            return _Way("", UNKNOWN)
        # Other machines reach a share without passing the folders above our mount of it.
        if parent == folder or (system not in LOCAL and file_system(parent) != system):
            above = _Way(system, Audience(Exposure.EVERYONE))
        elif (above := self._way_into(parent)).file_system not in {system, *POSIX}:
            above = above._replace(checks=(in_doubt((), Doubt.FOLDER),))
        is_needless = check == OPEN or check in above.checks
        checks = above.checks if is_needless else (*above.checks, check)
        return _Way(system, open_to.behind(above.open_to), checks)


@lru_cache(maxsize=1)
def _recent_permissions(_period: float) -> Permissions:
    return Permissions()


@lru_cache(CACHED_FOLDERS)
def _searching(mode: int, owner: int, group: int, entries: bytes) -> tuple[Audience, Check]:
    acl = Acl(mode, owner, group, entries)
    return acl.audience(SEARCH), acl.check(SEARCH)


@lru_cache(CACHED_FOLDERS)
def _behind(way: _Way, mode: int, owner: int, group: int, entries: bytes) -> Access:
    acl = Acl(mode, owner, group, entries)
    rights = Rights(POSIX_REALM, (*way.checks, acl.check(READ)))
    return _shared_access(
        user_name(owner), str(acl.audience(READ).behind(way.open_to)), str(rights)
    )


def _on_windows(path: str) -> Access:
    descriptor = windows_acls.descriptor(path)
    owner = windows_acls.account(descriptor.owner).name if descriptor.owner else None
    share = UNKNOWN_SHARE if path.startswith("\\\\") else OPEN
    rights = Rights(WINDOWS_REALM, (descriptor.check(),), share)
    return _shared_access(owner, str(descriptor.audience()), str(rights))


def _unknown(status: os.stat_result | None) -> Access:
    owner = user_name(status.st_uid) if status and sys.platform != "win32" else None
    return _shared_access(owner, str(UNKNOWN))
