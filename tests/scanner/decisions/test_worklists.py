"""A worklist is handed out, and comes back as people return it."""

import csv
import os
import sys
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from scanner import Selection, UsageError
from scanner.decisions.sheets import day_in
from tests.scanner.drives import write
from tests.scanner.samples import HIGH, MEDIUM, NONE

LAST_DAY = date(date.today().year + 1, 12, 31)
NAMES = [f"{letter}.txt" for letter in "abcde"]
FILLED = {
    "a.txt": {"Decision": "  False Alarm", "Note": "=a sample", "Author": "Imke"},
    "b.txt": {"Decision": "APPROVED", "Until": datetime(LAST_DAY.year, 12, 31)},
    "c.txt": {"Decision": "assigned", "Assignee": "Šárka"},
    "d.txt": {"Decision": "assigned", "Assignee": "Šárka"},
}
DECIDED = {"a.txt": "false_alarm", "b.txt": "approved", "c.txt": "assigned", "d.txt": "assigned"}


@pytest.fixture
def out(drive, index, tmp_path):
    write(drive, dict.fromkeys(NAMES, HIGH) | {"pump.txt": NONE, "odd.bin": b"\0\1\2" * 99})
    index.scan(drive)
    assert index.write_worklist(tmp_path / "out.xlsx") == len(NAMES)
    return tmp_path / "out.xlsx"


def filled(out, entries):
    """Gives the headings and the rows, with these entries by file name."""
    headings, *rows = openpyxl.load_workbook(out).active.values
    cells = (dict(zip(headings, row, strict=True)) for row in rows)
    return [
        list(headings),
        *([*(it | entries.get(Path(it["Path"]).name, {})).values()] for it in cells),
    ]


def saved(out, rows):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Copy")
    for row in rows:
        sheet.append(row)
    for cell in (cell for row in sheet for cell in row if cell.data_type == "f"):
        cell.data_type = "s"
    sheet.row_dimensions[len(rows)].hidden = True
    book.save(back := out.with_name("back.xlsx"))
    return back


def as_csv(out, rows):
    with (back := out.with_name("back.csv")).open("w", encoding="utf-16", newline="") as file:
        for row in rows:
            cells = (f"{it:%d.%m.%Y}" if isinstance(it, datetime) else it for it in row)
            csv.writer(file, delimiter=";").writerow(cells)
    return back


def as_xls(out, rows):
    sheet = (book := xlwt.Workbook()).add_sheet("Blad1")
    for line, row in enumerate(rows):
        for at, value in enumerate(row):
            sheet.write(line, at, value)  # a date gets no format, and so is a bare number
    book.save(back := out.with_name("back.xls"))
    return back


@pytest.mark.index_in("sqlite", "postgres")
def test_it_is_read_however_it_was_rearranged_and_saved_and_counts_once(out, index, states):
    headings, *rows = filled(out, FILLED)
    rows = [["Please return by Friday"], [], [it.upper() for it in headings], *rows[::-1], []]
    rows = [[None, *row[::-1]] for row in [*rows, rows[-2], [None] * 13 + ["Total: 5"]]]
    for save in (saved, as_csv, as_xls):
        returned = index.read_worklist(save(out, rows), "Bram")
        assert (states(), returned.left) == (DECIDED, [])
        assert {
            (it.author, it.note, it.until, it.assignee, it.files) for it in returned.decisions
        } == {
            ("Imke", "=a sample", None, None, 1),
            ("Bram", "", LAST_DAY, None, 1),
            ("Bram", "", None, "Šárka", 2),
        }
        again = index.read_worklist(save(out, rows))
        assert (again.decisions, again.repeated) == ([], 4)
        for decision in returned.decisions:
            index.undo_decision(decision.number)


