"""Who can read a file, by its own permissions and those of the folders above it."""

import os
import stat
import sys
from functools import lru_cache
from typing import NamedTuple

from scanner.drive import posix_acls, windows_acls
from scanner.drive.audience import Exposure, narrower
from scanner.drive.mounts import file_system
from scanner.drive.share import announce
from scanner.drive.walk import Entry, entry_at

# Modes and POSIX ACLs are the whole truth only on these. Others make them up, or have more.
LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "jfs", "reiserfs", "bcachefs"}
LOCAL |= {"tmpfs", "overlay", "squashfs", "erofs", "nilfs2"}
REMOTE = {"nfs", "ceph", "lustre", "beegfs", "gfs2", "ocfs2"}
SMB = {"cifs", "smb3"}
CACHED_FOLDERS = 10_000


class _Way(NamedTuple):
    """The path to a folder, and into it."""

    file_system: str
    open_to: Exposure


class Permissions:
    """Tells exposures. It remembers folders, so make a new one for each scan or batch of events.

    A listed file costs at most one call, for its ACL; no file is opened. A folder's
    permissions change the exposure of all below it, and leave their change times as they were.
    """

    def __init__(self) -> None:
        self._way_into = lru_cache(CACHED_FOLDERS)(self._find_way_into)

    def exposure(self, path: str) -> Exposure:
        """Of the file at an absolute path with no link in it. It never raises."""
        return self.exposure_as_listed(entry_at(path))

    def exposure_as_listed(self, entry: Entry) -> Exposure:
        try:
            if sys.platform == "win32":  # where anyone may pass through any folder
                return windows_acls.exposure(entry.path)
            return self._exposure(entry) if sys.platform == "linux" else Exposure.UNKNOWN
        except (OSError, ValueError, RecursionError):
            return Exposure.UNKNOWN

    def _exposure(self, entry: Entry) -> Exposure:
        path, mode, owner = entry.path, entry.mode, entry.user
        if mode is None or owner is None or stat.S_ISLNK(mode):
            return Exposure.UNKNOWN
        way = self._way_into(path.rpartition("/")[0] or "/")
        announce(path)
        if way.file_system in SMB:
            # Samba heeds the folders and Windows does not, and the mount does not say which it is.
            own = windows_acls.exposure(path)
            return own if narrower(own, way.open_to) == own else Exposure.UNKNOWN
        if way.file_system in LOCAL or way.file_system in REMOTE:
            return narrower(posix_acls.exposure(path, mode, owner, posix_acls.READ), way.open_to)
        return Exposure.UNKNOWN

    def _find_way_into(self, folder: str) -> _Way:
        system, parent = file_system(folder), folder.rpartition("/")[0] or "/"
        announce(folder)
        if system in SMB:
            way = _Way(system, windows_acls.exposure(folder, windows_acls.PASS_THROUGH))
        elif system in LOCAL | REMOTE and not posix_acls.has_other_acl(folder):
            status = os.lstat(folder)
            open_to = posix_acls.exposure(folder, status.st_mode, status.st_uid, posix_acls.SEARCH)
            way = _Way(system, open_to)
        else:
            return _Way("", Exposure.UNKNOWN)
        # Other machines reach a share without passing the folders above our mount of it.
        if parent == folder or (system not in LOCAL and file_system(parent) != system):
            return way
        return _Way(system, narrower(way.open_to, self._way_into(parent).open_to))
