"""Who can read a file, by its own permissions and those of the folders above it."""

import os
import stat
import sys
from functools import lru_cache
from typing import NamedTuple

from scanner.sources.audience import Audience, Exposure, admitting
from scanner.sources.local import posix_acls, windows_acls
from scanner.sources.local.mounts import file_system
from scanner.sources.local.share import announce
from scanner.sources.local.walk import Entry, entry_at

# Modes and POSIX ACLs are the whole truth only on these. Others make them up, or have more.
LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "jfs", "reiserfs", "bcachefs"}
LOCAL |= {"tmpfs", "overlay", "squashfs", "erofs", "nilfs2"}
REMOTE = {"nfs", "ceph", "lustre", "beegfs", "gfs2", "ocfs2"}
SMB = {"cifs", "smb3"}
CACHED_FOLDERS = 10_000
UNKNOWN = Audience(Exposure.UNKNOWN)


class _Way(NamedTuple):
    """The path to a folder, and into it."""

    file_system: str
    open_to: Audience


class Permissions:
    """Tells audiences. It remembers folders, so make a new one for each scan or batch of events.

    A listed file costs at most one call, for its ACL; no file is opened. A folder's
    permissions change the exposure of all below it, and leave their change times as they were.
    """

    def __init__(self) -> None:
        self._way_into = lru_cache(CACHED_FOLDERS)(self._find_way_into)

    def audience(self, path: str) -> Audience:
        """Of the file at an absolute path with no link in it. It never raises."""
        return self.audience_as_listed(entry_at(path))

    def audience_as_listed(self, entry: Entry) -> Audience:
        try:
            if sys.platform == "win32":  # where anyone may pass through any folder
                return _by_windows_acl(entry.path)
            return self._audience(entry) if sys.platform == "linux" else UNKNOWN
        except (OSError, ValueError, RecursionError):
            return UNKNOWN

    def _audience(self, entry: Entry) -> Audience:
        path, mode, owner, group = entry.path, entry.mode, entry.user, entry.group
        if mode is None or owner is None or group is None or stat.S_ISLNK(mode):
            return UNKNOWN
        way = self._way_into(path.rpartition("/")[0] or "/")
        announce(path)
        if way.file_system in SMB:
            # Samba heeds the folders and Windows does not, and the mount does not say which it is.
            own = _by_windows_acl(path)
            return own if own.behind(way.open_to).exposure == own.exposure else UNKNOWN
        if way.file_system in LOCAL or way.file_system in REMOTE:
            return posix_acls.audience(path, mode, owner, group, posix_acls.READ).behind(
                way.open_to
            )
        return UNKNOWN

    def _find_way_into(self, folder: str) -> _Way:
        system, parent = file_system(folder), folder.rpartition("/")[0] or "/"
        announce(folder)
        if system in SMB:
            way = _Way(system, _by_windows_acl(folder, windows_acls.PASS_THROUGH))
        elif system in LOCAL | REMOTE and not posix_acls.has_other_acl(folder):
            status = os.lstat(folder)
            rights = status.st_mode, status.st_uid, status.st_gid
            way = _Way(system, posix_acls.audience(folder, *rights, posix_acls.SEARCH))
        else:
            return _Way("", UNKNOWN)
        # Other machines reach a share without passing the folders above our mount of it.
        if parent == folder or (system not in LOCAL and file_system(parent) != system):
            return way
        return _Way(system, way.open_to.behind(self._way_into(parent).open_to))


def _by_windows_acl(path: str, rights: int = windows_acls.READ) -> Audience:
    exposure = windows_acls.exposure(path, rights)
    readers = exposure == Exposure.GROUP and windows_acls.readers(path, rights)
    return admitting(readers) if readers else Audience(exposure)
