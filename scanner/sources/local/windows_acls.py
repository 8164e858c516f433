"""Tells who can read a file by its security descriptor, from Windows or Linux's SMB client."""

import os
import struct
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from scanner.sources.audience import Exposure

ALLOW, DENY = 0, 1  # other types of entry have conditions that only Windows can weigh
INHERIT_ONLY = 0x08
READ = 0x01 | 0x8000_0000 | 0x1000_0000  # read data; generic read; generic all
PASS_THROUGH = 0x20 | 0x2000_0000 | 0x1000_0000  # traverse; generic execute; generic all
# Everyone, Network, Interactive, Anonymous, Authenticated Users, This Organization, Users, Guests.
EVERYONE = "S-1-1-0"
ANYONE = {EVERYONE, *(f"S-1-5-{n}" for n in (2, 4, 7, 11, 15, "32-545", "32-546"))}
# System, Administrators, Backup Operators, and the stand-ins for a file's creator and owner.
PRIVILEGED = {"S-1-5-18", "S-1-5-32-544", "S-1-5-32-551", "S-1-3-0", "S-1-3-1", "S-1-3-4"}
DOMAIN = "S-1-5-21-"
DOMAIN_USERS = ("-513", "-514")
DOMAIN_ADMINISTRATORS = ("-500", "-512", "-519")
APPLICATIONS = "S-1-15-"  # these narrow what a user's programs may do, and admit no user


class Ace(NamedTuple):
    """An access control entry, which is one line of an ACL."""

    type: int
    flags: int
    rights: int
    sid: str


def exposure(path: str, rights: int = READ) -> Exposure:
    try:
        return decide(*parse(_descriptor(path)), rights)
    except (OSError, struct.error):
        return Exposure.UNKNOWN


def readers(path: str, rights: int = READ) -> set[str]:
    """Give the groups and users that the ACL admits, besides the owner and administrators."""
    try:
        owner, entries = parse(_descriptor(path))
    except (OSError, struct.error):
        return set()
    named = {entry.sid for entry in entries or ()}
    return {
        sid
        for sid in named
        if decide(owner, [each for each in entries or () if each.sid == sid], rights)
        == Exposure.GROUP
    }


def owner(path: str) -> str | None:
    """Give the owner as DOMAIN\\name, or as a SID where that has no name."""
    try:
        sid, _ = parse(_descriptor(path))
    except (OSError, struct.error):
        return None
    return _account_name(sid) if sid else None


def decide(owner: str, entries: Sequence[Ace] | None, rights: int = READ) -> Exposure:
    """Give the exposure that an ACL allows. The first entry to name someone decides for them."""
    if entries is None:
        return Exposure.EVERYONE
    denied: set[str] = set()
    found = Exposure.OWNER
    for entry in entries:
        if entry.flags & INHERIT_ONLY or not entry.rights & rights or entry.sid in denied:
            continue
        if entry.type == DENY:
            if entry.sid == EVERYONE:
                break
            denied.add(entry.sid)
        elif entry.type != ALLOW:
            return Exposure.UNKNOWN
        elif _is_anyone(entry.sid):
            return Exposure.UNKNOWN if any(map(_is_anyone, denied)) else Exposure.EVERYONE
        elif entry.sid != owner and not _is_left_aside(entry.sid):
            found = Exposure.GROUP
    return found


def parse(descriptor: bytes) -> tuple[str, list[Ace] | None]:
    """Give the owner and the ACL of a self-relative security descriptor."""
    owner_at, acl_at = struct.unpack_from("<4xI8xI", descriptor)
    owner = _sid(descriptor, owner_at) if owner_at else ""
    return owner, list(_entries(descriptor, acl_at)) if acl_at else None


def _entries(descriptor: bytes, start: int) -> Iterator[Ace]:
    (count,) = struct.unpack_from("<4xH", descriptor, start)
    start += 8
    for _ in range(count):
        kind, flags, size, rights = struct.unpack_from("<BBHI", descriptor, start)
        sid = _sid(descriptor, start + 8) if kind in (ALLOW, DENY) else ""
        yield Ace(kind, flags, rights, sid)
        start += size


def _sid(descriptor: bytes, start: int) -> str:
    count, authority = struct.unpack_from(">xB2xI", descriptor, start)
    parts = struct.unpack_from(f"<{count}I", descriptor, start + 8)
    return "-".join(map(str, ("S-1", authority, *parts)))


def _is_anyone(sid: str) -> bool:
    return sid in ANYONE or (sid.startswith(DOMAIN) and sid.endswith(DOMAIN_USERS))


def _is_left_aside(sid: str) -> bool:
    is_administrator = sid.startswith(DOMAIN) and sid.endswith(DOMAIN_ADMINISTRATORS)
    return is_administrator or sid in PRIVILEGED or sid.startswith(APPLICATIONS)


if sys.platform == "win32":
    import win32security

    from extractors.disk import unlimited

    def _descriptor(path: str) -> bytes:
        wanted = win32security.OWNER_SECURITY_INFORMATION | win32security.DACL_SECURITY_INFORMATION
        try:
            return bytes(memoryview(win32security.GetFileSecurity(unlimited(path), wanted)))
        except win32security.error as error:
            raise OSError(error.strerror) from None

    @cache
    def _account_name(sid: str) -> str:
        try:
            name, domain, _ = win32security.LookupAccountSid(
                None, win32security.ConvertStringSidToSid(sid)
            )
        except win32security.error:
            return sid
        return f"{domain}\\{name}" if domain else name

else:

    def _descriptor(path: str) -> bytes:
        return os.getxattr(path, "system.cifs_acl", follow_symlinks=False)

    def _account_name(sid: str) -> str:
        return sid
