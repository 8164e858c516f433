import os
import struct
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from dbs.index.records import exposure_of
from scanner import scan
from scanner.sources.access.descriptors import ALLOW, DENY, INHERIT_ONLY, Ace, Descriptor, parse
from scanner.sources.access.rights import Doubt
from scanner.sources.local import windows_acls
from scanner.sources.local.permissions import Permissions

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="POSIX ACLs as Linux has them")
ME, STRANGER, NOBODY = getattr(os, "getuid", int)(), 54_321, 0xFFFF_FFFF
DOMAIN = "S-1-5-21-11-22-33"
ALICE, FINANCE, USERS, WORLD = f"{DOMAIN}-1104", f"{DOMAIN}-1200", f"{DOMAIN}-513", "S-1-1-0"
FULL, WRITE_ONLY = 0x1F01FF, 0x100116


@pytest.fixture
def share(drive, monkeypatch):
    """Mounts the drive, so that the private folders of the test run above it do not count."""

    def mount(system="nfs", above="ext4"):
        monkeypatch.setattr(
            "scanner.sources.local.permissions.file_system",
            lambda path: system if Path(path).is_relative_to(drive) else above,
        )
        drive.chmod(0o755)
        (drive / "a/b").mkdir(0o755, parents=True, exist_ok=True)
        (drive / "a").chmod(0o755)
        (drive / "a/b/file").touch()
        (drive / "a/b/file").chmod(0o644)
        return drive / "a/b/file"

    return mount


def exposure(path):
    return exposure_of(
        Permissions().access(str(path), os.lstat(path) if os.path.lexists(path) else None).audience
    )


def set_acl(path, group, mask, user=None, named_group=0):
    entries = [(0x01, 7, NOBODY), *([(0x02, 7, user)] if user is not None else [])]
    entries += [(0x04, group, NOBODY), (0x08, named_group, STRANGER)]
    entries += [(0x10, mask, NOBODY), (0x20, 0, NOBODY)]
    packed = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *each) for each in entries)
    try:
        os.setxattr(path, "system.posix_acl_access", packed)
    except OSError:
        pytest.skip("this file system has no ACLs")


@on_linux
@pytest.mark.parametrize(
    ("top", "file_mode", "expected"),
    [
        (0o755, 0o644, "everyone"),
        (0o755, 0o640, "group"),
        (0o755, 0o600, "owner"),
        (0o755, 0o622, "owner"),
        (0o711, 0o644, "everyone"),
        (0o750, 0o644, "group"),
        (0o744, 0o666, "owner"),
        (0o750, 0o600, "owner"),
    ],
)
def test_the_narrowest_of_a_file_and_its_folders_counts(share, top, file_mode, expected):
    file = share()
    file.chmod(file_mode)
    file.parents[1].chmod(top)
    assert exposure(file) == expected


@on_linux
@pytest.mark.parametrize("on_folder", [False, True])
@pytest.mark.parametrize(
    ("acl", "expected"),
    [
        ({"group": 0, "mask": 7}, "owner"),  # though its mode reads 770
        ({"group": 0, "mask": 7, "user": ME}, "owner"),
        ({"group": 0, "mask": 7, "user": STRANGER}, "group"),
        ({"group": 0, "mask": 7, "named_group": 5}, "group"),
        ({"group": 5, "mask": 2, "user": STRANGER}, "owner"),
    ],
)
def test_posix_acls_count_through_their_mask(share, on_folder, acl, expected):
    file = share()
    set_acl(file.parent if on_folder else file, **acl)
    assert exposure(file) == expected


@on_linux
def test_folders_above_a_mount_protect_only_a_local_disk(share, drive):
    drive.parent.chmod(0o700)
    assert exposure(share("nfs")) == "everyone"
    assert exposure(share("xfs")) == "owner"


@on_linux
@pytest.mark.parametrize("system", ["cifs", "vfat", "exfat", "fuse.sshfs", "nfs4", "9p", ""])
def test_a_mount_that_hides_the_truth_gives_no_guess(share, system):
    file = share(system)
    file.chmod(0o600)
    assert exposure(file) == "unknown"


