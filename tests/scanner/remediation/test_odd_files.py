"""What a real drive has besides plain files, and what people do to it meanwhile."""

import errno
import os
import sqlite3
from contextlib import closing, contextmanager, nullcontext
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest

from scanner import UsageError
from scanner.remediation import fixing
from scanner.remediation.local import LocalWriter
from scanner.remediation.planning import plan as make_plan
from scanner.remediation.steps import SetPermissions
from scanner.sources.skipping import QUARANTINE_PREFIX
from scanner.sync.claims import claimed
from scanner.sync.session import open_session
from tests.scanner.drives import overwrite_unnoticeably
from tests.scanner.remediation.shares import (
    files_in,
    outcomes,
    quarantined,
    reasons,
    snapshot,
)
from tests.scanner.samples import HIGH, MEDIUM, NONE

QUARANTINE = f"{QUARANTINE_PREFIX}{os.geteuid()}"


def test_long_odd_and_clashing_names(local, index, scanned, fixed):
    deep = "/".join(["d" * 200] * 15)
    names = ["ž" * 125 + ".txt", "new\nline\x1b.txt", os.fsdecode(b"caf\xe9.txt"), "-rf", "a\\x41"]
    names += ["a.txt", "A.txt", f"{deep}/a.txt", "Quarantined files (fix 1).txt/a.txt"]
    scanned(local, dict.fromkeys(names, HIGH))
    before = snapshot(local)
    fix = fixed("quarantine", local.root)
    assert [file.state for file in fix.files] == ["fixed"] * (len(names) + 3)
    assert "Quarantined files (fix 1) (2).txt" in files_in(local.disk)
    assert (local.disk / QUARANTINE).stat().st_mode & 0o777 == 0o700
    assert index.query("SELECT path FROM flagged") == []
    index.undo_fix(1)
    assert snapshot(local) == before


def test_an_edit_is_noticed_even_if_its_size_and_time_are_put_back(local, index, scanned):
    scanned(local, {"edited.txt": HIGH, "touched.txt": HIGH})
    overwrite_unnoticeably(local.disk / "edited.txt", "Other words.")
    (local.disk / "touched.txt").chmod(0o664)
    assert reasons(index.plan_fix("quarantine", local.root)).keys() == {"edited.txt"}


@pytest.mark.parametrize("action", ["quarantine", "restrict"])
def test_hard_links_are_fixed_together_or_not_at_all(local, index, fixed, action):
    local.write("a.txt", HIGH)
    os.link(local.disk / "a.txt", local.disk / "b.txt")
    index.scan(local.root)
    before = snapshot(local)
    assert "2 hard links" in reasons(index.plan_fix(action, local.path("a.txt")))["a.txt"]
    assert outcomes(fixed(action, local.root)) == {"a.txt": "fixed", "b.txt": "fixed"}
    index.undo_fix(1)
    assert snapshot(local) == before


def test_no_link_is_followed_that_takes_the_place_of_a_file_or_folder(local, index, scanned, drive):
    scanned(local, {"a.txt": HIGH, "hr/b.txt": HIGH, "it/c.txt": HIGH})
    plan = index.plan_fix("quarantine", local.root)
    for name in ("a.txt", "hr"):
        (local.disk / name).rename(drive / name)
        (local.disk / name).symlink_to(drive / name)
    fix = index.apply_fix(plan)
    assert outcomes(fix) == {"a.txt": "failed", "b.txt": "failed", "c.txt": "fixed"}
    (local.disk / "it").rename(drive / "it")
    (local.disk / "it").symlink_to(drive / "it")
    assert reasons(index.undo_fix(1))["c.txt"] == "its folder is gone: create that again"
    assert files_in(drive).keys() == {"a.txt", "hr/b.txt", "it/Quarantined files (fix 1).txt"}


def test_a_file_that_is_saved_in_the_last_moment_is_put_back(local, scanned, fixed, monkeypatch):
    scanned(local, {"a.txt": HIGH})
    move = LocalWriter.move

    def save_and_move(writer, path, to):
        if path == local.path("a.txt"):
            local.write("a.txt", "newer")
        move(writer, path, to)

    monkeypatch.setattr(LocalWriter, "move", save_and_move)
    assert outcomes(fixed("quarantine", local.root)) == {"a.txt": "failed"}
    assert (files_in(local.disk), quarantined(local.disk)) == ({"a.txt": b"newer"}, [])


