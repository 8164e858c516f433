import json
import os
import sqlite3
import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dbs.index.history import now
from scanner import Index, Settings, scan
from scanner.sources.paths import real_path, stored_path
from tests.scanner.drives import OnPlanned, changed, overwrite_unnoticeably, write
from tests.scanner.samples import HIGH, LOW, MEDIUM, NONE

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files")


@pytest.mark.index_in("sqlite", "postgres")
def test_the_history_tells_a_files_life(drive, settings, sql):
    for text in (LOW, LOW + NONE, MEDIUM):
        write(drive, {"a.txt": text, "other.txt": NONE})
        scan(drive, settings)
    (drive / "a.txt").rename(drive / "b.txt")
    scan(drive, settings)
    stricter = Settings(**dict(settings) | {"levels": {"ADDRESS": "high"}})
    scan(drive, stricter)
    Index(stricter).dismiss(drive / "b.txt")
    (drive / "b.txt").unlink()
    scan(drive, stricter)
    rows = sql("SELECT path, event, level_before, level, cause FROM history ORDER BY time")
    assert [(Path(path).stem, *rest) for path, *rest in rows if "other" not in Path(path).name] == [
        ("a", "appeared", None, "low", None),
        ("a", "changed", "low", "medium", None),
        ("b", "moved", "medium", "medium", None),
        ("b", "changed", "medium", "high", "policy"),
        ("b", "changed", "high", "none", "dismissal"),
        ("b", "went", "none", None, None),
    ]
    assert sql("SELECT * FROM alerts") == []


@pytest.mark.index_in("sqlite", "postgres")
def test_history_and_audits_end_with_their_retention(drive, settings, sql, monkeypatch):
    write(drive, {"a/a.txt": LOW, "b/b.txt": LOW})
    for root in ("a", "a", "b"):
        scan(drive / root, settings)
    monkeypatch.setattr("dbs.index.history.now", lambda: now() + timedelta(days=401))
    monkeypatch.setattr("scanner.sync.retention.LEAP", timedelta.max)
    write(drive, {"b/b.txt": HIGH})
    scan(drive / "b", settings)
    assert sql("SELECT event FROM history") == [("changed",)]
    assert sql("SELECT count(*) FROM audits WHERE root = ?", str(drive / "a")) == [(1,)]


def test_an_audit_tells_its_settings_and_gaps_but_no_secret(drive, settings, sql):
    def interrupt():
        raise KeyboardInterrupt

    secrets = {
        "lists": {"staff": {"words": ["Zebedee Quill"]}},
        "patterns": {"badge": {"expression": "QX-7[0-9]+"}},
        "allow": {"words": ["Zebedee"], "patterns": ["QX-71"]},
        "alerts": {"webhook": "https://hooks.invalid/QX-7"},
        "exclude": ["*.bak"],
    }
    settings = Settings(**dict(settings) | secrets)
    write(drive, {"a.txt": LOW, "b.bak": LOW})
    with pytest.raises(KeyboardInterrupt):
        scan(drive, settings, OnPlanned(interrupt))
    scan(drive, settings)
    assert sql("SELECT root, finished > started FROM audits") == [
        (str(drive), None),
        (str(drive), 1),
    ]
    _, (shown, unread) = sql("SELECT settings, unread FROM audits")
    assert json.loads(shown)["lists"] == {"staff": {"words": 1}}
    assert not any(secret in shown for secret in ("Zebedee", "QX-7", "invalid"))
    assert json.loads(unread)["skipped"] == [{"sort": "file", "why": "excluded", "count": 1}]


@on_linux
def test_new_permissions_are_noticed_without_reading(settings, sql):
    with TemporaryDirectory(dir="/tmp") as name:  # pytest's own folders are closed to others
        drive = Path(name)
        write(drive, {"hr/a.txt": HIGH})
        for folder in (drive, drive / "hr"):
            folder.chmod(0o755)
        for path, mode, read, exposure in [
            ("hr/a.txt", 0o644, 1, "everyone"),
            ("hr/a.txt", 0o640, 0, "group"),
            ("hr", 0o700, 0, "owner"),
        ]:
            (drive / path).chmod(mode)
            summary = scan(drive, settings)
            assert (summary.read, summary.unchanged, summary.moved) == (read, 1 - read, 0)
            assert sql("SELECT level, exposure FROM documents") == [("high", exposure)]


@on_linux
def test_new_permissions_do_not_hide_a_replaced_file(drive, settings, levels):
    write(drive, {"a.txt": NONE.ljust(200)})
    scan(drive, settings)
    overwrite_unnoticeably(drive / "a.txt", HIGH)
    (drive / "a.txt").chmod(0o400)
    scan(drive, settings)
    assert levels() == {"a.txt": "high"}


def test_a_row_that_is_only_in_a_write_ahead_log_is_found(drive, settings, levels):
    with closing(sqlite3.connect(drive / "crm.db", isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (note)")
        scan(drive, changed(settings, exclude=["*-wal", "*-shm"]))
        database.execute("INSERT INTO notes VALUES (?)", [HIGH])
        scan(drive, changed(settings, exclude=["*-wal", "*-shm"]))
        assert levels() == {"crm.db": "high"}
        assert scan(drive / "crm.db", settings).read == 0


@on_linux
@given(st.lists(st.sampled_from([b"\\", b"x", b"5c", b"e9", b"\xe9", b"\xc3\xa9", b"/"])))
def test_a_stored_path_leads_back_to_its_file(parts):
    path = os.fsdecode(b"".join(parts))
    assert real_path(stored_path(path)) == path


def test_a_scan_writes_a_report_and_checks_its_path_first(drive, drivesift, settings, tmp_path):
    write(drive, {"a.txt": HIGH})
    assert drivesift("scan", drive, "--report", tmp_path / "report.doc").returncode == 2
    assert not settings.db.exists()
    assert drivesift("scan", drive, "--report", tmp_path / "report.csv").returncode == 0
    assert "a.txt" in (tmp_path / "report.csv").read_text("utf-8")
