"""Each action, its undo and its purge, on a local disk and over SMB."""

import hashlib
import os
import struct

import pytest

from scanner import Index, Selection, UsageError
from tests.scanner.drives import changed
from tests.scanner.remediation.shares import (
    assert_index_is_true,
    files_in,
    outcomes,
    quarantined,
    reasons,
    snapshot,
)
from tests.scanner.samples import CARD, HIGH, MEDIUM, NONE

FILES = {"hr/Helen Marsh.txt": MEDIUM, "hr/old/card.txt": HIGH, "hr/pump.txt": NONE}
NOTE = "Quarantined files (fix 1).txt"


def acl_admitting(user):
    entries = [(1, 6, -1), (2, 4, user), (4, 4, -1), (0x10, 4, -1), (0x20, 4, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


@pytest.mark.parametrize(
    ("share", "action"),
    [("local", "quarantine"), ("local", "restrict"), ("local", "redact"), ("smb_share", "redact")],
    indirect=["share"],
)
def test_a_fix_is_planned_done_and_undone_exactly(share, index, action):
    for name, text in FILES.items():
        share.write(name, text)
    card = share.disk / "hr/old/card.txt"
    os.setxattr(card, "user.origin", b"scanner 3")
    os.utime(card, ns=(1_400_000_000_123_456_700, 1_300_000_000_987_654_300))
    if not hasattr(share, "samba"):
        os.setxattr(card, "system.posix_acl_access", acl_admitting(4711))
        if os.geteuid() == 0:
            os.chown(card, 4712, 4713)
    index.scan(share.root)
    before = snapshot(share)

    plan = index.plan_fix(action, share.root)
    assert [file.path for file in plan.chosen] == list(map(share.path, list(FILES)[:2]))
    assert snapshot(share) == before

    fix = index.apply_fix(plan, author="Dana")
    assert outcomes(fix) == {"Helen Marsh.txt": "fixed", "card.txt": "fixed"}
    assert not fix.unfinished
    now = files_in(share.disk)
    if action == "restrict":
        assert now == {name: text.encode() for name, text in FILES.items()}
        states = index.query("SELECT DISTINCT state, exposure = 'everyone' AS open FROM flagged")
        assert states == [{"state": "fixed", "open": False}]
    else:
        assert "Marsh" not in str(now) and CARD not in str(now)
        assert index.query("SELECT path FROM flagged") == []
        new = [f"hr/{NOTE}", f"hr/old/{NOTE}"]
        new = ["hr/PERSON-1.txt", "hr/old/card.txt"] if action == "redact" else new
        assert now.keys() == {"hr/pump.txt", *new}
    progress = {"quarantine": "removed", "restrict": "restricted", "redact": "cleaned"}[action]
    assert sum(getattr(point, progress) for point in index.trend()) > 0
    assert {(it.decision, it.author) for it in index.decisions()} == {("fixed", "Dana")}
    assert_index_is_true(index, share)
    assert all(file.is_done for file in index.plan_fix(action, share.path("hr/old/card.txt")).files)

    assert set(outcomes(index.undo_fix(fix.number)).values()) == {"undone"}
    assert snapshot(share) == before
    assert index.query("SELECT state FROM flagged") == [{"state": "open"}] * 2
    assert_index_is_true(index, share)


def test_an_undo_overwrites_nothing_newer(share, index, scanned, fixed):
    scanned(share, {"a.txt": HIGH, "b.txt": MEDIUM, "c.txt": HIGH + "\n"})
    fixed("quarantine", [share.path("a.txt"), share.path("c.txt")])
    fixed("redact", share.path("b.txt"))
    for name in ("a.txt", "b.txt"):
        share.write(name, "newer")
    assert outcomes(index.undo_fix(1)) == {"a.txt": "fixed", "c.txt": "undone"}
    assert reasons(index.undo_fix(2)) == {"b.txt": "a newer file has its name: move that one away"}
    now = files_in(share.disk)
    assert (now["a.txt"], now["b.txt"], NOTE in now) == (b"newer", b"newer", True)

    for name in ("a.txt", "b.txt"):
        (share.disk / name).rename(share.disk / f"new {name}")
    assert not reasons(index.undo_fix(1)) | reasons(index.undo_fix(2))
    now = files_in(share.disk)
    assert (now["a.txt"], now["b.txt"], NOTE in now) == (HIGH.encode(), MEDIUM.encode(), False)


def test_a_file_that_has_changed_since_the_scan_or_the_plan_is_left(local, index, scanned):
    scanned(local, {"before.txt": HIGH, "after.txt": HIGH, "same.txt": HIGH})
    local.write("before.txt", HIGH * 2)
    plan = index.plan_fix("quarantine", Selection(levels=["high"]))
    assert reasons(plan) == {"before.txt": "it has changed since it was scanned: scan it again"}
    local.write("after.txt", HIGH * 3)
    assert outcomes(index.apply_fix(plan)) == {"after.txt": "failed", "same.txt": "fixed"}
    assert files_in(local.disk).keys() == {"before.txt", "after.txt", NOTE}


def test_only_a_purge_deletes_and_a_hold_blocks_it_and_fixes(share, index, scanned):
    scanned(share, {"case/a.txt": HIGH, "case 2/b.txt": MEDIUM, "c.txt": HIGH, "d.txt": HIGH})
    index.set_hold(share.path("case"), "Marsh v. us")
    plan = index.plan_fix("quarantine", share.root)
    assert reasons(plan) == {"a.txt": "it is under legal hold 1"}
    index.set_hold(share.path("d.txt"))
    fix = index.apply_fix(plan)
    assert outcomes(fix) == {"b.txt": "fixed", "c.txt": "fixed", "d.txt": "failed"}

    index.set_hold(share.path("case 2/b.txt"))  # which is in quarantine
    assert outcomes(index.purge_fix(1)) == {"b.txt": "fixed", "c.txt": "purged", "d.txt": "failed"}
    kept = [path.read_text() for path in quarantined(share.disk) if path.suffix != ".json"]
    assert kept == [MEDIUM]
    index.lift_hold(3)
    assert [hold.number for hold in index.holds()] == [1, 2]
    assert outcomes(index.purge_fix(1))["b.txt"] == "purged"
    assert quarantined(share.disk) == []
    assert files_in(share.disk).keys() == {"case/a.txt", "d.txt", NOTE, f"case 2/{NOTE}"}
    with pytest.raises(UsageError, match="neither the index nor a quarantine has a file"):
        index.set_hold(share.path("csae"))


def test_a_hold_follows_its_files_and_covers_the_original_of_a_copy(local, index, scanned, fixed):
    scanned(local, {"case/a.txt": HIGH, "b.txt": MEDIUM, "case 2/Helen Marsh.txt": HIGH * 2})
    index.set_hold(local.path("case"))
    index.set_hold(local.path("b.txt"))
    for moves in ({"case": "old", "b.txt": "c.txt"}, {"old/a.txt": "a.txt", "case 2": "other"}):
        for old, new in moves.items():
            (local.disk / old).rename(local.disk / new)
        index.scan(local.root)
    held = {"a.txt": "it is under legal hold 1", "c.txt": "it is under legal hold 2"}
    assert reasons(index.plan_fix("quarantine", local.root)) == held

    [redacted] = fixed("redact", local.root).files
    index.scan(local.root)
    index.set_hold(redacted.result)
    assert reasons(index.purge_fix(1)) == {"Helen Marsh.txt": "it is under legal hold 3"}
    index.lift_hold(1)
    assert reasons(index.plan_fix("quarantine", local.root)).keys() == {"c.txt"}


@pytest.mark.parametrize("action", ["quarantine", "redact"])
def test_a_hold_on_a_renamed_folder_covers_what_was_taken_from_it(
    local, index, scanned, fixed, action
):
    scanned(local, {"hr/a.txt": HIGH, "it/b.txt": MEDIUM})
    fixed(action, local.root)
    (local.disk / "hr").rename(local.disk / "case")
    index.scan(local.root)
    index.set_hold(local.path("case"))
    assert [bool(file.reason) for file in index.plan_purge(1)] == [True, False]
    assert outcomes(index.purge_fix(1)) == {"a.txt": "fixed", "b.txt": "purged"}


def test_a_lost_index_and_key_are_no_obstacle_to_an_undo(local, index, fixed, tmp_path):
    for name, text in FILES.items():
        local.write(name, text)
    before = snapshot(local)
    index.scan(local.root)
    fixed("restrict", local.root)
    fixed("quarantine", local.path("hr/old"))

    new = Index(changed(index.settings, db=tmp_path / "new.db", key_file=tmp_path / "new.key"))
    new.scan(local.root)
    assert [fix.action for fix in new.recover_fixes(local.root)] == ["restrict", "quarantine"]
    assert new.recover_fixes(local.root) == []
    assert [hold.path for hold in new.holds()] == [local.path("hr/old")]  # the real ones are lost
    assert reasons(new.purge_fix(2)) == {"card.txt": "it is under legal hold 1"}
    assert reasons(new.undo_fix(1)) == {"card.txt": "fix 2 has changed it since: undo that first"}
    for number in (2, 1):
        assert set(outcomes(new.undo_fix(number)).values()) == {"undone"}
    assert snapshot(local) == before


@pytest.mark.index_in("postgres")
def test_the_journal_and_holds_are_views_on_postgres_too(local, index, scanned, fixed):
    deep = "/".join(hashlib.sha512(bytes([n])).hexdigest() for n in range(28)) + "/a.txt"
    scanned(local, {deep: HIGH, "hr/old/b.txt": MEDIUM})
    index.set_hold(local.path("hr/old"), "case 7", "Dana")
    (local.disk / "hr/old/b.txt").rename((local.disk / deep).with_name("b.txt"))
    index.scan(local.root)
    assert local.path(deep) in [file.path for file in index.sample_files(index.draw_sample())]
    fixed("quarantine", local.root)
    index.undo_fix(1)
    assert index.query("SELECT number, action, path, state FROM fixes") == [
        {"number": 1, "action": "quarantine", "path": local.path(deep), "state": "undone"}
    ]
    assert index.query("SELECT note, author FROM legal_holds") == [
        {"note": "case 7", "author": "Dana"}
    ]
