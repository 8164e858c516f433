"""Kills a fix and its undo at random points, and fills the disk under them."""

import os
import random
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from scanner import Index, remediation
from scanner.remediation import fixing, local, preparing, quarantine, steps
from tests.scanner.drives import changed
from tests.scanner.remediation.shares import (
    LocalShare,
    assert_index_is_true,
    content_of,
    files_in,
    outcomes,
    snapshot,
)
from tests.scanner.samples import CARD, HIGH

SEEDS = range(int(os.getenv("FIX_SEEDS", "1")))  # set it to try more
ACTIONS = ["quarantine", "restrict", "redact"]
FILES = {
    "a.txt": f"{HIGH}a",
    "hr/Helen Marsh.txt": f"{HIGH}b",
    "hr/crm.db": f"{HIGH}c",
    "hr/crm.db-shm": "a companion",
}
WATCHED = {module.__file__ for module in (fixing, local, preparing, quarantine, steps)}
WATCHED.add(str(Path(remediation.__file__).with_name("smb.py")))
SUDO = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]


def is_killed_at(line, work):
    """Do the work in a process that gets SIGKILL after so many lines of the fixing code."""
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return bool(status)

    def trace(frame, event, _):
        nonlocal line
        if frame.f_code.co_filename not in WATCHED:
            return None
        if event == "line" and (line := line - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    try:
        sys.settrace(trace)
        work()
        os._exit(0)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        os._exit(1)


def fix_all(index, action, share):
    plan = index.plan_fix(action, share.root)
    if plan.chosen or plan.resumes:
        index.apply_fix(plan)


def assert_each_is_whole_in_one_place(share):
    contents = [content_of(path) for path in share.disk.rglob("*") if path.is_file()]
    assert [contents.count(text.encode()) for text in FILES.values()] == [1] * len(FILES)
    for name, content in files_in(share.disk).items():  # and nothing half-written is on the share
        is_copy = content.startswith(b"<PERSON-1> pays") and content[-1:] in b"abc"
        is_note = content.endswith(b"Drivesift fix 1.\r\n")
        assert is_copy or is_note or name == "filler" or content == FILES[name].encode()


def assert_fixed(index, action, share):
    [fix] = index.fixes()
    assert list(outcomes(fix).values()) == ["fixed"] * 3 and not fix.unfinished
    assert index.query("SELECT path FROM flagged WHERE exposure = 'everyone'") == []
    assert action == "restrict" or CARD not in str(files_in(share.disk))
    assert_index_is_true(index, share)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("share", "action"),
    [*(("local", action) for action in ACTIONS), ("smb_share", "quarantine")],
    indirect=["share"],
)
def test_kills_lose_nothing_and_a_rerun_finishes(share, index, scanned, action, seed):
    rng = random.Random(f"{seed} {action}")
    scanned(share, FILES)
    before = snapshot(share)

    def until_it_ends(work):
        kills, lines = 0, 300
        while is_killed_at(rng.randrange(lines // 3, lines), work):
            assert_each_is_whole_in_one_place(share)
            kills, lines = kills + 1, lines * 2
        return kills

    assert until_it_ends(partial(fix_all, index, action, share))
    assert_fixed(index, action, share)
    assert until_it_ends(partial(index.undo_fix, 1))
    assert snapshot(share) == before
    assert_index_is_true(index, share)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fix_that_was_killed_can_be_undone_in_place_of_a_rerun(local, index, scanned, seed):
    rng = random.Random(seed)
    scanned(local, FILES)
    before = snapshot(local)
    for _ in range(3):
        is_killed_at(rng.randrange(100, 2_000), partial(fix_all, index, "quarantine", local))
        for fix in index.fixes()[-1:]:
            assert not index.undo_fix(fix.number).unfinished
        assert snapshot(local) == before


@pytest.fixture
def small_disk(open_drive):
    options = f"size=1m,nr_inodes=64,mode=755,uid={os.geteuid()},gid={os.getegid()}"
    mount = [*SUDO, "mount", "-t", "tmpfs", "-o", options, "tmpfs", open_drive]
    if not shutil.which(mount[0]) or subprocess.run(mount).returncode:
        pytest.skip("needs the right to mount")
    yield open_drive
    subprocess.run([*SUDO, "umount", "--lazy", open_drive], check=True)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("action", "has_the_index"), [("redact", False), ("quarantine", True)])
def test_a_full_disk_loses_nothing_and_a_rerun_finishes(
    small_disk, index, action, has_the_index, seed
):
    rng, share, filler = (
        random.Random(seed),
        LocalShare(small_disk / "share"),
        small_disk / "filler",
    )
    if has_the_index:
        index = Index(changed(index.settings, db=small_disk / "index.db"))
    for name, text in FILES.items():
        share.write(name, text)
    index.scan(share.root)
    before = snapshot(share)

    def until_there_is_room(work):
        failures, pages = 0, 0
        while True:
            with suppress(OSError), filler.open("ab", buffering=0) as file:
                while True:
                    file.write(bytes(2**16))
            os.truncate(filler, max(0, filler.stat().st_size - pages * 4096))
            try:
                work()
            except OSError as error:
                assert "space" in str(error) or "disk" in str(error)
                assert_each_is_whole_in_one_place(share)
                failures, pages = failures + 1, pages + rng.randint(1, 12 if has_the_index else 2)
            else:
                filler.unlink()
                return failures

    assert until_there_is_room(partial(fix_all, index, action, share))
    assert_fixed(index, action, share)
    # An undo needs room only for the index.
    assert bool(until_there_is_room(partial(index.undo_fix, 1))) == has_the_index
    assert snapshot(share) == before
    assert_index_is_true(index, share)


def test_each_file_system_has_a_quarantine_of_its_own(small_disk, index, fixed, drive):
    for folder in (small_disk, drive):
        (folder / "a.txt").write_text(HIGH)
    index.scan([small_disk, drive])
    plan = index.plan_fix("quarantine", [small_disk, drive], quarantine_in=drive.parent)
    assert [file.path for file in plan.chosen] == [str(drive / "a.txt")]
    assert any("it is on another file system" in (file.reason or "") for file in plan.files)
    fix = fixed("quarantine", [small_disk, drive])
    assert {Path(file.quarantine).parent for file in fix.files} == {small_disk, drive}
