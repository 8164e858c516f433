import csv
import json
import os
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from scanner import Index, UsageError, scan
from tests.scanner.drives import changed, write
from tests.scanner.report.office import furnish
from tests.scanner.samples import CARD, HIGH, MEDIUM, NONE

ENDINGS = ["html", "xlsx", "csv", "json"]


@pytest.fixture
def office(drive, settings, pretend):
    furnish(drive)
    scan(drive, settings)
    pretend("*", exposure="group", owner="nobody")
    pretend("*/hr/*", owner="hanna")
    pretend("*/sales/*", owner="stefan")
    pretend("*/ordre*", exposure="everyone")


def names(rows):
    return [Path(row["path"]).name for row in rows]


def whole_text(path):
    if path.suffix != ".xlsx":
        return path.read_text("utf-8")
    with zipfile.ZipFile(path) as package:
        return "".join(package.read(name).decode() for name in package.namelist())


@pytest.mark.index_in("sqlite", "postgres")
def test_every_section_tells_of_the_drive(office, told, drive):
    said = told()
    assert said["totals"] == {
        "dismissed": 0,
        "files": 9, "high": 3, "medium": 2, "low": 1, "none": 2, "unread": 1, "incomplete": 0,
        "listed": 5, "listed_high": 3, "open_to_everyone": 1, "access_unknown": 0, "people": 1,
        "private_people": 1,
    }  # fmt: skip
    assert dict(
        zip(names(said["files"]), (row["action"] for row in said["files"]), strict=True)
    ) == {
        "ordre payé.txt": "Restrict access",
        "refund.txt": "Delete or archive",
        "prices.xlsx": "Clear hidden content",
        "copy of lease.txt": "Remove this spare copy",
        "lease.txt": "Review",
    }
    assert (
        said["actions"][0]["path"]
        == said["files"][0]["path"]
        == str(drive / "sales/ordre payé.txt")
    )
    assert sum(row["share_of_risk"] for row in said["actions"]) == pytest.approx(1, abs=0.001)
    assert [(row["kind"], row["files"]) for row in said["kinds"]] == [
        ("Payment card", 3), ("Date of birth", 2), ("Home address", 2),
    ]  # fmt: skip
    assert [(row["owner"], row["files"]) for row in said["owners"]] == [("stefan", 3), ("hanna", 2)]
    assert said["files"][0]["findings"][0]["samples"] == [
        {"masked": "***6467", "location": "line 1", "occurrences": 1}
    ]
    assert names(said["unread"]) == ["scan.bin"] and said["unread"][0]["reason"]
    assert names(said["unknown_language"]) == ["pumppu.txt"]
    assert said["audits"][0]["settings"]["policy"] == "default"
    assert (said["changes"], said["changes_since"]) == ([], None)


def test_the_command_for_a_recurring_value_dismisses_it(office, told, ask):
    (card,) = told()["recurring"]
    assert (card["kind"], card["masked"], card["files"]) == ("Payment card", "***6467", 3)
    assert ask(*card["dismiss"].split()[1:])[0] == 0
    said = told()
    assert (said["recurring"], said["totals"]["listed"]) == ([], 2)
    assert {(row["change"], row["cause"]) for row in said["changes"]} == {
        ("Dismissed", "dismissal")
    }


def test_a_dismissed_value_is_no_kind_of_a_file_that_stays_flagged(drive, settings, told):
    write(drive, {"both.txt": MEDIUM + HIGH})
    scan(drive, settings)
    Index(settings).dismiss(value=CARD)
    assert told()["files"][0]["kinds"] == ["Home address", "Date of birth"]


def test_a_kind_far_into_a_long_file_is_counted_and_sampled(drive, settings, told):
    rows = "".join(f"Helen Marsh,helen{n}@example.org\n" for n in range(300))
    write(drive, {"long.txt": f"name,e-mail\n{rows}\n{HIGH}"})
    scan(drive, settings)
    found = {each["label"]: each for each in told()["files"][0]["findings"]}
    assert (found["CARD"]["values"], len(found["CARD"]["samples"])) == (1, 1)
    assert (found["EMAIL"]["values"], len(found["EMAIL"]["samples"])) == (300, 15)


def test_an_action_names_the_subfolder_that_has_its_files(drive, settings, told, pretend):
    write(drive, {f"hr/jobs/{year}/{n}.txt": MEDIUM for year in (1, 2) for n in range(3)})
    write(drive, {"hr/leases/lease.txt": MEDIUM, "works/pump.txt": NONE})
    scan(drive, settings)
    pretend("*", exposure="everyone")
    assert [(row["action"], row["place"]) for row in told()["actions"]] == [
        ("Restrict access to 6 files", str(drive / "hr/jobs")),
        ("Restrict access to 1 file", str(drive / "hr/leases")),
    ]


def test_an_approved_file_needs_no_action(office, told, settings, drive):
    Index(settings).decide(drive / "sales", "approved", until="2999-01-01")
    said = told()
    assert {row["place"] for row in said["actions"]} == {str(drive / "hr")}
    assert [row["state"] for row in said["files"]] == ["approved"] * 3 + ["open"] * 2


def test_scattered_files_are_one_action_and_a_review_counts_less(drive, settings, told, pretend):
    write(drive, {f"sales/{n}/card.txt": f"{HIGH}It is order {n}.\n" for n in range(4)})
    write(drive, {"hr/lease.txt": MEDIUM})
    scan(drive, settings)
    pretend("*/hr/*", exposure="everyone")
    actions = [row["action"] for row in told()["actions"]]
    assert actions == ["Restrict access to 1 file", "Review 4 files"]


