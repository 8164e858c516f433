import random
import shutil
import sqlite3
from contextlib import closing
from functools import partial

import psutil
import pytest

from scanner import scan
from tests.scanner.drives import changed, write
from tests.scanner.samples import HIGH, LOW, MEDIUM, NONE
from tests.scanner.sources.samba import through_smb
from tests.scanner.watch.daemons import on_linux, until

KILLS, CHANGES = 2, 50
ACTIONS = ["create", "create folder", "edit", "rename"] * 3
ACTIONS += ["replace", "delete", "move folder", "move folder", "delete folder"]
CONTENTS = [
    """SELECT path, status, reason, level, score, people, reasons, stale, size, modified, owner,
              exposure FROM documents ORDER BY path""",
    "SELECT * FROM findings ORDER BY path, label, fingerprint",
]


def change_something(drive, chance):
    paths = sorted(drive.glob("*/**/*"))
    files, folders = [p for p in paths if p.is_file()], [p for p in paths if p.is_dir()]
    new = chance.choice([drive / "top", *folders]) / f"n{chance.randrange(10**9)}"
    text = chance.choice([NONE, LOW, MEDIUM, HIGH]) + " " * chance.randrange(3)
    file, folder = chance.choice(files or [None]), chance.choice(folders or [None])
    match chance.choice(ACTIONS):
        case "edit" if file:
            file.write_text(text)
        case "rename" if file:
            file.rename(new.with_suffix(".txt"))
        case "replace" if file:
            file.replace(chance.choice(files))
        case "delete" if file:
            file.unlink()
        case "move folder" if folder and folder not in new.parents:
            folder.rename(new)
        case "delete folder" if folder:
            shutil.rmtree(folders[-1])
        case "create folder":
            write(new, {"a.txt": text})
        case _:
            new.with_suffix(".txt").write_text(text)


def contents(db):
    with closing(sqlite3.connect(db)) as connection:
        return [connection.execute(query).fetchall() for query in CONTENTS]


def replayed(sql):
    """The levels by the history alone, whose rises are then all the alerts that are due."""
    levels = {}
    query = "SELECT path, event, level_before, level, moved_from FROM history ORDER BY time"
    for path, event, before, level, origin in sql(query):
        assert levels.pop(origin or path, None) == before
        if event != "went":
            levels[path] = level
    return levels


@pytest.mark.parametrize("way", ["events", "polling", "smb"])
def test_after_random_changes_and_kills_the_index_is_true_and_no_alert_is_missing(
    start, drive, settings, sql, tmp_path, way, request
):
    root, mode = drive, ["--poll", "0.2"] if way == "polling" else []
    if way == "smb":
        share = request.getfixturevalue("smb_share")
        root, drive = share.root, through_smb(share)
    chance = random.Random(len(mode))
    write(drive, {"top/a.txt": NONE, "stays.txt": NONE})
    daemon = start(*mode, root=root).caught_up()
    for kill in range(KILLS + 1):
        for number in range(CHANGES):
            change_something(drive, chance)
            if number == CHANGES // 2:
                write(drive, {f"{kill}.txt": HIGH})
        until(
            partial(sql, "SELECT level FROM flagged WHERE path = ?", f"{root}/{kill}.txt"),
            [("high",)],
        )
        for _ in range(chance.randrange(CHANGES)):
            change_something(drive, chance)
        if kill < KILLS:
            daemon.kill()  # in the middle of its work
            daemon = start(*mode, root=root)
    fresh = changed(settings, db=tmp_path / "fresh.db")
    scan(root, fresh)
    until(lambda: contents(settings.db), contents(fresh.db))

    stored = {name for (name,) in sql("SELECT id FROM alerts")}
    until(lambda: {alert["id"] for alert in daemon.alerts()}, stored)
    sent = {alert["id"]: alert for alert in daemon.alerts()}.values()
    rises = sql("""
        SELECT path, level FROM history WHERE event IN ('appeared', 'changed')
        AND (level = 'high' OR level = 'medium' AND level_before IS NOT 'high')""")
    assert replayed(sql) == dict(sql("SELECT path, level FROM documents"))
    assert sorted((each["path"], each["level"]) for each in sent if "path" in each) == sorted(rises)
    assert [each["event"] for each in sent].count("summary") == 1


@on_linux
def test_a_full_disk_loses_nothing(start, drive, levels):
    write(drive, {"a.txt": NONE, "b.txt": NONE})
    daemon = start().caught_up()
    process = psutil.Process(daemon.process.pid)
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (4_000, limits[1]))  # no write succeeds past that
    write(drive, {"a.txt": HIGH})
    (drive / "b.txt").unlink()
    until(lambda: daemon.said("cannot write the index"))
    write(drive, {"c.txt": MEDIUM})
    assert levels() == {"a.txt": "none", "b.txt": "none"}
    process.rlimit(psutil.RLIMIT_FSIZE, limits)
    until(levels, {"a.txt": "high", "c.txt": "medium"})
    until(
        lambda: set(daemon.events()), {("summary", ""), ("flagged", "a.txt"), ("flagged", "c.txt")}
    )
