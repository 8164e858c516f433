"""The commands on a real Samba: shares, DFS links, and servers that go away."""

import json
import shutil
import socket
import sqlite3
from contextlib import closing
from threading import Timer

from scanner import scan
from scanner.sources.protocol import OFFLINE
from scanner.sources.smb import servers
from scanner.sources.stalls import NO_ANSWER
from scanner.sync.scan import Progress
from scanner.workers import executor
from tests.extractors.samples.dbf import dbf_file
from tests.indexes import plain_sql
from tests.scanner.drives import OnPlanned, changed, forking, write
from tests.scanner.samples import CARD, HIGH, LOW, NONE
from tests.scanner.sources.samba import HOST

VERDICTS = "SELECT path, status, reason, level, score, size, modified FROM documents ORDER BY path"


class AfterFirstResult(Progress):
    def __init__(self, action):
        self._actions = [action]

    def finished(self, entry):
        if self._actions:
            self._actions.pop()()


def test_a_share_gets_the_verdicts_of_its_disk(smb_share, settings, tmp_path):
    memos = {"t.dbf": dbf_file([("NOTE", "M", 10)], [[b"1"]], version=0x83)}
    memos["t.dbt"] = bytes(512) + HIGH.encode() + b"\x1a"
    write(smb_share.disk, memos | {"empty.txt": "", "hr/žádost #1.txt": LOW})
    with closing(sqlite3.connect(smb_share.disk / "crm.db")) as database:
        database.executescript(
            f"PRAGMA journal_mode = WAL; CREATE TABLE t (a); INSERT INTO t VALUES ('{HIGH}')"
        )
        scan([smb_share.root, smb_share.disk], settings)
    found = {smb_share.root: {}, str(smb_share.disk): {}}
    for path, *verdict in plain_sql(settings.db, VERDICTS):
        root = next(filter(path.startswith, found))
        found[root][path.removeprefix(root)] = verdict
    remote, local = found.values()
    assert remote == local
    assert (remote["/t.dbf"][2], remote["/crm.db"][2]) == ("high", "high")


def test_inspect_redact_dismiss_and_filters_take_urls(smb_share, ask, tmp_path, rows):
    write(smb_share.disk, {"HR/a.txt": HIGH, "b.txt": HIGH + NONE})
    unc = smb_share.path("HR").removeprefix("smb:").replace("/", "\\")
    assert json.loads(ask("inspect", "--json", smb_share.path("hr/A.txt"))[1])["level"] == "high"
    assert ask("redact", unc, "--out", tmp_path / "out")[0] == 0
    assert "pays by card" in (copy := (tmp_path / "out/a.txt").read_text()) and CARD not in copy
    assert ask("scan", smb_share.root)[0] == 0
    assert ask("report", "--folder", unc, "--out", tmp_path / "hr.csv")[0] == 0
    assert "a.txt" in (report := (tmp_path / "hr.csv").read_text()) and "b.txt" not in report
    assert ask("dismiss", smb_share.path("hr/A.TXT"))[0] == 0
    flagged = ask("query", "SELECT path FROM flagged")[1]
    assert "b.txt" in flagged and "a.txt" not in flagged


def test_a_server_is_scanned_share_by_share(new_samba, settings, rows, sql):
    shares = {
        "HR": "",
        "it$": "",
        "archive": "vfs objects = offline",
        "board": "valid users = anna",
    }
    samba = new_samba(shares | {"print$": ""})
    write(samba.disk, {f"{name}/a.txt": HIGH for name in [*shares, "print$"]})
    assert scan(samba.url(), settings).unlisted == {samba.url("board"): "access is denied"}
    expected = dict.fromkeys(["hr/a.txt", "it$/a.txt"], ("scanned", "high"))
    assert rows() == expected | {"archive/a.txt": ("unsupported", None)}
    assert sql("SELECT reason FROM documents WHERE level IS NULL") == [(OFFLINE,)]

    shutil.rmtree(samba.disk / "it$")
    (samba.disk / "HR/a.txt").unlink()  # as when its disk is lost
    summary = scan(samba.url(), settings)
    assert (sorted(summary.outages), summary.removed) == ([samba.url("hr"), samba.url("it$")], 0)


