"""Who can read real files, among invented users and groups."""

import csv
import json
import os
import random
import shutil
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pytest

from scanner import Index, UsageError
from tests.scanner.drives import changed, forking, write
from tests.scanner.samples import HIGH, NONE

pwd, grp = pytest.importorskip("pwd"), pytest.importorskip("grp")
pytestmark = forking

USERS = {f"user{number:02}": 51_000 + number for number in range(40)}
GROUPS = {"staff": 52_000, "hr": 52_001, "it": 52_002, "temps": 52_003}
IDS = USERS | GROUPS
OWNER, NAMED_USER, OWNING_GROUP, NAMED_GROUP, MASK, OTHERS = 1, 2, 4, 8, 16, 32
IS_ROOT = os.geteuid() == 0
SUDO = [] if IS_ROOT else ["sudo", "--non-interactive"]


class NameService:
    """Everyone's primary group is staff. The user who runs the tests passes for a deleted one."""

    def __init__(self, monkeypatch):
        self.members = {"staff": [], "hr": [*USERS][:4], "it": [*USERS][3:6], "temps": ["user02"]}
        self.lists_all = True
        for module, list_all, table, finders in [
            (pwd, "getpwall", self.users, {"getpwnam": 0, "getpwuid": 2}),
            (grp, "getgrall", self.groups, {"getgrgid": 2}),
        ]:
            monkeypatch.setattr(module, list_all, lambda it=table: it() if self.lists_all else [])
            for name, field in finders.items():
                monkeypatch.setattr(module, name, self._finder(table, field))

    def users(self):
        ids = {"root": 0} | USERS
        return [
            pwd.struct_passwd((*(at, "x", id_, IDS["staff"]), *"   ")) for at, id_ in ids.items()
        ]

    def groups(self):
        return [grp.struct_group((at, "x", IDS[at], names)) for at, names in self.members.items()]

    def _finder(self, table, field):
        return lambda key: {row[field]: row for row in table()}[key]


@pytest.fixture
def accounts(monkeypatch):
    return NameService(monkeypatch)


@pytest.fixture
def index(settings, accounts):
    return Index(settings)


def set_acl(path, named, owner=7, group=0, mask=7, others=0):
    entries = [(OWNER, owner, 0), (OWNING_GROUP, group, 0), (MASK, mask, 0), (OTHERS, others, 0)]
    entries += [
        (NAMED_USER if at in USERS else NAMED_GROUP, it, IDS[at]) for at, it in named.items()
    ]
    entries.sort(key=lambda entry: (entry[0], entry[2]))
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *each) for each in entries)
    os.setxattr(path, "system.posix_acl_access", acl)


@pytest.fixture
def office(open_drive):
    write(open_drive, {"hr/pay.txt": HIGH, "all/pay.txt": HIGH + NONE, "menu.txt": NONE})
    set_acl(open_drive / "hr", {"hr": 5})
    set_acl(open_drive / "all/pay.txt", {"staff": 4})
    return open_drive


def short(rows):
    return sorted(("/".join(Path(path).parts[3:]), *rest) for path, *rest in rows)


def test_the_answers_are_the_kernels(open_drive, index, accounts, sql):
    if SUDO and (not shutil.which("sudo") or subprocess.run([*SUDO, "true"]).returncode):
        pytest.skip("only root can try as other users")
    chance, tried = random.Random(7), [*USERS][:7]
    write(open_drive, {f"{n % 5}/{n % 3}/{n}.txt": HIGH for n in range(120)})
    for path in sorted(open_drive.rglob("*")):
        modes = [5, 5, 5, 1, 4, 0] if path.is_dir() else [4, 6, 2, 0]
        owner, group, mask, others = chance.choices(modes, k=4)
        named = {at: chance.choice(modes) for at in chance.sample([*tried, *GROUPS], 3)}
        if IS_ROOT:
            os.chown(path, IDS[chance.choice(tried)], chance.choice([*GROUPS.values()]))
        if chance.random() < 0.7:
            set_acl(path, named, owner if IS_ROOT else 7, group, mask, others)
        else:
            path.chmod((owner if IS_ROOT else 7) << 6 | group << 3 | others)
    index.scan(open_drive)
    paths, counts = list(map(str, open_drive.rglob("*.txt"))), set()
    for user in tried:
        groups = [IDS["staff"], *(IDS[at] for at, of in accounts.members.items() if user in of)]
        login = (
            f"--reuid={IDS[user]} --regid={groups[0]} --groups={str(groups)[1:-1].replace(' ', '')}"
        )
        line = [*SUDO, "setpriv", *login.split(), "grep", "-ls", "Helen", *paths]
        really = set(subprocess.run(line, capture_output=True, text=True).stdout.split())
        scope = index.user_scope(user)
        assert {file.path for file in scope.flagged} == really
        assert (scope.files, scope.unknown_files) == (len(really), 0)
        in_view = sql(f"SELECT path FROM readers WHERE account = '{user}' AND certain")
        assert {path for (path,) in in_view} == really
        counts.add(len(really))
    assert len(counts) > 3


