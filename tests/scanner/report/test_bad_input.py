import csv
import os
import sqlite3
import stat
from contextlib import closing

import openpyxl
import pytest

from dbs.index.database import open_index
from scanner import Selection, UsageError, scan
from scanner.report import workbook, writing
from scanner.report.destination import check_destination
from tests.scanner.drives import write
from tests.scanner.samples import HIGH, MEDIUM, NONE

ENDINGS = ["html", "xlsx", "csv", "json"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and odd names")


@pytest.fixture
def scanned(drive, settings):
    write(drive, {"card.txt": HIGH, "lease.txt": MEDIUM})
    scan(drive, settings)


@posix
def test_names_stay_text_in_spreadsheets(drive, settings, report, pretend):
    write(drive, {'=1+1;=2+2,"x"\n\x1b[2J.txt': HIGH, os.fsdecode(b"caf\xe9.txt"): MEDIUM})
    scan(drive, settings)
    pretend("*", owner="=SUM(1)")
    paths = [rf'{drive}/=1+1;=2+2,"x"\n\x1b[2J.txt', rf"{drive}/caf\xe9.txt"]
    book = openpyxl.load_workbook(report("xlsx"))
    assert [row[0] for row in book["Files"].values][1:] == paths
    assert book["Files"]["F2"].value == "=SUM(1)"
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    with report("csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["path"], row["owner"]) for row in rows] == [(path, "'=SUM(1)") for path in paths]


def test_rows_past_a_sheets_end_go_on_the_next(scanned, report, monkeypatch):
    monkeypatch.setattr(workbook, "ROWS_A_SHEET", 1)
    book = openpyxl.load_workbook(report("xlsx"))
    assert [book[name]["B2"].value for name in ("Files", "Files 2")] == ["high", "medium"]


def test_too_many_unflagged_files_are_refused(drive, settings, told, monkeypatch):
    write(drive, {"a/1.txt": NONE, "b/2.txt": NONE, "card.txt": HIGH, "lease.txt": MEDIUM})
    scan(drive, settings)
    monkeypatch.setattr("scanner.report.contents.MOST_UNFLAGGED", 1)
    with pytest.raises(UsageError, match="at most 1 files"):
        told(levels=["none", "high"])
    assert len(told(levels=["none"], folders=[drive / "a"])["files"]) == 1
    assert len(told(levels=["high", "medium"])["files"]) == 2


def test_one_text_is_not_taken_for_a_list_of_its_letters():
    with pytest.raises(UsageError, match="folders must be a list"):
        Selection(folders="/")


@posix
def test_a_report_is_private_and_replaces_only_a_report(scanned, report, tmp_path):
    for ending in ENDINGS:
        report(ending).chmod(0o644)
        path = report(ending)
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        path.write_text("Someone's own work")
        with pytest.raises(UsageError, match="not a Drivesift report"):
            report(ending)
        assert path.read_text() == "Someone's own work"


def test_a_workbook_that_someone_has_saved_is_kept(scanned, report):
    path = report("xlsx")
    book = openpyxl.load_workbook(path)
    book.properties.lastModifiedBy = "Hanna"
    book.save(path)
    with pytest.raises(UsageError, match="not a Drivesift report"):
        report("xlsx")


@posix
def test_wrong_destinations_are_refused(scanned, settings, tmp_path):
    (tmp_path / "folder.html").mkdir()
    (tmp_path / "link.json").symlink_to(settings.key_file)
    (tmp_path / "index.csv").hardlink_to(settings.db)
    for name in ["folder.html", "link.json", "index.csv", "missing/a.html", "a.pdf", "state/key"]:
        with pytest.raises(UsageError, match=name):
            check_destination(tmp_path / name)


def test_a_failed_report_leaves_the_earlier_one(scanned, report, tmp_path, monkeypatch):
    def fill_the_disk(_, file):
        file.write(b"half")
        raise OSError("no space left")

    before = report("json").read_bytes(), sorted(tmp_path.iterdir())
    monkeypatch.setitem(writing.WRITERS, ".json", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        report("json")
    assert ((tmp_path / "report.json").read_bytes(), sorted(tmp_path.iterdir())) == before


def test_a_missing_or_foreign_database_is_refused_and_left_alone(drivesift, tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("CREATE TABLE recipes (name)")
    write(tmp_path, {"text.db": "Not a database at all, whatever its name says."})
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()}
    for name, says in [
        ("none", "no index"),
        ("other", "not a Drivesift"),
        ("text", "not a Drivesift"),
    ]:
        ran = drivesift("report", "--db", tmp_path / f"{name}.db", "--out", tmp_path / "a.html")
        assert (ran.returncode, says in ran.stderr) == (2, True)
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_empty_index_gives_a_report_that_says_so(settings, report, told):
    with open_index(settings.db, create=True):
        pass
    assert "holds no files" in report("html").read_text("utf-8")
    assert len(report("csv").read_text("utf-8").splitlines()) == 1
    assert openpyxl.load_workbook(report("xlsx")).sheetnames == ["Summary"]
    assert told()["totals"]["files"] == 0


@posix
def test_one_step_from_drive_to_report_and_no_escape_on_the_terminal(drive, drivesift, tmp_path):
    out = tmp_path / "a\x1b[2J.html"
    assert drivesift("scan", drive, "--report", out).returncode == 0  # of an empty folder
    write(drive, {"card.txt": HIGH})
    drivesift("scan", drive, "--report", out)
    assert "card.txt" in out.read_text("utf-8")
    ran = drivesift("report", "--out", out, "--level", "high", "--folder", drive)
    assert ran.stdout.endswith("a\\x1b[2J.html: of 1 file, 1 selected and 0 unread.\n")