def test_a_dfs_link_is_followed_only_to_an_allowed_host(new_samba, settings, rows):
    other = new_samba({"far": ""})
    shares = {"dfs": "msdfs root = yes", "near": "", "proxy": rf"msdfs proxy = \{HOST}\near"}
    samba = new_samba(shares, "host msdfs = yes")
    write(samba.disk, {"dfs/a.txt": NONE, "near/hr/b.txt": LOW})
    write(other.disk, {"far/c.txt": HIGH})
    links = {"Near": rf"{HOST}\near\hr", "far": r"localhost\far", "loop": rf"{HOST}\dfs"}
    for name, target in links.items():
        (samba.disk / "dfs" / name).symlink_to(f"msdfs:{target}")

    refused = "it is a DFS link to localhost, which is not in dfs_hosts"
    assert scan(samba.url("dfs"), settings).unlisted == {samba.url("dfs/far"): refused}
    assert set(rows()) == {"dfs/a.txt", "dfs/Near/b.txt"}
    allowing = changed(settings, dfs_hosts=(f"local*:{other.port}",))
    assert not scan([samba.url("dfs"), samba.url("proxy")], allowing).unlisted
    assert rows()["dfs/far/c.txt"] == ("scanned", "high")
    assert rows()["dfs/Near/b.txt"] == rows()["proxy/hr/b.txt"] == ("scanned", "low")
    other.kill()
    summary = scan(samba.url("dfs"), allowing)
    assert (list(summary.unlisted), summary.removed) == ([samba.url("dfs/far")], 0)


@forking
def test_a_server_killed_in_mid_scan_costs_no_row_and_clears_no_file(
    new_samba, settings, rows, monkeypatch
):
    samba = new_samba()
    names = [f"data/HR/{number}.txt" for number in range(100)]
    write(samba.disk, dict.fromkeys(names[:10], HIGH))
    scan(samba.url("data"), settings)
    write(samba.disk, {name: f"{HIGH}{NONE * 10}{name}" for name in names})
    monkeypatch.setattr(executor, "COLLECT_SECONDS", 0.01)
    with monkeypatch.context() as patch:
        patch.setattr(servers, "RESTART_SECONDS", 0)
        summary = scan(samba.url("data"), settings, AfterFirstResult(samba.kill))
    assert (list(summary.outages), summary.removed) == ([samba.url("data")], 0)
    assert set(rows()) == set(names)
    assert set(rows().values()) == {("scanned", "high"), ("failed", None)}
    assert {rows()[name] for name in names[:10]} == {("scanned", "high")}
    assert list(scan(samba.url("DATA/hr"), settings).outages) == [samba.url("data/HR")]

    samba.start()
    restart = Timer(0.3, samba.start)
    summary = scan(
        samba.url("data"), settings, AfterFirstResult(lambda: (samba.kill(), restart.start()))
    )
    restart.join()
    assert (summary.outages, set(rows().values())) == ({}, {("scanned", "high")})


@forking
def test_a_server_that_freezes_is_not_waited_for(new_samba, settings, rows, monkeypatch):
    samba = new_samba()
    write(samba.disk, {f"data/{number}.txt": HIGH for number in range(50)})
    for name, seconds in {"RESTART_SECONDS": 0, "DOUBT_SECONDS": 0.5, "CONNECT_SECONDS": 1}.items():
        monkeypatch.setattr(servers, name, seconds)
    summary = scan(samba.url("data"), settings, OnPlanned(samba.freeze))
    assert summary.outages == {samba.url("data"): NO_ANSWER}
    assert list(rows().values()) == [("failed", None)] * 50


def test_a_server_that_is_not_there_is_named(smb_login, ask):
    with socket.socket() as unused:
        unused.bind((HOST, 0))
        url = f"smb://{HOST}:{unused.getsockname()[1]}/data"
        assert ask("scan", url) == (2, f"drivesift: cannot scan {url}: Connection refused\n")
