"""Entries as Active Directory gives them, and what stops a scan that is to use it."""

import struct

import pytest

from scanner import Settings, UsageError, scan
from scanner.sources.access.directory import Account, AccountKind, Directory
from scanner.sources.access.ldap import accounts_of, add_domain
from scanner.sources.access.readers import Evaluator
from scanner.sources.access.rights import Rights
from tests.scanner.drives import changed
from tests.scanner.sources.samba import free_port

CORP, FORMER, SERVER = "S-1-5-21-7-8-9", "S-1-5-21-4-5-6", "S-1-5-21-1-2-3"
SECURITY, MAILING = -2_147_483_646, 2


def packed(sid):
    numbers = list(map(int, sid.split("-")[3:]))
    return struct.pack(f"<BB5xB{len(numbers)}I", 1, len(numbers), 5, *numbers)


def entry(name, rid, **attributes):
    texts = {key: [it.encode() for it in str(value).split()] for key, value in attributes.items()}
    return name, {"objectSid": [packed(f"{CORP}-{rid}")], "sAMAccountName": [name.encode()]} | texts


ENTRIES = dict(
    [
        entry("anna", 1101, userAccountControl=512, primaryGroupID=513),
        entry("boris", 1102, userAccountControl=512, primaryGroupID=1201),
        entry("left", 1103, userAccountControl=514, primaryGroupID=513),
        entry("pc$", 1104, userAccountControl=4096, primaryGroupID=515),
        entry("users", 513, groupType=SECURITY),
        entry("hr", 1201, groupType=SECURITY, member="anna left pc$ payroll contact"),
        entry("payroll", 1202, groupType=SECURITY, member="hr"),
        entry("news", 1203, groupType=MAILING, member="anna"),
        entry("partners", 1204, groupType=SECURITY, member="anna CN=x,DC=elsewhere"),
    ],
    contact={},
)
ENTRIES["hr"]["sIDHistory"] = [packed(f"{FORMER}-77")]


@pytest.mark.parametrize(
    ("sid", "readers"),
    [
        (f"{CORP}-513", 1),  # by its primary group
        (f"{CORP}-1202", 2),  # though the two groups hold each other
        (f"{FORMER}-77", 2),
        (f"{CORP}-1203", 0),
        (f"{CORP}-1204", None),
        (f"{CORP}-1999", 0),  # deleted
        ("S-1-5-32-545", 2),  # the file server's, with a user of its own and a domain's group
        ("*", 3),
    ],
)
def test_a_domain_completes_what_a_member_server_tells(sid, readers):
    told = {
        f"{SERVER}-1000": Account("FILES\\backup", AccountKind.USER),
        "S-1-5-32-545": Account("Users", AccountKind.GROUP, [f"{SERVER}-1000", f"{CORP}-513"]),
        f"{CORP}-1999": Account(f"{CORP}-1999", AccountKind.UNKNOWN),
    }
    directory = Directory(told, unlisted={CORP})
    add_domain(directory, accounts_of("CORP", ENTRIES))
    assert Evaluator(directory).readers(Rights.parse(f"files|+*|+{sid}"))[0].readers == readers


def test_a_server_outside_the_domain_gains_no_users():
    directory = Directory({f"{SERVER}-1000": Account("FILES\\backup", AccountKind.USER)})
    add_domain(directory, accounts_of("CORP", ENTRIES))
    assert list(directory.accounts) == [f"{SERVER}-1000"]


def test_a_directory_that_cannot_be_used_stops_a_scan_at_once(drive, settings, monkeypatch):
    url = f"ldaps://127.0.0.1:{free_port()}"
    settings = changed(settings, access=Settings(access={"ldap": url}).access)
    with pytest.raises(UsageError, match=f"no user and password for {url}"):
        scan(drive, changed(settings, credentials=drive / "none.toml"))
    monkeypatch.setenv("DRIVESIFT_LDAPS_USER", "anna@corp.example")
    monkeypatch.setenv("DRIVESIFT_LDAPS_PASSWORD", "invented")
    with pytest.raises(UsageError, match=f"cannot log on to {url}"):
        scan(drive, settings)
