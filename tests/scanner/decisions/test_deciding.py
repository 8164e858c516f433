"""Making and undoing decisions, and what becomes of them when files change."""

import getpass
import json
import os
import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest

from scanner import Selection, UsageError
from tests.scanner.drives import write
from tests.scanner.samples import HIGH, LOW, MEDIUM, NONE

NEXT_YEAR = date.today() + timedelta(days=365)
OTHER_TENANT = MEDIUM.replace("Helen Marsh", "Tobias Greenhalgh").replace("12 Alder", "7 Birch")
in_both = pytest.mark.index_in("sqlite", "postgres")


@pytest.fixture
def drive(open_drive, index, watched):
    files = {"hr/lease.txt": MEDIUM, "hr/order.txt": HIGH, "hr/pump.txt": NONE}
    write(open_drive, files | {"minutes.txt": LOW, "refund.txt": HIGH, "odd.bin": b"\0\1\2" * 99})
    (open_drive / "hr").chmod(0o750)
    watched(open_drive)
    return open_drive


@pytest.fixture
def alerts(sql):
    def alerts():
        messages = [json.loads(message) for (message,) in sql("SELECT message FROM alerts")]
        return sorted((Path(each["path"]).name, each["event"]) for each in messages[1:])

    return alerts


@pytest.fixture
def endings(sql):
    query = "SELECT path, ended FROM decisions WHERE ended IS NOT NULL"
    return lambda: {Path(path).name: why for path, why in sql(query)}


def test_the_last_decision_counts_and_undoing_it_brings_back_the_one_before(
    drive, index, states, levels, sql
):
    lease = drive / "hr/lease.txt"
    steps = [
        ("false alarm", {}, "false_alarm"),
        ("Confirmed", {"note": "a real tenant", "author": "Imke"}, "confirmed"),
        ("assigned", {"assignee": "Bram"}, "assigned"),
        ("open", {}, None),
        ("approved", {"until": str(NEXT_YEAR)}, "approved"),
        ("fixed", {}, "fixed"),
    ]
    made = []
    for decision, details, state in steps:
        made.append(index.decide(lease, decision, **details))
        assert states().get("lease.txt") == state
        assert levels()["lease.txt"] == ("none" if state == "false_alarm" else "medium")
        assert sql("SELECT number FROM decisions WHERE in_force") == [(made[-1].number,)]
    assert index.decisions(lease) == index.decisions(drive / "hr") == made[::-1]
    assert index.decisions(drive / "refund.txt") == []
    assert [(each.author, each.note) for each in made[:2]] == [
        (getpass.getuser(), ""),
        ("Imke", "a real tenant"),
    ]
    for decision, (*_, state) in zip(made[::-1], steps[::-1], strict=True):
        assert states().get("lease.txt") == state
        assert index.undo_decision(decision.number, "Imke").undone_by == "Imke"
    assert (states(), levels()["lease.txt"]) == ({}, "medium")
    assert sql("SELECT count(*) FROM decisions WHERE undone IS NOT NULL") == [(len(steps),)]
    with pytest.raises(UsageError, match="already been undone"):
        index.undo_decision(made[0].number)


@in_both
def test_many_files_take_one_decision_and_one_undo(drive, index, states, sql):
    assigned = index.decide(drive, "assigned", assignee="Bram")
    flagged = dict.fromkeys(["lease.txt", "order.txt", "refund.txt"], "assigned")
    assert (assigned.files, states()) == (3, flagged)
    assert sql("SELECT DISTINCT assignee FROM flagged") == [("Bram",)]
    harmless = index.decide(Selection(levels=["high"]), "false_alarm")
    expected = flagged | dict.fromkeys(["order.txt", "refund.txt"], "false_alarm")
    assert (harmless.files, states()) == (2, expected)
    assert [each.id for each in index.dismissals()] == [harmless.number]
    write(drive, {"copy.txt": HIGH})
    index.scan(drive)
    assert states() == expected
    index.undo_dismissal(harmless.number)
    assert states() == flagged
    index.decide([drive / "odd.bin", drive / "minutes.txt"], "confirmed")
    index.undo_decision(assigned.number)
    assert states() == {"odd.bin": "confirmed", "minutes.txt": "confirmed"}


