"""Tells who has a permission, by a mode and a POSIX ACL as Linux stores it."""

import errno
import os
import struct

from scanner.sources.audience import Audience, Exposure, admitting

READ, SEARCH = 4, 1
ATTRIBUTE = "system.posix_acl_access"
OTHER_ACLS = ("system.nfs4_acl", "system.richacl")
VERSION_BYTES = 4
ENTRY = struct.Struct("<HHI")  # tag, permissions, user or group
NAMED_USER, OWNING_GROUP, NAMED_GROUP = 0x02, 0x04, 0x08


def audience(path: str, status: os.stat_result, permission: int) -> Audience:
    mode, owner, group = status.st_mode, status.st_uid, status.st_gid
    if mode & permission:
        return Audience(Exposure.EVERYONE)
    if not mode >> 3 & permission:  # with an ACL, these bits are its mask
        return Audience(Exposure.OWNER)
    try:
        acl = os.getxattr(path, ATTRIBUTE, follow_symlinks=False)
    except OSError as error:
        has_none = error.errno in (errno.ENODATA, errno.ENOTSUP)
        return admitting([f"g{group}"]) if has_none else Audience(Exposure.UNKNOWN)
    readers = {
        f"u{whom}" if tag == NAMED_USER else f"g{whom if tag == NAMED_GROUP else group}"
        for tag, granted, whom in ENTRY.iter_unpack(acl[VERSION_BYTES:])
        if granted & permission and tag in (NAMED_USER, OWNING_GROUP, NAMED_GROUP)
    }
    return admitting(readers - {f"u{owner}"})


def has_other_acl(path: str) -> bool:
    """Tell whether an ACL of another kind overrules the mode, as it may on ZFS."""
    try:
        return any(name.startswith(OTHER_ACLS) for name in os.listxattr(path))
    except OSError as error:
        return error.errno != errno.ENOTSUP
