import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from scanner import Index, scan
from tests.scanner.drives import overwrite_unnoticeably, write
from tests.scanner.samples import CARD, HIGH, LOW, MEDIUM, NONE
from tests.scanner.watch.daemons import on_linux, until


@on_linux
def test_a_day_on_a_share(start, drive, settings, levels, sql):
    write(drive, {"hr/old.txt": HIGH, "hr/test.txt": NONE + HIGH, "memo.txt": NONE.ljust(200)})
    daemon = start("--exclude", "*.bak").caught_up()
    Index(settings).dismiss(drive / "hr/test.txt")

    # Office saves to a new file, moves the old one aside, and renames the new one.
    with daemon.paused():
        write(drive, {"~$memo.txt": LOW, "~WRD0001.tmp": MEDIUM.ljust(200), "a.bak": HIGH})
        (drive / "memo.txt").rename(drive / "~WRL0002.tmp")
        (drive / "~WRD0001.tmp").rename(drive / "memo.txt")
        (drive / "~WRL0002.tmp").unlink()
        (drive / "hr").rename(drive / "staff").rename(drive / "people")
    until(levels, {"memo.txt": "medium", "old.txt": "high", "test.txt": "none"})

    overwrite_unnoticeably(drive / "memo.txt", HIGH)
    (drive / "people/old.txt").unlink()
    until(levels, {"memo.txt": "high", "test.txt": "none"})

    until(daemon.events, [("summary", ""), ("flagged", "memo.txt"), ("rose", "memo.txt")])
    assert daemon.alerts()[0]["levels"] == {"none": 1, "low": 0, "medium": 0, "high": 2}
    assert not any(secret in json.dumps(daemon.alerts()) for secret in (CARD, "Helen", "Marsh"))
    history = sql("SELECT path, event, level_before, level FROM history WHERE event != 'appeared'")
    assert sorted((os.path.relpath(path, drive), *rest) for path, *rest in history) == [
        ("hr/test.txt", "changed", "high", "none"),
        ("memo.txt", "changed", "medium", "high"),
        ("memo.txt", "changed", "none", "medium"),
        ("people/old.txt", "moved", "high", "high"),
        ("people/old.txt", "went", "high", None),
        ("people/test.txt", "moved", "none", "none"),
    ]


@on_linux
def test_operation(start, drive, settings, drivesift, ask, levels, tmp_path):
    write(drive, {"hr/a.txt": HIGH})
    daemon = start(root=tmp_path, more="exclude = ['*.log', '*.toml']", is_hasty=False).caught_up()
    process = psutil.Process(daemon.process.pid)
    workers = process.children()
    assert workers
    assert {(each.nice() >= 10, each.ionice().value) for each in [process, *workers]} == {(True, 7)}

    second = drivesift("watch", tmp_path)
    for status, said in (ask("scan", drive / "hr"), (second.returncode, second.stderr)):
        assert (status, f"a watch of {tmp_path} into" in said) == (2, True)
    assert "a.txt" in ask("find", CARD)[1]
    assert ask("query", "SELECT level FROM flagged")[1].split()[-1] == "high"
    assert ask("report", "--out", tmp_path / "report.csv")[0] == 0
    (tmp_path / "report.csv").unlink()
    # The index, the key and the alerts lie in the watched folder, and keep nobody busy.
    until(lambda: json.loads(ask("status", "--json")[1])["backlog"], 0)
    until(levels, {"a.txt": "high"})
    status, said = ask("status")
    assert (status, said.split("\n")[0]) == (0, f"{tmp_path}: running")

    daemon.stop()
    assert not any(worker.is_running() for worker in workers)
    assert ask("status")[0] == 3
    assert not list(settings.db.parent.glob("*lock*"))
    assert scan(drive, settings).read == 0