def test_one_file_is_taken_out_of_a_dismissed_folder_and_put_back(drive, index, states, levels):
    first = index.dismiss(drive / "hr").dismissal.id
    index.decide(drive / "hr/order.txt", "confirmed")
    write(drive, {"hr/order.txt": HIGH + "\n"})
    index.scan(drive)
    assert (states()["order.txt"], levels()["order.txt"]) == ("confirmed", "high")
    assert index.decide(drive / "hr", "false alarm").number == first
    assert states()["order.txt"] == "false_alarm"
    renewed = index.decide(drive / "hr", "false alarm", author="Imke")
    assert [(it.author, it.undone_by) for it in index.decisions(drive / "hr/lease.txt")] == [
        ("Imke", None),
        (getpass.getuser(), "Imke"),
    ]
    index.undo_decision(renewed.number)
    assert states() == {"order.txt": "confirmed"}


def test_a_wrong_decision_is_refused_and_changes_nothing(drive, index, states):
    lease, yesterday = drive / "hr/lease.txt", date.today() - timedelta(days=2)
    for paths, decision, details, message in [
        (lease, "shredded", {}, 'no decision "shredded"'),
        (lease, "approved", {}, "needs the date"),
        (lease, "approved", {"until": yesterday}, "already run out"),
        (lease, "approved", {"until": "soon"}, '"soon" is no date'),
        (lease, "confirmed", {"until": NEXT_YEAR}, "only an approval"),
        (lease, "assigned", {"assignee": " "}, "needs the person"),
        (lease, "fixed", {"assignee": "Bram"}, "only an assignment"),
        ([lease, drive / "typo.txt"], "confirmed", {}, "no file at .*typo.txt"),
        ([lease, drive / "odd.bin"], "false alarm", {}, "odd.bin was not read"),
        ([], "confirmed", {}, "at least one"),
        ("", "confirmed", {}, "empty path"),
        (Selection(folders=[drive / "hr"], levels=["low"]), "confirmed", {}, "no file is selected"),
    ]:
        with pytest.raises(UsageError, match=message):
            index.decide(paths, decision, **details)
    with pytest.raises(UsageError, match="there is no decision"):
        index.undo_decision(10**30)
    assert (states(), index.decisions()) == ({}, [])


def test_decisions_follow_edits_and_moves_but_no_copy_and_an_approval_keeps_its_place(
    drive, index, states, endings, alerts
):
    index.decide(drive / "hr/lease.txt", "confirmed")
    index.decide(drive / "refund.txt", "assigned", assignee="Bram")
    index.decide(drive / "hr/order.txt", "approved", until=NEXT_YEAR)
    write(drive, {"hr/lease.txt": OTHER_TENANT})
    shutil.copy(drive / "hr/order.txt", drive / "hr/copy.txt")
    (drive / "hr/order.txt").rename(drive / "hr/renamed.txt")
    (drive / "refund.txt").rename(drive / "hr/refund.txt")
    index.scan(drive)
    kept = {"lease.txt": "confirmed", "refund.txt": "assigned"}
    assert states() == kept | {"renamed.txt": "approved"}
    (drive / "hr/old").mkdir()
    (drive / "hr/renamed.txt").rename(drive / "hr/old/moved.txt")
    index.scan(drive)
    assert (states(), endings()) == (kept, {"moved.txt": "moved"})
    assert alerts() == [("copy.txt", "flagged"), ("moved.txt", "reopened")]
    assert [each.files for each in index.decisions()] == [1, 1, 1]
    index.undo_decision(2)
    assert states() == {"lease.txt": "confirmed"}


def test_a_graver_file_is_open_again(drive, index, states, endings, alerts):
    secret = HIGH + "password = Tr0ub4dor&3xq\n"
    cards = "name,card\n" + "".join(
        f"{given} {family},4539 1488 0343 6467\n"
        for given in ("Helen", "Tobias", "Oliver", "Sarah")
        for family in ("Marsh", "Greenhalgh", "Brandreth", "Whitlock")
    )
    write(drive, {"cards.csv": cards[: cards.index("Helen Green")], "own.txt": HIGH})
    (drive / "own.txt").chmod(0o600)
    index.scan(drive)
    before = alerts()
    index.decide(drive / "hr/lease.txt", "confirmed")
    approved = [drive / name for name in ("refund.txt", "cards.csv", "own.txt")]
    index.decide(approved, "approved", until=NEXT_YEAR)
    write(drive, {"hr/lease.txt": MEDIUM + HIGH, "refund.txt": secret, "cards.csv": cards})
    (drive / "own.txt").chmod(0o644)
    index.scan(drive)
    expected = {"lease.txt": "rose", "refund.txt": "new data", "cards.csv": "grew"}
    assert (states(), endings()) == ({}, expected | {"own.txt": "widened"})
    assert dict(set(alerts()) - set(before)) == expected | {
        "refund.txt": "reopened",
        "own.txt": "widened",
    }
    (drive / "own.txt").chmod(0o600)
    index.scan(drive)
    assert states() == {}


