"""Tells which mount and type of file system a path is on."""

import os
import time
from collections.abc import Mapping
from functools import lru_cache

import psutil

from scanner.sources.paths import is_within

NETWORK = frozenset(
    {"nfs", "nfs4", "cifs", "smb", "smb3", "smbfs", "afs", "afpfs", "webdav", "davfs"}
    | {"ceph", "glusterfs", "lustre", "gpfs", "beegfs"}
    | {"fuse.sshfs", "fuse.glusterfs", "fuse.ceph-fuse", "fuse.rclone", "fuse.s3fs"}
)
# Others write to these too, unseen by this kernel: a virtual machine's host, or a cluster.
SHARED = frozenset({"9p", "virtiofs", "vboxsf", "prl_fs", "drvfs", "gfs2", "ocfs2", "fuse"})


def file_system(path: str | os.PathLike[str]) -> str:
    """Give the type for a real path, such as "ext4" or "cifs", or "" if it is unknown."""
    if os.path.splitdrive(path)[0].startswith("\\\\"):
        return "smb"
    return mount_table().get(mount_point(path), "")


def mount_point(path: str | os.PathLike[str]) -> str:
    table, point = mount_table(), os.fspath(path)
    while point not in table and (above := os.path.dirname(point)) != point:  # noqa: PTH120
        point = above
    return point


def mounts_of(root: str) -> dict[str, str]:
    """Give the types of the mount that a folder is on and of those below it, by mount point."""
    below = {path: kind for path, kind in mount_table().items() if is_within(path, root)}
    return {mount_point(root): file_system(root)} | below


def sends_events(kind: str) -> bool:
    """Tell whether every change to a file system of this type is announced on this machine."""
    return kind not in NETWORK and kind.partition(".")[0] not in SHARED


def mount_table() -> Mapping[str, str]:
    """Give the types by mount point, as they were at most a second ago."""
    return _mount_table(int(time.monotonic()))


def refresh_mount_table() -> None:
    _mount_table.cache_clear()


@lru_cache(maxsize=1)
def _mount_table(_second: int) -> Mapping[str, str]:
    # Of two mounts on one folder, the later is the one that shows.
    return {
        each.mountpoint: "smb" if "remote" in each.opts.split(",") else each.fstype.lower()
        for each in psutil.disk_partitions(all=True)
    }