@on_linux
def test_a_link_or_a_missing_file_is_unknown(share):
    file = share()
    file.with_name("link").symlink_to(file)
    assert exposure(file.with_name("link")) == exposure(file.with_name("gone")) == "unknown"


def allow(sid, rights=FULL, flags=0):
    return Ace(ALLOW, flags, rights, sid)


def deny(sid, rights=FULL):
    return Ace(DENY, 0, rights, sid)


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (None, "everyone"),
        ([], "owner"),
        ([allow(ALICE), allow("S-1-5-18"), allow("S-1-5-32-544"), allow(f"{DOMAIN}-512")], "owner"),
        ([allow(ALICE), allow(FINANCE)], "group"),
        ([allow(FINANCE), allow(USERS)], "everyone"),
        ([allow("S-1-5-11", 0x8000_0000)], "everyone"),
        ([allow(WORLD, WRITE_ONLY)], "owner"),
        ([allow(WORLD, flags=INHERIT_ONLY)], "owner"),
        ([deny(WORLD), allow(USERS)], "owner"),
        ([deny(WORLD, WRITE_ONLY), allow(USERS)], "everyone"),
        ([allow(FINANCE), deny(WORLD), allow(WORLD)], "group"),
        ([deny(FINANCE), allow(FINANCE)], "owner"),
        ([deny(FINANCE), allow(WORLD)], "everyone"),
        ([deny(USERS), allow(WORLD)], "unknown"),
        ([Ace(9, 0, FULL, Doubt.CONDITION)], "unknown"),
    ],
)
def test_a_windows_acl_is_weighed_in_order(entries, expected):
    assert Descriptor(ALICE, entries).audience().exposure == expected


def descriptor(owner, entries):
    def sid(text):
        authority, *parts = map(int, text.split("-")[2:])
        head = bytes([1, len(parts)]) + authority.to_bytes(6)
        return head + struct.pack(f"<{len(parts)}I", *parts)

    body = b"".join(
        struct.pack("<BBHI", each.type, each.flags, 8 + len(sid(each.sid)), each.rights)
        + sid(each.sid)
        for each in entries
    )
    acl = struct.pack("<BxHH2x", 2, 8 + len(body), len(entries)) + body
    return struct.pack("<BxH4I", 1, 0x8004, 20 + len(acl), 0, 0, 20) + acl + sid(owner)


def test_a_security_descriptor_gives_its_owner_and_entries():
    entries = [deny(FINANCE, WRITE_ONLY), allow(WORLD, flags=0x13)]
    assert parse(descriptor(ALICE, entries)) == (ALICE, entries)


def test_on_windows_the_owner_is_the_descriptors(drive, settings, sql, monkeypatch):
    monkeypatch.setattr("scanner.sources.local.permissions.sys", SimpleNamespace(platform="win32"))
    (drive / "a.txt").touch()
    for owner in (ALICE, FINANCE):
        monkeypatch.setattr(windows_acls, "_descriptor", lambda _, sid=owner: descriptor(sid, []))
        scan(drive, settings)
        assert sql("SELECT owner FROM documents") == [(owner,)]


@on_linux
def test_an_smb_share_is_judged_by_its_windows_acls(share, monkeypatch):
    file, acls = share("cifs"), {}
    monkeypatch.setattr(
        windows_acls, "_descriptor", lambda path: descriptor(ALICE, [allow(acls.get(path, USERS))])
    )
    assert (exposure(file), windows_acls.descriptor(str(file)).owner) == ("everyone", ALICE)
    acls[str(file.parent)] = FINANCE
    assert exposure(file) == "unknown"
    acls[str(file)] = FINANCE
    assert exposure(file) == "group"
    monkeypatch.setattr(windows_acls, "_descriptor", lambda _: b"\1\0cut short")
    assert exposure(file) == "unknown"
