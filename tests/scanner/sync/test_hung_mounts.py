"""A mount that stops answering. FUSE then holds its callers in the kernel, past any kill."""

import json
import os
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner import scan
from scanner.sources.given_files import given_files
from scanner.sources.local.source import LocalSource
from scanner.sources.stalls import NO_ANSWER, STALLS_FOR_A_MOUNT, Stalls
from scanner.workers.supervisor import UNANSWERED
from tests.scanner.drives import OnPlanned, changed, write
from tests.scanner.mounts import mounted, with_fuse
from tests.scanner.samples import HIGH, LOW, NONE

pytestmark = with_fuse
OUTAGE = f"outage: {NO_ANSWER}"


@pytest.fixture
def mount(drive, tmp_path, monkeypatch):
    monkeypatch.setattr("scanner.processes.ENDING_SECONDS", 0.2)
    monkeypatch.setattr("scanner.workers.worker.NICENESS", 0)
    with mounted(drive / "mount", tmp_path) as mount:
        yield mount


@pytest.fixture
def hasty(settings):
    return changed(settings, stall_timeout=1)


@pytest.fixture
def rows(sql):
    query = "SELECT path, level, reason FROM documents"
    return lambda: {Path(path).name: (level, reason) for path, level, reason in sql(query)}


def test_the_command_ends_with_an_outage_and_the_healthy_files(
    drive, mount, drivesift, rows, tmp_path
):
    with (tmp_path / "settings.toml").open("a") as file:
        file.write("stall_timeout = 1\n")
    write(drive, {"a/a.txt": HIGH, "z/z.txt": LOW})
    mount.hang()
    done = drivesift("scan", drive, mount.point, "--report", tmp_path / "report.csv")
    assert (done.returncode, f"{mount.point}: {NO_ANSWER}" in done.stdout) == (3, True)
    assert rows() == {"a.txt": ("high", None), "z.txt": ("low", None)}
    done = drivesift("scan", mount.point, "--report", tmp_path / "report.html")
    assert (done.returncode, (tmp_path / "report.html").exists()) == (3, True)


@pytest.mark.parametrize("root", [".", "mount", "mount/hr", "link"])
def test_the_rows_of_a_hung_mount_stay_until_it_answers(drive, mount, hasty, rows, root):
    write(mount.served, {"hr/a.txt": HIGH})
    root = drive.parent / "link" if root == "link" else drive / root
    (drive.parent / "link").symlink_to("drive/mount/hr")
    scan(root, hasty)
    mount.hang()
    summary = scan(root, hasty)
    assert (list(summary.outages.values()), summary.unlisted) == ([NO_ANSWER], {})
    assert rows() == {"a.txt": ("high", OUTAGE)}
    mount.answer()
    assert (scan(root, hasty).read, rows()) == (0, {"a.txt": ("high", None)})


@pytest.mark.parametrize(
    ("operation", "place"), [("list", "b"), ("stat", "b"), ("stat", "b/b.txt"), ("read", "b/b.txt")]
)
def test_one_hung_place_costs_no_other_on_its_mount(mount, hasty, rows, operation, place):
    write(mount.served, {"a/a.txt": NONE, "b/b.txt": NONE, "c/c.txt": NONE})
    scan(mount.point, hasty)
    write(mount.served, {"a/a.txt": HIGH, "b/b.txt": HIGH, "c/c.txt": HIGH})
    mount.hang(operation, f"/{place}")
    assert scan(mount.point, hasty).outages == {str(mount.point / place): NO_ANSWER}
    why = f"{UNANSWERED}; {OUTAGE}" if operation == "read" else OUTAGE
    assert rows() == {"a.txt": ("high", None), "b.txt": ("none", why), "c.txt": ("high", None)}
    mount.answer()
    scan(mount.point, hasty)
    assert rows()["b.txt"] == ("high", None)


@pytest.mark.parametrize("operation", ["read", "all"])
def test_a_mount_that_hangs_after_the_walk_is_not_waited_for_file_by_file(
    drive, mount, hasty, sql, operation
):
    write(mount.served, {f"hr/{number}.txt": LOW for number in range(100)})
    write(drive, {"z/z.txt": HIGH})
    summary = scan(drive, hasty, OnPlanned(lambda: mount.hang(operation)))
    assert summary.outages == {str(mount.point / "hr"): NO_ANSWER}
    counts = "SELECT status, level, count(*) FROM documents GROUP BY 1, 2 ORDER BY 1"
    assert sql(counts) == [("failed", None, 100), ("scanned", "high", 1)]
    mount.answer()
    assert scan(drive, hasty).totals.levels == {"low": 100, "high": 1}


def test_an_excluded_mount_is_not_touched(drive, mount, hasty):
    mount.hang()
    assert scan(drive, changed(hasty, exclude=["mount"])).outages == {}


def test_commands_without_an_index_name_what_does_not_answer(drive, mount, settings):
    write(drive, {"z/z.txt": LOW})
    mount.hang()
    passed = []
    with closing(LocalSource(1)) as source:
        assert [each.name for each in given_files(source, [drive], settings, passed.append)] == [
            "z/z.txt"
        ]
    assert passed == [(str(mount.point), NO_ANSWER, True)]


def test_commands_about_a_hung_path_end(drive, mount, hasty, drivesift, tmp_path):
    with (tmp_path / "settings.toml").open("a") as file:
        file.write("stall_timeout = 1\n")
    write(drive, {"z.txt": LOW})
    write(mount.served, {"a.txt": HIGH})
    scan(drive, hasty)
    mount.hang()
    hung = mount.point / "a.txt"
    lines = map(
        json.loads, drivesift("inspect", "--json", hung, drive / "z.txt").stdout.splitlines()
    )
    assert [(each["status"], each["level"]) for each in lines] == [
        ("failed", None),
        ("scanned", "low"),
    ]
    assert drivesift("scope", hung).stdout.startswith("1 file: 1 high")
    assert "1 file scored again" in drivesift("dismiss", hung).stdout
    assert NO_ANSWER in drivesift("redact", hung, "--out", tmp_path / "out").stdout


@given(st.lists(st.from_regex(r"[abc](/[abc]){0,3}", fullmatch=True), max_size=60))
def test_a_dead_mount_costs_few_waits(paths):
    stalls, waits = Stalls(300, lambda _: "/"), 0
    for path in paths:
        waits += not stalls.covers(path := f"/no such mount/{path}")
        stalls.add(path)
    assert waits <= STALLS_FOR_A_MOUNT
    assert all(stalls.covers(f"/no such mount/{path}") for path in paths)


def test_links_are_resolved_as_the_system_does(drive):
    write(drive, {"a/b/c.txt": ""})
    for name, target in {"up": "a/b/..", "whole": drive / "a/b", "loop": "loop"}.items():
        (drive / name).symlink_to(target)
    for path in ("up/b/c.txt", "whole/../b", "loop", "none/x"):
        assert LocalSource(60, may_hang=True).resolve(drive / path) == os.path.realpath(
            drive / path
        )