def test_each_bad_row_is_named_and_nothing_is_taken(out, drive, index, states):
    rows = filled(
        out,
        {
            "a.txt": {"Decision": "confirmed"},
            "b.txt": {"Decision": "shred it"},
            "c.txt": {"Decision": "approved", "Until": f"03/04/{LAST_DAY.year}"},
            "d.txt": {"Decision": "assigned"},
            "e.txt": {"Decision": "fixed", "Path": str(drive / "pump.txt")},
        },
    )
    for name, decision in [("a.txt", "fixed"), ("typo.txt", "fixed"), ("odd.bin", "false alarm")]:
        rows.append([str(drive / name), None, None, decision])
    with pytest.raises(UsageError, match="for 7 mistakes") as raised:
        index.read_worklist(saved(out, rows))
    named = dict(
        each.split(" of Copy: ", 1) for each in str(raised.value).split("row ")[1:] if ": " in each
    )
    causes = ["no decision", "may be", "needs the person", "reference", None, "no file", "not read"]
    assert [cause in named[str(row)] for row, cause in enumerate(causes, 3) if cause] == [True] * 6
    assert "row 7 of Copy: row 2 of Copy says otherwise" in str(raised.value)
    assert (states(), index.decisions()) == ({}, [])


def test_a_row_that_is_out_of_date_hides_nothing(out, drive, index, states):
    entries = FILLED | {"d.txt": {"Decision": "fixed"}, "e.txt": {"Decision": "false alarm"}}
    write(drive, {"a.txt": HIGH + MEDIUM})
    (drive / "old").mkdir()
    (drive / "b.txt").rename(drive / "old/b.txt")
    (drive / "c.txt").rename(drive / "old/renamed.txt")
    (drive / "d.txt").unlink()
    index.scan(drive)
    index.decide(drive / "e.txt", "confirmed", author="Imke")
    returned = index.read_worklist(saved(out, filled(out, entries)))
    assert states() == {"renamed.txt": "assigned", "e.txt": "confirmed"}
    assert index.decisions(drive / "d.txt")[0].decision == "fixed"
    assert [each.split(".txt ")[1][:11] for each in returned.left] == [
        "has changed",
        "has moved t",
        "has a later",
    ]


def test_a_corrected_worklist_counts_and_the_first_one_cannot_undo_that(out, index, states, ask):
    for decision in ("confirmed", "false alarm", "confirmed"):
        rows = filled(out, {"a.txt": {"Decision": decision}, "b.txt": {"Note": "ask Bram"}})
        status, said = ask("worklist", saved(out, rows))
        assert (status, "row 3 of Copy: it has no decision" in said) == (0, True)
    assert (states(), "has a later decision" in said) == ({"a.txt": "false_alarm"}, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs odd file names")
def test_names_stay_text_and_come_back_whole(drive, index, states, tmp_path):
    names = ["=1+1", "two\nlines ", "a  b_x000D_\x1b", os.fsdecode(b"caf\xe9"), "{=A1}", "a\\n"]
    write(drive, {f"{name}.txt ": HIGH for name in names})
    index.scan(drive)
    index.write_worklist(out := tmp_path / "out.xlsx", Selection(levels=["high"]))
    sheet = openpyxl.load_workbook(out).active
    assert {cell.data_type for row in sheet for cell in row} <= {"s", "n", "d"}
    assert any("false alarm" in (it.formula1 or "") for it in sheet.data_validations.dataValidation)
    for cell in sheet["D"][1:]:
        cell.value = "confirmed"
    sheet.parent.save(back := tmp_path / "back.xlsx")
    index.read_worklist(back)
    assert (len(states()), out.stat().st_mode & 0o777) == (len(names), 0o600)


def test_no_file_is_replaced_and_only_a_worklist_is_read(out, drive, ask):
    for arguments, message in [
        (["--out", out], "must be a new file"),
        (["--out", out.with_suffix(".ods")], "must end in .xlsx"),
        ([drive / "odd.bin"], "is no workbook"),
        ([drive / "absent.xlsx"], "cannot read"),
        ([saved(out, [["Name", "Decision"]])], "has no row with the headings"),
    ]:
        status, said = ask("worklist", *arguments)
        assert (status, message in said) == (2, True)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.dates(date(2026, 1, 1), date(2060, 12, 31)))
def test_a_date_is_read_rightly_or_not_at_all(day):
    for form in ("%Y-%m-%d", "%d.%m.%Y", "%d-%m-%y", "%d %B %Y", "%b %d, %Y", "%Y-%m-%dT00:00:00"):
        assert day_in(day.strftime(form)) == day
    for form in ("%d/%m/%Y", "%m/%d/%Y"):
        if day.day > 12 or day.day == day.month:
            assert day_in(day.strftime(form)) == day
        else:
            with pytest.raises(UsageError, match="may be"):
                day_in(day.strftime(form))