def test_a_quarantine_that_others_can_enter_is_not_used(local, index, scanned, drive):
    scanned(local, {"a.txt": HIGH})
    plan = index.plan_fix("quarantine", local.root)
    (local.disk / QUARANTINE).mkdir(0o755)
    assert "not private" in reasons(index.plan_fix("quarantine", local.root))["a.txt"]
    assert "not private" in reasons(index.apply_fix(plan))["a.txt"]
    (local.disk / QUARANTINE).rmdir()
    (local.disk / QUARANTINE).symlink_to(drive)
    assert outcomes(index.apply_fix(plan)) == {"a.txt": "failed"}
    assert (files_in(local.disk).keys(), files_in(drive)) == ({"a.txt"}, {})


def test_a_missing_quarantine_is_not_taken_for_an_empty_one(local, index, scanned, fixed):
    scanned(local, {"a.txt": HIGH})
    fixed("quarantine", local.root)
    (local.disk / QUARANTINE).rename(local.disk / "aside")
    assert "missing" in reasons(index.undo_fix(1))["a.txt"]
    assert "missing" in reasons(index.purge_fix(1))["a.txt"]
    (local.disk / "aside").rename(local.disk / QUARANTINE)
    assert outcomes(index.undo_fix(1)) == {"a.txt": "undone"}


