"""Who can read the files on a real Samba, checked by trying as each user."""

import random

import pytest
import smbclient
from smbprotocol.exceptions import AccessDenied, SMBOSError

from scanner import Index, Settings
from scanner.sources.smb import rights
from tests.scanner.drives import changed, forking, write
from tests.scanner.samples import HIGH
from tests.scanner.sources.samba import (
    ALLOW,
    DENY,
    DOMAIN,
    FULL,
    IDS,
    NAME,
    PASSWORD,
    READ,
    SIDS,
    USERS,
    running_samba,
)

SHARE_ACLS = {
    "open": [("everyone", "ALLOWED")],
    "payroll": [("admin", "ALLOWED"), ("payroll", "ALLOWED")],
    "no-it": [("it", "DENIED"), ("everyone", "ALLOWED")],
}
# Owner Rights, Creator Owner, Authenticated Users, Interactive, Users, Domain Users, a deleted
# account, and Samba's other id for anna.
OTHER_SIDS = ["S-1-3-4", "S-1-3-0", "S-1-5-11", "S-1-5-4", "S-1-5-32-545", f"{DOMAIN}-513"]
OTHER_SIDS += [f"{DOMAIN}-9999", f"S-1-22-1-{IDS['anna']}"]
GENERIC_READ, GENERIC_ALL, WRITE, READ_DATA = 0x8000_0000, 0x1000_0000, 0x10_0116, 1
MASKS = [FULL, READ, READ, READ_DATA, WRITE, GENERIC_READ, GENERIC_ALL]
FLAGS = [0, 0, 0, 0x03, 0x10, 0x0B]  # also inheritable, inherited, and only for what is below


@pytest.fixture(scope="module")
def server():
    shares = dict.fromkeys([*SHARE_ACLS, "office"], "") | {"unix": "vfs objects ="}
    with running_samba(shares) as server:
        for share, entries in SHARE_ACLS.items():
            acl = ",".join(f"{SIDS[name]}:{effect}/0/FULL" for name, effect in entries)
            server.run("sharesec", share, "--replace", acl)
        write(server.disk, {"office/pay.txt": HIGH, "office/phones.txt": HIGH})
        server.set_acl("office/pay.txt", [(ALLOW, "payroll", READ)], owner="anna")
        server.set_acl("office/phones.txt", [(ALLOW, "staff", READ)], owner="clara")
        yield server


@pytest.fixture
def index(settings, monkeypatch):
    monkeypatch.setenv("DRIVESIFT_SMB_USER", "admin")
    monkeypatch.setenv("DRIVESIFT_SMB_PASSWORD", PASSWORD)
    return Index(settings)


def can_read(server, path, user):
    options = {"mode": "rb", "buffering": 0, "desired_access": READ_DATA, "share_access": "rwd"}
    try:
        with server.call(smbclient.open_file, path, user=user, **options) as file:
            return file.read(5) == b"Helen"
    except (AccessDenied, SMBOSError):
        return False


def rows(index, query):
    return [tuple(row.values()) for row in index.query(query)]


def test_for_random_acls_the_answers_are_the_servers(server, index):
    chance = random.Random(18)

    def set_random_acl(path, flags=FLAGS):
        names = chance.choices([*SIDS, *SIDS, *OTHER_SIDS], k=chance.randrange(7))
        effects = chance.choices([ALLOW, DENY], [2, 1], k=len(names))
        entries = [
            (effect, name, chance.choice(MASKS), chance.choice(flags))
            for effect, name in zip(effects, names, strict=True)
        ]
        server.set_acl(path, entries, owner=chance.choice(USERS))

    paths = [f"{chance.choice([*SHARE_ACLS])}/{number}.txt" for number in range(200)]
    write(server.disk, dict.fromkeys(paths, HIGH))
    for path in paths:
        set_random_acl(path)
    in_folders = [f"open/{number}/heir.txt" for number in range(15)]
    for path in in_folders:  # which inherit their ACLs, and which this Samba lets anyone reach
        (server.disk / path).parent.mkdir()
        set_random_acl(path.rpartition("/")[0], [0, 0x01, 0x03, 0x09])
        server.write(path, HIGH)
    roots = list(map(server.url, SHARE_ACLS))
    really = {
        user: {server.url(path) for path in paths + in_folders if can_read(server, path, user)}
        for user in USERS
    }
    assert len({len(each) for each in really.values()}) > 4

    index.scan(roots)
    behind_folders = set(map(server.url, in_folders))
    unknown = set()
    for user, readable in really.items():
        scope = index.user_scope(user)
        certain = {file.path for file in scope.flagged if file.certain}
        assert readable - behind_folders <= certain <= readable
        assert readable == {file.path for file in scope.flagged} - (behind_folders - readable)
        assert {file.path for file in scope.flagged} - certain <= behind_folders
        unknown |= scope.unknown.keys()
    assert unknown == {"whether a folder above keeps people out"}

    access = Settings(access={"samba_checks_folders": False}).access
    assert Index(changed(index.settings, access=access)).scan(roots).read == 0
    for user, readable in really.items():
        scope = index.user_scope(f"{NAME}\\{user}")
        assert ({file.path for file in scope.flagged}, scope.unknown_files) == (readable, 0)
    listed = {(f"{NAME}\\{user}", path, 1) for user in USERS[1:] for path in really[user]}
    assert set(rows(index, "SELECT account, path, certain FROM readers")) == listed
    for path, number in rows(index, "SELECT path, readers FROM documents"):
        assert number == sum(path in really[user] for user in USERS[1:])


