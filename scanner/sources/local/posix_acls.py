"""Tells who has a permission, by a mode and a POSIX ACL as Linux stores it."""

import errno
import os
import stat
import struct
from typing import NamedTuple

from scanner.sources.access.rights import EVERYONE, OPEN, AccessRule, Check, check_of
from scanner.sources.audience import Audience, Exposure, admitting

READ, SEARCH = 4, 1
ATTRIBUTE = "system.posix_acl_access"
OTHER_ACLS = ("system.nfs4_acl", "system.richacl")
VERSION_BYTES = 4
ENTRY = struct.Struct("<HHI")  # tag, permissions, user or group
NAMED_USER, OWNING_GROUP, NAMED_GROUP = 0x02, 0x04, 0x08


class Acl(NamedTuple):
    """All that decides who may use a file or folder."""

    mode: int
    owner: int
    group: int
    entries: bytes  # empty if the mode says it all

    def check(self, permission: int) -> Check:
        """Give the rules in the kernel's order: the owner, named users, groups, and the others."""
        group_bits = self.mode >> 3  # with entries, these are their mask
        users, groups = [AccessRule(bool(self.mode >> 6 & permission), f"u{self.owner}")], []
        plain = [(OWNING_GROUP, group_bits, 0)]
        for tag, granted, whom in list(ENTRY.iter_unpack(self.entries)) or plain:
            allows = bool(granted & group_bits & permission)
            if tag == NAMED_USER and whom != self.owner:
                users.append(AccessRule(allows, f"u{whom}"))
            elif tag in (OWNING_GROUP, NAMED_GROUP):
                groups.append(AccessRule(allows, f"g{whom if tag == NAMED_GROUP else self.group}"))
        groups.sort(reverse=True)  # one group that allows is enough
        rules = [*users, *groups, AccessRule(bool(self.mode & permission), EVERYONE)]
        return OPEN if all(rule.allows for rule in rules) else check_of(rules)

    def audience(self, permission: int) -> Audience:
        if self.mode & permission:
            return Audience(Exposure.EVERYONE)
        admitted = {who for allows, who in self.check(permission) if allows}
        return admitting(admitted - {f"u{self.owner}"})


def entries_of(path: str, mode: int) -> bytes:
    """Read the entries of an ACL. The kernel heeds none if their mask is empty."""
    if not mode & stat.S_IRWXG:
        return b""
    try:
        return os.getxattr(path, ATTRIBUTE, follow_symlinks=False)[VERSION_BYTES:]
    except OSError as error:
        if error.errno in (errno.ENODATA, errno.ENOTSUP):
            return b""
        raise


def has_other_acl(path: str) -> bool:
    """Tell whether an ACL of another kind overrules the mode, as it may on ZFS."""
    try:
        return any(name.startswith(OTHER_ACLS) for name in os.listxattr(path))
    except OSError as error:
        return error.errno != errno.ENOTSUP
