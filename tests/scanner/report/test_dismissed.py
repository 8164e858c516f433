"""Dismissed is a count of its own, wherever files are counted."""

import csv
import json

import openpyxl
import pytest

from scanner import Index, breach_scope, scan
from tests.files import zip_file
from tests.scanner.drives import write
from tests.scanner.samples import CARD, HIGH, LOW, MEDIUM, NONE

pytestmark = pytest.mark.index_in("sqlite", "postgres")


@pytest.fixture(autouse=True)
def dismissed(drive, settings):
    partial = zip_file({"lease.txt": MEDIUM, "locked.txt": NONE}, encrypted=["locked.txt"])
    write(drive, {"hr/part.zip": partial, "hr/lease.txt": MEDIUM, "hr/pump.txt": NONE})
    write(drive, {"order.txt": HIGH})
    scan(drive, settings)
    Index(settings).dismiss(drive / "hr")
    Index(settings).dismiss(value=CARD)


def test_the_scan_and_scope_count_them(drive, settings, ask):
    totals = scan(drive, settings).totals
    assert (totals.files, totals.levels, totals.unread) == (4, {"none": 1}, {})
    assert (totals.dismissed, totals.incomplete) == (3, 1)
    assert "3  dismissed" in ask("scan", drive)[1]
    met = [ask("scan", drive, "--fail-on", each)[0] for each in ("medium", "low", "unread")]
    assert met == [0, 1, 1]
    scope = breach_scope(drive / "hr", settings)
    assert (scope.dismissed, scope.levels["medium"]) == (2, 2)
    assert "all the same: 2 files" in ask("scope", drive / "hr")[1]


def test_the_status_counts_them(drive, ask, watched):
    watched(drive)
    assert json.loads(ask("status", "--json")[1])["dismissed"] == 3
    assert "3 files" in ask("status")[1]


def test_the_report_calls_them_neither_clean_nor_unreadable(drive, report, told):
    page, said = report("html").read_text("utf-8"), told()
    assert "3 files with personal data are" in page
    assert "was found" not in page
    assert "No longer readable" not in page
    assert [said["totals"][key] for key in ("dismissed", "none", "low", "unread")] == [3, 1, 0, 0]
    assert [row["level_before_dismissal"] for row in said["dismissed"]] == [
        *("medium", "medium", "high")
    ]
    assert [row["change"] for row in said["changes"]] == ["Dismissed"] * 3
    assert len(told(folders=[drive / "hr"])["dismissed"]) == 2
    assert [row["path"] for row in told(levels=["none", "low"])["files"]] == [
        str(drive / "hr/pump.txt")
    ]
    assert openpyxl.load_workbook(report("xlsx"))["Dismissed"].max_row == 4
    for filters, levels in [({}, []), ({"levels": ["dismissed"]}, ["dismissed"] * 3)]:
        rows = csv.DictReader(report("csv", **filters).read_text("utf-8-sig").splitlines())
        assert [row["level"] for row in rows] == levels


def test_an_undone_dismissal_is_told_as_such(drive, settings, told):
    for _ in range(2):
        scan(drive, settings)
    Index(settings).undo_dismissal(1)
    changes = {(row["change"], row["level_before"], row["level"]) for row in told()["changes"]}
    assert changes == {("No longer dismissed", "dismissed", "medium")}


def test_a_dismissed_value_in_a_files_name_is_not_among_its_kinds(drive, settings, told):
    write(drive, {f"card {CARD}.txt": MEDIUM + LOW})
    scan(drive, settings)
    [file] = told()["files"]
    assert file["kinds"] == ["Home address", "Date of birth"]