@pytest.mark.index_in("sqlite", "postgres")
def test_a_group_of_all_staff_does_not_look_like_one_of_four(office, index, sql, tmp_path):
    index.scan(office)
    assert short(sql("SELECT path, exposure, readers FROM documents")) == [
        ("all/pay.txt", "group", 40),
        ("hr/pay.txt", "group", 4),
        ("menu.txt", "everyone", 40),
    ]
    groups = "SELECT path, principal, members, readers, unknown FROM access WHERE kind = 'group'"
    assert short(sql(groups)) == [
        ("all/pay.txt", "staff", 40, 40, None),
        ("hr/pay.txt", "hr", 4, 4, None),  # the folder's, since the file's own mode is open
    ]
    (office / "all").rename(office / "zall")  # so that only its risk can put it first
    index.scan(office)
    index.write_report(tmp_path / "report.csv")
    rows = csv.DictReader((tmp_path / "report.csv").read_text("utf-8-sig").splitlines())
    assert [(row["readers"], row["open_to"].split(";")[0], row["action"]) for row in rows] == [
        ("40", "staff (40)", "Restrict access"),
        ("4", "hr (4)", "Review"),
    ]


@pytest.mark.index_in("sqlite", "postgres")
def test_a_change_of_membership_shows_with_no_file_read(office, index, accounts, sql):
    index.scan(office)
    lists = sql("SELECT count(DISTINCT list_id) FROM _readers")
    accounts.members["hr"] = ["user00", "user39"]
    assert index.scan(office).read == 0
    readers = sql("SELECT account FROM readers WHERE path LIKE '%hr/pay.txt' ORDER BY 1")
    assert readers == [("user00",), ("user39",)]
    assert [index.user_scope(name).files for name in ("user01", "user39")] == [2, 3]
    assert sql("SELECT count(DISTINCT list_id) FROM _readers") == lists
    set_acl(office / "hr", {"hr": 5, "user39": 0})
    assert index.scan(office).read == 0
    assert short(sql("SELECT path, members, readers FROM access WHERE principal = 'hr'")) == [
        ("hr/pay.txt", 2, 1)
    ]
    assert sql("SELECT count(*) FROM _rights") == [(3,)]


@pytest.mark.index_in("sqlite", "postgres")
def test_what_cannot_be_learnt_is_named_and_not_guessed(office, index, accounts, sql, ask):
    del accounts.members["staff"]
    write(office, {"secret.txt": HIGH})
    (office / "link").symlink_to("secret.txt")
    set_acl(office / "secret.txt", {"it": 4})
    index.scan(office)
    assert short(sql("SELECT path, readers FROM flagged")) == [
        ("all/pay.txt", None),
        ("hr/pay.txt", 4),
        ("secret.txt", 3),
    ]
    status, text = ask("scope", "--user", "USER05")
    assert status == 0
    assert "it surely could read 2 files: 1 high, 1 none." in text
    assert f"the members of {IDS['staff']} (1 file)" in text
    found = json.loads(ask("scope", "--user", "user39", "--json", office / "all")[1])
    assert [found[key] for key in ("files", "people", "unknown_files", "people_at_most")] == [
        *(0, 0, 1, 1)
    ]
    assert [file["certain"] for file in found["flagged"]] == [False]


def test_users_whom_the_name_service_does_not_list_leave_the_count_unknown(office, index, accounts):
    accounts.lists_all = False
    index.scan(office)
    rows = index.query("SELECT readers, unknown FROM access WHERE principal = 'hr'")
    assert rows == [{"readers": None, "unknown": "the full list of users"}]
    assert index.user_scope("user01", office / "hr").files == 1
    with pytest.raises(UsageError, match=r"no user named user39.*not all users of"):
        index.user_scope("user39")


def test_a_name_that_is_no_users_is_an_error(office, index):
    index.scan(office)
    with pytest.raises(UsageError, match="no user named usr07; did you mean user07"):
        index.user_scope("usr07")
    with pytest.raises(UsageError, match=r"no user named hr$"):
        index.user_scope("hr")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's permissions")
def test_a_watcher_names_the_readers_of_a_new_file(office, index, tmp_path):
    index.scan(office)
    stop, deadline = Event(), time.monotonic() + 60
    quiet = changed(index.settings.alerts, file=tmp_path / "alerts")
    with ThreadPoolExecutor() as pool:
        pool.submit(Index(changed(index.settings, alerts=quiet)).watch, office, stop.is_set)
        write(office, {"it.txt": HIGH})
        set_acl(office / "it.txt", {"it": 4})
        query = "SELECT 1 FROM flagged WHERE readers = 3"
        while not (found := index.query(query)) and time.monotonic() < deadline:
            time.sleep(0.1)
        stop.set()
    assert found