@in_both
def test_an_approved_folder_takes_in_files_like_its_own_until_the_approval_runs_out(
    drive, index, states, alerts, ask, sql
):
    def fails():
        return ask("scan", drive / "hr", "--fail-on", "low")[0]

    assert fails()
    index.decide(drive / "hr", "approved", until=NEXT_YEAR)
    write(drive, {"hr/2031/new.txt": OTHER_TENANT, "hr/minutes.txt": LOW})
    assert not fails()
    approved = dict.fromkeys(["lease.txt", "order.txt", "new.txt", "minutes.txt"], "approved")
    assert (states(), alerts()) == (approved, [])
    write(drive, {"hr/keys.txt": "password = Tr0ub4dor&3xq\n"})
    assert fails()
    (drive / "hr/keys.txt").unlink()
    sql("UPDATE _decisions SET until = '2020-01-01'")
    assert states() == {}
    assert sql("SELECT count(*) FROM decisions WHERE in_force") == [(0,)]
    assert fails()
    assert fails()
    reopened = [(name, "reopened") for name in ("lease.txt", "new.txt", "order.txt")]
    assert alerts() == [("keys.txt", "flagged"), *reopened]


def test_fixed_holds_only_for_a_file_that_was_cleaned_or_restricted(
    drive, index, states, endings, alerts, ask
):
    write(drive, {"untouched.txt": HIGH, "early.txt": HIGH})
    index.scan(drive)
    index.decide(drive / "early.txt", "assigned", assignee="Bram")
    (drive / "early.txt").chmod(0o600)
    index.scan(drive)
    index.decide(drive, "fixed")
    write(drive, {"hr/lease.txt": NONE, "hr/order.txt": HIGH + "Checked.\n"})
    (drive / "refund.txt").chmod(0o600)
    index.scan(drive)
    assert states() == dict.fromkeys(["lease.txt", "refund.txt", "early.txt"], "fixed")
    assert endings() == dict.fromkeys(["order.txt", "untouched.txt"], "still flagged")
    assert {name for name, event in alerts() if event == "reopened"} == set(endings())
    assert ask("scan", drive / "refund.txt", "--fail-on", "high")[0] == 1
    write(drive, {"hr/lease.txt": MEDIUM})
    (drive / "refund.txt").chmod(0o644)
    index.scan(drive)
    assert states() == {"early.txt": "fixed"}


def test_a_path_is_taken_as_the_index_stores_it_or_as_the_system_does(drive, index, states, sql):
    name = os.fsdecode(b"caf\xe9.txt")
    write(drive, {name: HIGH})
    index.scan(drive)
    index.decide(drive / name, "confirmed")
    index.decide(f"{drive}/caf\\xe9.txt", "false alarm")
    assert (states(), len(index.decisions(drive / name))) == ({"caf\\xe9.txt": "false_alarm"}, 2)
    index.log_reveal(drive / name, "Imke")
    assert sql("SELECT author, path FROM reveals") == [("Imke", f"{drive}/caf\\xe9.txt")]


def test_the_command_decides_lists_and_undoes(drive, ask, states):
    made = ask("decide", "assigned", "--folder", drive / "hr", "--to", "Bram\x1b[2J")
    assert made == (0, f"Made decision 1: assigned to Bram\\x1b[2J, for 2 files in {drive}/hr\n")
    assert ask("decide", "false-alarm", drive / "refund.txt", "--author", "Imke")[0] == 0
    assert ask("decide", "confirmed")[0] == ask("decide", "open", drive, "--level", "high")[0] == 2
    _, listed = ask("decide", "--list", drive / "refund.txt")
    assert [line.split()[:3] for line in listed.splitlines()[2:]] == [["2", "false", "alarm"]]
    assert "Imke" in listed
    assert ask("decide", "--undo", 1, "--undo", 2)[0] == 0
    assert states() == {}