def test_nested_groups_are_named_and_looked_up_at_each_scan(server, index):
    query = "SELECT owner, exposure, principal, members FROM flagged JOIN access USING (path)"
    index.scan(server.url("office"))
    assert rows(index, f"{query} ORDER BY path") == [
        ("FILES\\anna", "group", "FILES\\payroll", 3),
        ("FILES\\clara", "group", "FILES\\staff", 5),
    ]
    server.run("net", "groupmap", "addmem", SIDS["payroll"], SIDS["it"])
    server.run("pdbedit", "--user", "boris", "--account-control", "[D]")
    server.kill()  # or it would keep its list of users for ten seconds
    server.start()
    try:
        assert index.scan(server.url("office")).read == 0
    finally:
        server.run("net", "groupmap", "delmem", SIDS["payroll"], SIDS["it"])
        server.run("pdbedit", "--user", "boris", "--account-control", "[]")
    readers = rows(index, "SELECT account FROM readers WHERE path LIKE '%pay.txt' ORDER BY 1")
    assert readers == [("FILES\\anna",), ("FILES\\clara",), ("FILES\\david",)]
    disabled = index.user_scope("boris")  # as after a theft
    assert (disabled.accounts[0].kind, disabled.files) == ("disabled", 2)


@forking
def test_a_share_whose_acl_is_withheld_is_neither_open_nor_closed(server, index, monkeypatch):
    monkeypatch.setattr(rights, "share_descriptor", lambda *_: b"")
    index.scan(server.url("office"))
    query = (
        "SELECT exposure, flagged.readers, members, unknown FROM flagged JOIN access USING (path)"
    )
    assert rows(index, f"{query} ORDER BY path") == [
        ("unknown", None, 3, "the share's permissions"),
        ("unknown", None, 5, "the share's permissions"),
    ]
    scope = index.user_scope("clara")  # whom the ACL of pay.txt keeps out in any case
    assert (scope.files, scope.unknown) == (0, {"the share's permissions": 1})


def test_a_server_that_will_not_list_its_accounts_leaves_groups_unknown(server, index, monkeypatch):
    monkeypatch.setattr("impacket.dcerpc.v5.samr.MSRPC_UUID_SAMR", bytes(20))  # which is refused
    index.scan(server.url("office/pay.txt"))
    assert rows(index, "SELECT principal, members, readers, unknown FROM access") == [
        ("FILES\\payroll", None, None, "the full list of users\nthe members of FILES\\payroll")
    ]


def test_a_folder_with_a_unix_mode_keeps_people_out(server, index):
    write(server.disk, {"unix/closed/a.txt": HIGH, "unix/b.txt": HIGH})
    for path, mode in {"": 0o755, "closed": 0o700, "closed/a.txt": 0o644, "b.txt": 0o644}.items():
        (server.disk / "unix" / path).chmod(mode)
    index.scan(server.url("unix"))
    assert rows(index, "SELECT exposure FROM documents ORDER BY path") == [
        ("everyone",),
        ("owner",),
    ]
    scope = index.user_scope("anna")
    assert [(file.path, file.certain) for file in scope.flagged] == [
        (server.url("unix/b.txt"), True)
    ]