@on_linux
def test_a_move_between_two_roots_is_a_move(start, drive, sql, tmp_path):
    write(tmp_path, {"drive/hr/a.txt": HIGH, "drive/b.txt": HIGH, "other/c.txt": NONE})
    daemon = start(tmp_path / "other")
    until(daemon.events, [("summary", "")] * 2)
    for name in ("hr", "b.txt"):
        (drive / name).rename(tmp_path / "other" / name)
    until(lambda: sql("SELECT path FROM flagged WHERE path LIKE ?", f"{drive}/%"), [])
    assert sql("SELECT event FROM history WHERE event != 'appeared'") == [("moved",)] * 2


@on_linux
def test_a_write_ahead_log_is_followed(start, drive, levels):
    with closing(sqlite3.connect(drive / "crm.db", isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (note)")
        start().caught_up()
        database.execute("INSERT INTO notes VALUES (?)", [HIGH])
        os.utime(drive / "crm.db-wal")  # shortens the wait for a file that stays open
        until(lambda: levels()["crm.db"], "high")


@on_linux
def test_permissions_are_followed_on_a_file_and_above_it(start, sql):
    with TemporaryDirectory(dir="/tmp") as name:  # pytest's own folders are closed to others
        above, root = Path(name), Path(name, "drive")
        write(root, {"hr/a.txt": HIGH})
        for path in (above, root, root / "hr", root / "hr/a.txt"):
            path.chmod(0o755)
        start(root=root).caught_up()
        for path, mode, exposure in [
            (root / "hr/a.txt", 0o640, "group"),
            (root / "hr", 0o700, "owner"),
            (root / "hr", 0o755, "group"),
            (above, 0o700, "owner"),
        ]:
            path.chmod(mode)
            until(lambda: sql("SELECT exposure FROM flagged"), [(exposure,)])


@on_linux
@pytest.mark.parametrize("options", [(), ("--poll", "0.2")], ids=["events", "polling"])
def test_opening_a_file_or_any_folder_above_it_alerts(start, sql, options):
    with TemporaryDirectory(dir="/tmp") as name:
        steps = [Path(name, step) for step in ("", "drive", "drive/hr", "drive/hr/a.txt")]
        write(steps[1], {"hr/a.txt": HIGH})
        for path in steps:
            path.chmod(0o755)
        daemon = start(*options, root=steps[1]).caught_up()
        for number, path in enumerate(steps, 1):
            path.chmod(0o700)
            until(lambda: sql("SELECT exposure FROM flagged"), [("owner",)])
            path.chmod(0o755)
            until(daemon.events, [("summary", "")] + [("widened", "a.txt")] * number)


@on_linux
def test_events_that_overflow_the_queue_are_made_up_for(start, drive, levels):
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if room > 100_000:
        pytest.skip("the queue is too long to fill quickly")
    write(drive, {"a.txt": NONE, "b.txt": NONE})
    daemon = start().caught_up()
    with daemon.paused():
        for number in range(room + 1):
            os.utime(drive / ("a.txt", "b.txt")[number % 2])
        write(drive, {"new/unheard.txt": HIGH})
    until(lambda: levels().get("unheard.txt"), "high")
    assert daemon.said("events came too fast")


def test_a_vanishing_root_deletes_nothing_and_is_resumed(start, drive, sql, levels, ask):
    write(drive, {"a.txt": HIGH, "hr/b.txt": LOW})
    daemon, away = start().caught_up(), drive.parent / "away"
    rows = "SELECT DISTINCT stale, reason FROM documents"
    drive.rename(away)
    until(lambda: sql(rows), [(1, "outage: it is missing")])
    drive.mkdir()
    until(lambda: sql(rows), [(1, "outage: it is suddenly empty")])
    until(lambda: ask("status")[0], 1)
    assert daemon.said(f"outage of {drive}")

    away.rename(drive)
    until(lambda: sql(rows), [(0, None)])
    write(drive, {"hr/c.txt": MEDIUM})
    until(daemon.events, [("summary", ""), ("flagged", "c.txt")])
    assert sql("SELECT DISTINCT event FROM history") == [("appeared",)]

    if os.uname().sysname == "Linux":  # heard to be emptied, which is no outage
        shutil.rmtree(drive / "hr")
        (drive / "a.txt").unlink()
        until(levels, {})