def test_a_database_goes_with_its_log_and_not_while_it_is_open(local, index, fixed):
    with closing(sqlite3.connect(local.disk / "crm.db", isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("CREATE TABLE notes AS SELECT ? AS note", [HIGH])
        index.scan(local.root)
        files = files_in(local.disk)
        assert reasons(fixed("quarantine", local.path("crm.db"))) == {
            "crm.db": "someone has it open for writing"
        }
    for name, content in files.items():  # as a crash would have left them
        local.write(name, content)
    index.scan(local.root)
    assert "a part of crm.db" in str(
        reasons(index.plan_fix("quarantine", local.path("crm.db-wal")))
    )
    fix = fixed("redact", local.root)
    assert files_in(local.disk).keys() == {"crm.db.txt"}
    assert index.query("SELECT path FROM documents") == [{"path": local.path("crm.db.txt")}]
    index.undo_fix(fix.number)
    assert files_in(local.disk) == files


def test_a_redaction_keeps_the_permissions_and_replaces_nothing_else(local, index, scanned, fixed):
    page = f"<html><body><p>{HIGH}</p></body></html>"
    scanned(local, {"a.html": page, "a.html.txt": NONE, "b.txt": NONE, "c.pdf": b"%PDF-1.7\n\0"})
    (local.disk / "a.html").chmod(0o640)
    fix = fixed("redact", [local.path(name) for name in ("a.html", "b.txt")], mode="mask")
    assert reasons(fix) == {"b.txt": "redaction finds nothing to replace in it"}
    copy = Path(fix.files[0].result)
    assert (copy.name, copy.stat().st_mode & 0o777) == ("a.html (2).txt", 0o640)
    assert copy.read_text().startswith("***** ***** pays")
    assert "no redacted copy" in reasons(fixed("redact", local.path("c.pdf")))["c.pdf"]
    copy.write_text("edited")
    index.undo_fix(1)
    assert files_in(local.disk).keys() == {"a.html", "a.html.txt", copy.name, "b.txt", "c.pdf"}


def test_newer_permissions_are_not_undone(local, index, scanned, fixed):
    scanned(local, {"a.txt": HIGH})
    fixed("restrict", local.root)
    (local.disk / "a.txt").chmod(0o640)
    assert reasons(index.undo_fix(1)) == {"a.txt": "someone has changed its permissions"}
    assert (local.disk / "a.txt").stat().st_mode & 0o777 == 0o640


@contextmanager
def acting_as(user):
    was = os.geteuid()
    os.seteuid(user)
    try:
        yield
    finally:
        os.seteuid(was)


def test_a_read_only_folder_is_left_and_passed_over(local, index, scanned):
    scanned(local, {"archive/a.txt": HIGH, "hr/b.txt": MEDIUM})
    user = os.geteuid() or 4711  # root can write anywhere
    os.chown(local.disk / "hr", user, -1)
    for folder in (local.disk, local.disk / "archive"):
        folder.chmod(0o555)
    with index._drives() as drives, acting_as(user):
        planned = make_plan(drives, "quarantine", [local.root], None, None, None, {})
    assert reasons(planned) == {"a.txt": "its folder is read-only to this account"}
    assert [Path(file.quarantine).parent for file in planned.chosen] == [local.disk / "hr"]


@pytest.mark.skipif(os.geteuid() != 0, reason="needs files of two accounts")
def test_an_ordinary_account_is_told_what_it_cannot_do(local, index, scanned, fixed, monkeypatch):
    scanned(local, {"drop/a.txt": HIGH, "b.txt": HIGH, "c.txt": NONE})
    fixed("quarantine", local.path("b.txt"))
    (local.disk / "drop").chmod(0o1777)
    monkeypatch.setattr(fixing, "one_at_a_time", nullcontext)  # its lock is beside root's index
    with index._drives() as drives, acting_as(4711):
        planned = make_plan(drives, "quarantine", [local.root], None, None, None, {})
        for command in (fixing.undo, fixing.purge):
            with pytest.raises(UsageError, match="only the account that made fix 1"):
                command(drives, 1, [])
    assert reasons(planned) == {"a.txt": "only its owner or root can move it from its folder"}
    assert not index.fixes()[0].unfinished

    original, copy = local.disk / "c.txt", local.disk / "drop/copy.txt"
    os.chown(original, -1, 4713)
    with acting_as(4711):
        copy.touch(0o600)
        LocalWriter().share(str(copy), LocalWriter().status(str(original)))
    assert copy.stat().st_mode & 0o777 == 0o644
    for mode in (0o664, 0o604):  # its group would lose access, or gain it
        original.chmod(mode)
        with acting_as(4711), pytest.raises(PermissionError, match="a member of its group"):
            LocalWriter().share(str(copy), LocalWriter().status(str(original)))


def test_other_systems_refuse_a_local_fix_in_one_line(
    local, index, scanned, fixed, ask, monkeypatch
):
    scanned(local, {"a.txt": HIGH, "b.txt": HIGH})
    fixed("quarantine", local.path("a.txt"))
    refusal = "drivesift: fix changes local files only on Linux: scan and fix them as smb://\n"
    for system in ("win32", "darwin"):
        monkeypatch.setattr("scanner.remediation.drives.sys", SimpleNamespace(platform=system))
        for call in (["fix redact", local.root], ["fix undo", 1], ["fix recover", local.root]):
            assert ask(*call) == (2, refusal)
        with pytest.raises(UsageError, match="only on Linux"):
            index.purge_fix(1)
    assert not index.fixes()[0].unfinished


def test_a_fix_that_takes_two_rounds_has_one_decision(local, index, scanned, fixed, monkeypatch):
    scanned(local, {"a.txt": HIGH, "b.txt": HIGH})
    take = SetPermissions.take

    def fail_at_b(step, writer):
        if step.path == local.path("b.txt"):
            raise OSError(errno.EIO, "Input/output error")
        take(step, writer)

    with monkeypatch.context() as patch:
        patch.setattr(SetPermissions, "take", fail_at_b)
        assert outcomes(fixed("restrict", local.root)) == {"a.txt": "fixed", "b.txt": "fixing"}
    index.resume_fix(1)
    assert [(it.subject, it.files) for it in index.decisions()] == [(local.root, 2)]
    assert index.query("SELECT state FROM flagged") == [{"state": "fixed"}] * 2


def test_a_fix_waits_for_no_watcher_but_keeps_out_of_another_fix(local, index, scanned, fixed):
    scanned(local, {"a.txt": HIGH})
    with open_session(local.root, index.settings, "watch") as session:
        assert outcomes(fixed("quarantine", local.root)) == {"a.txt": "fixed"}
        other_fix = claimed(session.engine, index.settings.db, ["files"], "fix")
        with other_fix, pytest.raises(UsageError, match=r"a fix of files into .* is running"):
            index.undo_fix(1)


def test_an_approved_file_is_fixed_only_if_it_is_named(local, index, scanned):
    scanned(local, {"a.txt": HIGH})
    index.decide(local.path("a.txt"), "approved", until=date(2999, 1, 1))
    assert not index.plan_fix("quarantine", local.root).files
    assert index.plan_fix("quarantine", local.path("a.txt")).chosen


def test_the_decision_is_recorded_even_if_a_watcher_is_quicker(
    local, index, scanned, fixed, monkeypatch
):
    scanned(local, {"a.txt": HIGH})
    move = LocalWriter.move

    def move_and_forget(writer, path, to):
        move(writer, path, to)
        if path == local.path("a.txt"):
            index.forget(path)

    monkeypatch.setattr(LocalWriter, "move", move_and_forget)
    fixed("quarantine", local.root)
    assert [(it.decision, it.files) for it in index.decisions()] == [("fixed", 1)]


def test_an_index_that_has_lost_its_last_changes_catches_up(local, index, scanned, fixed):
    scanned(local, {"a.txt": HIGH})
    before = snapshot(local)
    fixed("quarantine", local.root)
    with closing(sqlite3.connect(index.settings.db, isolation_level=None)) as database:
        database.execute("UPDATE _fixed_files SET state = 'planned', steps = '[]', is_settled = 0")
    assert outcomes(index.undo_fix(1)) == {"a.txt": "undone"}
    assert snapshot(local) == before
