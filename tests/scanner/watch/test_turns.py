"""The watcher in this process, a turn at a time, where the order of things matters."""

import errno
import json
import os
import shutil
from contextlib import ExitStack, closing
from datetime import timedelta

import pytest

from dbs.index.history import now
from scanner import Settings
from scanner.sources.local.mounts import mount_table
from scanner.sources.local.opening import open_file
from scanner.sync.heartbeat import statuses
from scanner.sync.session import open_session
from scanner.sync.watch import Watcher
from tests.scanner.drives import forking, overwrite_unnoticeably, write
from tests.scanner.samples import HIGH, LOW, MEDIUM, NONE
from tests.scanner.watch.daemons import on_linux, until

pytestmark = [on_linux, forking]


@pytest.fixture
def poll():
    return None


@pytest.fixture
def run_until(drive, settings, tmp_path, poll, monkeypatch):
    monkeypatch.setattr("scanner.sync.watch_scheduler.RETRY_SECONDS", (0.1,))
    more = {"watch": {"settle": 0.1, "poll": poll}, "alerts": {"file": tmp_path / "out"}}
    hasty = Settings(**dict(settings) | more)
    with ExitStack() as stack:
        watchers = []

        def run_until(look, expected=True):
            if not watchers:
                session = stack.enter_context(open_session([drive], hasty, "watch"))
                watchers.append(stack.enter_context(closing(Watcher(session))))
            until(lambda: watchers[0].take_turn() and look(), expected)

        yield run_until


@pytest.fixture
def alerted(sql):
    return lambda: [json.loads(text)["event"] for (text,) in sql("SELECT message FROM alerts")]


@pytest.fixture
def mode(settings):
    return lambda: statuses(settings.db)[0].mode


def test_a_fresh_change_goes_ahead_of_the_catch_up_and_has_its_alert(
    run_until, drive, levels, alerted, scripted, settings
):
    write(drive, {"a.txt": HIGH, "b.script": "pages: 100000", "c.log": HIGH})
    run_until(levels, {"a.txt": "high"})
    write(drive, {"fresh.txt": MEDIUM})
    run_until(levels, {"a.txt": "high", "fresh.txt": "medium"})
    assert alerted() == ["flagged"]
    run_until(lambda: statuses(settings.db)[0].backlog, 2)


def test_a_first_start_under_a_wrong_clock_costs_no_later_alert(
    run_until, drive, settings, levels, alerted, scripted, monkeypatch
):
    with monkeypatch.context() as wrong, open_session([drive], settings, "watch") as session:
        wrong.setattr("time.time_ns", lambda: 2**62)
        Watcher(session).close()
    write(drive, {"a.txt": NONE, "endless.script": "pages: 100000"})
    run_until(levels, {"a.txt": "none"})
    write(drive, {"fresh.txt": MEDIUM})
    run_until(alerted, ["flagged"])


def test_ocr_follows_the_first_pass_and_comes_before_the_summary(
    run_until, drive, sql, alerted, scripted
):
    write(drive, {"a.script": f"{MEDIUM}picture: {HIGH}"})
    run_until(alerted, ["summary"])
    assert sql("SELECT level FROM history") == [("medium",), ("high",)]


def test_a_slow_copy_is_read_once_it_is_whole(run_until, drive, sql, alerted, levels, monkeypatch):
    monkeypatch.setattr("scanner.sync.debounce.OPEN_SECONDS", 1000)
    run_until(alerted, ["summary"])
    write(drive, {"0.txt": NONE})  # a worker forked later would hold the copy open
    run_until(levels, {"0.txt": "none"})
    with (drive / "copy.txt").open("wb", buffering=0) as copy:
        copy.write(LOW.encode())
        write(drive, {"1.txt": NONE})
        run_until(levels, {"0.txt": "none", "1.txt": "none"})
        copy.write(HIGH.encode())
    run_until(lambda: levels().get("copy.txt"), "high")
    assert sql("SELECT event FROM history WHERE path LIKE '%copy.txt'") == [("appeared",)]


@pytest.mark.parametrize("poll", [None, 0.1], ids=["events", "polling"])
def test_a_file_replaced_with_its_size_and_time_kept_is_read(run_until, drive, levels, tmp_path):
    write(drive, {"in place.txt": NONE.ljust(200), "by rename.txt": NONE.ljust(200)})
    run_until(lambda: list(levels().values()), ["none"] * 2)
    overwrite_unnoticeably(drive / "in place.txt", HIGH)
    overwrite_unnoticeably(shutil.copy2(drive / "by rename.txt", tmp_path / "new"), HIGH)
    (tmp_path / "new").replace(drive / "by rename.txt")
    run_until(lambda: list(levels().values()), ["high"] * 2)