@pytest.mark.index_in("sqlite", "postgres")
def test_filters_choose_the_rows_of_a_worklist(office, report, drive):
    def listed(**filters):
        with report("csv", **filters).open(encoding="utf-8-sig", newline="") as file:
            return sorted(names(csv.DictReader(file)))

    leases, cards = (
        ["copy of lease.txt", "lease.txt"],
        ["ordre payé.txt", "prices.xlsx", "refund.txt"],
    )
    assert listed() == sorted([*leases, *cards, "scan.bin"])
    assert listed(owners=["hanna"]) == listed(folders=[drive / "hr"]) == [*leases, "scan.bin"]
    assert listed(levels=["high"]) == listed(labels=["card"]) == cards
    assert listed(labels=["date_of_birth"]) == leases
    assert listed(levels=["low", "unread"]) == ["minutes.txt", "scan.bin"]
    assert listed(levels=["high"], owners=["hanna"]) == listed(labels=["SECRET"]) == []
    for wrong in ["folders", "levels", "labels", "owners"]:
        with pytest.raises(UsageError, match="typo"):
            listed(**{wrong: ["typo"]})


def test_every_level_can_be_listed_in_every_format(office, report, told):
    said = told(levels=["unread"])
    assert (said["totals"]["listed"], names(said["files"])) == (1, ["scan.bin"])
    assert said["files"][0]["action"] == said["unread_causes"][0]["next_step"]
    for level, name in [("low", "minutes.txt"), ("none", "pump.txt"), ("unread", "scan.bin")]:
        for ending in ENDINGS:
            assert name in whole_text(report(ending, levels=[level]))


@pytest.mark.index_in("sqlite", "postgres")
def test_a_file_read_in_part_or_earlier_is_flagged_and_not_fully_read(office, told, pretend):
    pretend("*/lease.txt", status="partial", reason="a page is damaged", gap="page 2")
    pretend("*/refund.txt", stale=True, setback="permission denied")
    said = told()
    assert (said["totals"]["unread"], said["totals"]["incomplete"]) == (1, 2)
    assert names(said["unread"]) == ["lease.txt", "scan.bin", "refund.txt"]
    gaps = {row["not_read"] for row in said["files"]}
    assert gaps == {None, "a page is damaged (at page 2)", "permission denied"}
    assert not any(row["copy_set"] for row in said["files"])


def test_no_format_holds_a_raw_value_or_needs_the_key(office, report, settings):
    settings.key_file.unlink()
    for ending in ENDINGS:
        text = whole_text(report(ending))
        assert "lease.txt" in text
        assert not [raw for raw in ["Marsh", "Alder", CARD, CARD.replace(" ", "")] if raw in text]


@pytest.mark.parametrize("filter_by", ["owners", "folders"])
def test_a_worklist_tells_nothing_of_other_files(drive, settings, report, pretend, filter_by):
    theirs = {f"zebra/zebra{n}.txt": f"{HIGH}It is copy {n}.\n" for n in range(5)}
    write(drive, theirs | {"mine/card.txt": HIGH, "mine/leaving.txt": MEDIUM})
    furnish(drive / "zebra")
    scan(drive, settings)
    (drive / "zebra/zebra0.txt").unlink()
    (drive / "zebra/zebra1.txt").rename(drive / "mine/taken.txt")
    (drive / "mine/leaving.txt").rename(drive / "zebra/zebra left.txt")
    write(drive, {"zebra/zebra copy.txt": HIGH, "zebra/zebra.bak": HIGH})
    scan(drive, changed(settings, exclude=("zebra/*.bak",)))
    scan(drive / "zebra/hr", settings)
    pretend("*", owner="zebra")
    pretend("*/mine/*", owner="me")
    with closing(sqlite3.connect(settings.db)) as connection, connection:
        unlisted = json.dumps({str(drive / "zebra/locked"): "permission denied"})
        connection.execute(
            "UPDATE _audits SET unread = json_set(unread, '$.unlisted', json(?), "
            "'$.unlisted_folders', 1) WHERE root = ?",
            [unlisted, str(drive)],
        )
    assert "zebra/locked" in whole_text(report("html")).replace(os.sep, "/")
    only = {"owners": ["me"], "folders": [drive / "mine"]}[filter_by]
    for ending in ENDINGS:
        text = whole_text(report(ending, **{filter_by: only}))
        assert "card.txt" in text and "zebra" not in text


@pytest.mark.index_in("sqlite", "postgres")
def test_changes_are_those_since_the_audit_before(drive, settings, told):
    write(drive, {f"{name}.txt": HIGH + name for name in ["gone", "moved", "cleaned", "same"]})
    write(drive, {"worse.txt": NONE})
    scan(drive, settings)
    (drive / "gone.txt").unlink()
    (drive / "moved.txt").rename(drive / "here.txt")
    write(drive, {"cleaned.txt": NONE, "worse.txt": MEDIUM, "new.txt": MEDIUM, "dull.txt": NONE})
    scan(drive, settings)
    assert {Path(row["path"]).stem: row["change"] for row in told()["changes"]} == {
        "gone": "Gone",
        "here": "Moved",
        "cleaned": "No longer flagged",
        "worse": "Now flagged",
        "new": "New",
    }
    scan(drive, settings)
    assert len(told()["changes"]) == 5


def test_a_report_neither_waits_for_a_writer_nor_sees_its_work(office, settings, told):
    with closing(sqlite3.connect(settings.db)) as writer:
        writer.execute("DELETE FROM _files")
        assert told()["totals"]["files"] == 9


@pytest.mark.index_in("sqlite", "postgres")
def test_unread_stores_of_data_are_listed_first(drive, settings, told):
    write(drive, {"Thumbs.db": bytes(range(256)), "z.bak": b"PGDMP\1\x0e" + bytes(99)})
    scan(drive, settings)
    assert names(told()["unread"]) == ["z.bak", "Thumbs.db"]
