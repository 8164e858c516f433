import csv
import os
from datetime import UTC, date, datetime, timedelta

import openpyxl
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from scanner import Index, Selection, Settings, UsageError, load_settings
from scanner.retention import last_day
from scanner.settings import RetentionRule

CV = "Curriculum vitae\nName: Harriet Voss\nWork experience\nShift lead\nEducation\nLeeds College\n"
NOTE = "Fit note\nPatient: Colin Marsh, born 14 May 1988\nDiagnosis: he has type 2 diabetes\n"
FILES = {  # with their ages in days
    "hr/applicants/old.txt": (CV, 400),
    "hr/applicants/new.txt": (CV, 10),
    "hr/hired/old.txt": (CV, 400),
    "hr/note.txt": (NOTE, 400),
    "=scans/cv.txt": (CV, 100),
    "=scans/=1+1.txt": ("The gate opens at six.\n", 100),
    "=scans/=2+2.pdf": ("%PDF-1.4 broken", 100),
}


@pytest.fixture
def ruled(drive, settings):
    """Scans the files, and gives what makes an index with some rules."""
    for name, (text, days) in FILES.items():
        (drive / name).parent.mkdir(parents=True, exist_ok=True)
        (drive / name).write_text(text)
        time = (datetime.now(UTC) - timedelta(days)).timestamp()
        os.utime(drive / name, (time, time))
    Index(settings).scan(drive)
    return lambda *rules: Index(Settings(**dict(settings) | {"retention": rules}))


def overdue(index, drive, selection=None):
    found = index.retention(selection).overdue
    return {file.path[len(str(drive)) + 1 :].replace(os.sep, "/"): file.rule for file in found}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.index_in("sqlite", "postgres")
def test_the_narrowest_rule_wins_or_else_the_longest(ruled, drive, sql):
    cvs = {"types": ["cv"], "keep": "6 months"}
    assert overdue(ruled(cvs), drive) == {"hr/applicants/old.txt": 1, "hr/hired/old.txt": 1}

    hired = {"folder": drive / "hr/hired", "keep": "forever"}
    scans = {"folder": drive / "=scans", "keep": "30 days"}
    expected = {"hr/applicants/old.txt": 1, "=scans/=1+1.txt": 3, "=scans/=2+2.pdf": 3}
    assert overdue(ruled(cvs, hired, scans), drive) == expected

    scanned_cvs = cvs | scans
    index = ruled(cvs, hired, scans, scanned_cvs)
    assert overdue(index, drive) == expected | {"=scans/cv.txt": 4}
    assert overdue(index, drive, Selection(levels=["unread"])) == {"=scans/=2+2.pdf": 3}
    (drive / "hr/hi").mkdir()
    assert overdue(ruled({"folder": drive / "hr/hi", "keep": "1 day"}), drive) == {}
    assert index.scan(drive).read == 0

    sql("UPDATE _files SET stale = true WHERE path LIKE '%cv.txt'")
    sql("UPDATE _files SET modified = '1980-01-01 00:00:00' WHERE path LIKE '%.pdf'")
    assert index.retention().rules == {
        1: {"overdue": 1, "in time": 1},
        2: {"in time": 1},
        3: {"overdue": 1, "unknown": 1},
        4: {"unknown": 1},
    }


def test_the_list_shows_holds_and_feeds_a_fix(ruled, drive, tmp_path, ask):
    assert ask("retention")[0] == 2
    ruled().set_hold(drive / "hr/hired")
    with (tmp_path / "settings.toml").open("a") as file:
        file.write('[[retention]]\ntypes = ["cv"]\nfolder = "drive/hr"\nkeep = "6 months"\n')
    status, shown = ask("retention")
    assert status == 0 and "2 overdue files, 1 under a legal hold" in shown
    for _ in range(2):  # the second replaces the first
        assert ask("retention", "--out", tmp_path / "due.csv")[0] == 0
    holds = [row["hold"] for row in rows_of(tmp_path / "due.csv")]
    assert holds == ["", "it is under legal hold 1"]
    plan = ask("fix quarantine", "--files", tmp_path / "due.csv")[1]
    assert "quarantine 1 file; leave 1" in plan


def test_the_inventory_has_what_the_index_knows_and_blanks_for_the_rest(ruled, drive, tmp_path):
    index = ruled({"types": ["cv"], "folder": drive / "hr/applicants", "keep": "6 months"})
    assert index.write_inventory(tmp_path / "a.csv") == 4
    unread, _, cvs, note = rows_of(tmp_path / "a.csv")
    assert (unread["files"], unread["not_read_in_full"]) == ("1", "1")
    assert "Not known" in unread["personal_data"]
    assert (cvs["folder"], cvs["type"], cvs["files"]) == (str(drive / "hr"), "CV", "3")
    assert (cvs["data_subjects"], cvs["special_categories"]) == ("Job applicants", "")
    assert (cvs["retention"], cvs["overdue"]) == ("6 months: 2; [to complete]: 1", "1")
    assert cvs["oldest"] < cvs["newest"] and cvs["owners"] and cvs["exposure"]
    assert note["special_categories"] == "A person's health"
    assert note["purpose"] == note["condition_of_article_9_or_10"] == "[to complete]"
    assert "Marsh" not in (tmp_path / "a.csv").read_text("utf-8")
    with pytest.raises(UsageError, match="exists"):  # someone may have completed it
        index.write_inventory(tmp_path / "a.csv")

    assert index.write_inventory(tmp_path / "b.csv", depth=0) == 3
    assert index.write_inventory(tmp_path / "c.csv", Selection(folders=[drive / "hr"])) == 3


def test_no_cell_of_the_inventory_is_a_formula(ruled, tmp_path, sql, ask):
    sql("UPDATE _files SET owner = '=1+1'")
    for name in ("a.xlsx", "a.csv"):
        assert ask("inventory", "--out", tmp_path / name)[0] == 0
    assert {row["owners"] for row in rows_of(tmp_path / "a.csv")} == {"'=1+1"}
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    cells = [cell for sheet in book for row in sheet.rows for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}
    assert ("Data protection officer", "[to complete]") in book["About"].values
    assert ask("inventory", "--out", tmp_path / "a.html")[0] == 2


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        ('keep = "1 year"', "needs types, a folder or both"),
        ('types = ["cvs"]\nkeep = "1 year"', "there is no type cvs"),
        ('types = ["cv"]\nkeep = 5', "6 months"),
        ('types = ["cv"]\nkeep = "9999 years"', "6 months"),
        ('folder = ""\nkeep = "1 year"', "must be a path"),
        ('types = ["cv"]\nkeep = "1 year"\nuntil = 1', "allowed are types, folder"),
    ],
)
def test_a_wrong_rule_is_refused(tmp_path, rule, problem):
    (tmp_path / "s.toml").write_text(f"[[retention]]\n{rule}\n")
    with pytest.raises(UsageError, match=problem):
        load_settings(tmp_path / "s.toml")


@hypothesis_settings(derandomize=True, max_examples=50, deadline=None)
@given(st.dates(date(1980, 1, 1), date(2100, 1, 1)), st.integers(0, 999))
def test_a_period_from_the_end_of_the_year_ends_on_a_new_years_eve(changed, years):
    rule = RetentionRule(types=["invoice"], keep=f"{years} years", from_year_end=True)
    assert last_day(rule, changed) == date(changed.year + years, 12, 31)