@pytest.mark.parametrize("poll", [None, 0.1], ids=["events", "polling"])
def test_an_edit_does_not_hide_behind_a_move_or_new_permissions(run_until, drive, levels):
    margin = "\n" * 10_000
    write(drive, {f"{name}.txt": margin + NONE.ljust(200) + margin for name in "abc"})
    run_until(lambda: list(levels().values()), ["none"] * 3)
    (drive / "c.txt").rename(drive / "moved first.txt")
    for path in drive.iterdir():
        overwrite_unnoticeably(path, margin + HIGH.ljust(200) + margin)
    (drive / "a.txt").chmod(0o400)
    (drive / "b.txt").rename(drive / "moved after.txt")
    run_until(levels, dict.fromkeys(["a.txt", "moved after.txt", "moved first.txt"], "high"))


def test_a_file_that_never_rests_is_read_all_the_same(run_until, drive, levels, monkeypatch):
    monkeypatch.setattr("scanner.sync.debounce.LONGEST_SECONDS", 0.5)
    run_until(levels, {})
    with (drive / "a.log").open("wb", buffering=0) as log:
        run_until(lambda: log.write(HIGH.encode()) and levels(), {"a.log": "high"})


def test_a_locked_file_is_tried_again(run_until, drive, outcomes, tmp_path, monkeypatch):
    def unless_locked(path):  # as a mount of a Windows share does
        if (tmp_path / "locked").exists():
            raise OSError(errno.EBUSY, "")
        return open_file(path)

    monkeypatch.setattr("scanner.sources.local.source.open_file", unless_locked)
    write(tmp_path, {"locked": "", "drive/a.txt": HIGH})
    run_until(outcomes, [("failed", None, f"cannot be read: {os.strerror(errno.EBUSY)}")])
    (tmp_path / "locked").unlink()
    run_until(outcomes, [("scanned", "high", None)])


@pytest.mark.parametrize("shift", [timedelta(minutes=3), timedelta(days=-700)])
def test_a_watcher_that_has_long_been_silent_is_stalled(
    run_until, settings, mode, monkeypatch, shift
):
    run_until(mode, "events")
    monkeypatch.setattr("dbs.index.history.now", lambda: now() + shift)
    assert [each.state for each in statuses(settings.db)] == ["stalled"]


def test_a_network_mount_is_polled_unasked(run_until, drive, levels, mode, sql, monkeypatch):
    table = {**mount_table(), str(drive): "cifs"}
    monkeypatch.setattr("scanner.sources.local.mounts.mount_table", lambda: table)
    monkeypatch.setattr("scanner.sync.polling.SHORTEST_REST_SECONDS", 0)
    monkeypatch.setattr("scanner.sync.polling.REST_BY_CPU", 1)
    run_until(mode, f"polling, as {drive} is cifs, which does not announce others' changes")
    write(drive, {"a.txt": HIGH})
    run_until(levels, {"a.txt": "high"})
    walks = "SELECT count(*) FROM audits WHERE finished IS NOT NULL GROUP BY date(started)"
    assert set(sql(walks)) == {(1,)}


@pytest.mark.parametrize("is_there_at_start", [True, False])
def test_past_the_limit_on_watches_it_polls(
    run_until, drive, levels, mode, monkeypatch, is_there_at_start
):
    from watchdog.observers.inotify_c import InotifyFD

    def limited(self, path, *rest):
        if path.endswith(b"too many"):
            raise OSError(errno.ENOSPC, "inotify watch limit reached")
        return add_callback(self, path, *rest)

    add_callback = InotifyFD.add_callback
    monkeypatch.setattr(InotifyFD, "add_callback", limited)
    monkeypatch.setattr("scanner.sync.watch.CHECK_SECONDS", 0)
    monkeypatch.setattr("scanner.sync.polling.SHORTEST_REST_SECONDS", 0)
    monkeypatch.setattr("scanner.sync.polling.REST_BY_CPU", 1)
    if not is_there_at_start:
        run_until(mode, "events")
    write(drive, {"too many/a.txt": NONE})
    run_until(lambda: (mode().split(",")[0], levels()), ("polling", {"a.txt": "none"}))
    write(drive, {"too many/a.txt": HIGH})
    run_until(levels, {"a.txt": "high"})
