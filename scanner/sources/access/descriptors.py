"""Reads Windows security descriptors, whether from Windows itself, an SMB mount or a server."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from dbs.index.records import AccountKind
from scanner.sources.access.directory import Account
from scanner.sources.access.rights import EVERYONE, AccessRule, Check, Doubt, check_of
from scanner.sources.audience import Audience, Exposure, admitting

ALLOW, DENY = 0, 1  # other types of entry have conditions that only Windows can weigh
DENYING = (DENY, 6, 10, 12)
INHERIT_ONLY = 0x08
READ = 0x01 | 0x8000_0000 | 0x1000_0000  # read data; generic read; generic all
PASS_THROUGH = 0x20 | 0x2000_0000 | 0x1000_0000  # traverse; generic execute; generic all

WORLD, OWNER_RIGHTS, DOMAIN = "S-1-1-0", "S-1-3-4", "S-1-5-21-"
ALL_USERS = {
    sid: Account(name, AccountKind.EVERYONE, [EVERYONE])
    for sid, name in [
        (WORLD, "Everyone"),
        ("S-1-5-2", "NT AUTHORITY\\NETWORK"),
        ("S-1-5-11", "NT AUTHORITY\\Authenticated Users"),
    ]
}
# System, Local Service, Network Service, and the stand-ins for the creators of new files.
NOBODY = {"S-1-5-18", "S-1-5-19", "S-1-5-20", "S-1-3-0", "S-1-3-1"}
PROGRAMS = ("S-1-15-", "S-1-5-80-")  # applications and services, which admit no user
# For exposure: also Interactive, Anonymous, This Organization, Users and Guests.
ANYONE = {*ALL_USERS, *(f"S-1-5-{n}" for n in (4, 7, 15, "32-545", "32-546"))}
DOMAIN_USERS = ("-513", "-514")
ADMINISTRATORS = {"S-1-5-32-544", "S-1-5-32-551"}  # and Backup Operators
DOMAIN_ADMINISTRATORS = ("-500", "-512", "-519")


class Ace(NamedTuple):
    """An access control entry, which is one line of an ACL."""

    type: int
    flags: int
    rights: int
    sid: str


class Descriptor(NamedTuple):
    """An owner and an ACL. What the file inherited has been copied into its own ACL."""

    owner: str
    entries: list[Ace] | None  # None if there is no ACL, which admits everyone

    def check(self, right: int = READ) -> Check:
        """Give the rules for one right. An owner may change the ACL, but has no right to read."""
        if self.entries is None:
            return (AccessRule(True, WORLD),)
        return check_of(
            AccessRule(type_ not in DENYING, self.owner if sid == OWNER_RIGHTS else sid)
            for type_, flags, rights, sid in self.entries
            if rights & right and not flags & INHERIT_ONLY
            if sid not in NOBODY and not sid.startswith(PROGRAMS)
        )

    def audience(self, right: int = READ) -> Audience:
        """Tell how widely a right is given, without knowing who is in which group."""
        denied: set[str] = set()
        admitted = set()
        for allows, sid in self.check(right):
            if sid == Doubt.CONDITION:
                return Audience(Exposure.UNKNOWN)
            if not allows:
                denied.add(sid)
            elif sid in denied or WORLD in denied:
                continue
            elif _is_anyone(sid):
                is_doubtful = any(map(_is_anyone, denied))
                return Audience(Exposure.UNKNOWN if is_doubtful else Exposure.EVERYONE)
            elif sid != self.owner and not is_administrator(sid):
                admitted.add(sid)
        return admitting(admitted)


def parse(descriptor: bytes) -> Descriptor:
    """Read a self-relative security descriptor. This raises `ValueError` if it is damaged."""
    try:
        owner_at, acl_at = struct.unpack_from("<4xI8xI", descriptor)
        owner = sid_at(descriptor, owner_at) if owner_at else ""
        return Descriptor(owner, list(_entries(descriptor, acl_at)) if acl_at else None)
    except struct.error:
        raise ValueError("the security descriptor is cut short") from None


def sid_at(data: bytes, start: int = 0) -> str:
    count, authority = struct.unpack_from(">xB2xI", data, start)
    parts = struct.unpack_from(f"<{count}I", data, start + 8)
    return "-".join(map(str, ("S-1", authority, *parts)))


def domain_of(sid: str) -> str:
    return sid.rpartition("-")[0]


def _entries(descriptor: bytes, start: int) -> Iterator[Ace]:
    (count,) = struct.unpack_from("<4xH", descriptor, start)
    start += 8
    for _ in range(count):
        kind, flags, size, rights = struct.unpack_from("<BBHI", descriptor, start)
        sid = sid_at(descriptor, start + 8) if kind in (ALLOW, DENY) else Doubt.CONDITION
        yield Ace(kind, flags, rights, sid)
        start += size


def _is_anyone(sid: str) -> bool:
    return sid in ANYONE or (sid.startswith(DOMAIN) and sid.endswith(DOMAIN_USERS))


def is_administrator(sid: str) -> bool:
    return sid in ADMINISTRATORS or (sid.startswith(DOMAIN) and sid.endswith(DOMAIN_ADMINISTRATORS))
