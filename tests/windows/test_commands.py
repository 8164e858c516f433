"""The installed command, as a user of Windows runs it."""

import json
import os
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
import xlsxwriter
from fpdf import FPDF
from PIL import Image, ImageDraw, ImageFont

from tests.permissions import is_private, unwritable
from tests.scanner.samples import CARD, HIGH, NONE

NAME = "smlouva Řež 契約.txt"


@pytest.fixture
def rows(home):
    def rows(columns="level"):
        with closing(sqlite3.connect(home / "index.db")) as index:
            found = index.execute(f"SELECT path, {columns} FROM documents").fetchall()
        return {path.rpartition("\\")[2]: " ".join(map(str, rest)) for path, *rest in found}

    return rows


def test_an_audit_from_scan_to_copies(drivesift, home, drive, rows):
    (drive / NAME).write_text(HIGH)
    (drive / "notes.txt").write_text(NONE)
    assert NAME in drivesift("scan", drive, "--no-ocr")
    assert rows() == {NAME: "high", "notes.txt": "none"}

    (drive / "notes.txt").write_text(HIGH)
    (drive / NAME).rename(drive / f"2 {NAME}")
    drivesift("scan", drive, "--no-ocr")
    assert rows() == {f"2 {NAME}": "high", "notes.txt": "high"}

    for report in (home / "zpráva.html", home / "zpráva.xlsx", home / "zpráva.html"):
        drivesift("report", "--out", report)
    assert NAME in drivesift("find", stdin=CARD)

    drivesift("redact", drive, "--out", home / "kopie 写し")
    copies = list((home / "kopie 写し").iterdir())
    assert len(copies) == 2
    assert all("pays by" in copy.read_text() and CARD not in copy.read_text() for copy in copies)

    made = ["klíč", "index.db", "zpráva.html", "zpráva.xlsx", "kopie 写し", *copies]
    assert [name for name in made if not is_private(home / name)] == []
    assert not any((home / "temp").iterdir())


def test_a_watcher_alerts_and_keeps_its_files_private(start, printed, home, drive):
    alerts = home / "výstrahy.jsonl"
    watcher = start("watch", drive, "--no-ocr", "--alerts", alerts)

    def wait_for(event):
        for _ in range(300):
            lines = alerts.read_bytes().splitlines() if alerts.exists() else []
            if found := [each for each in map(json.loads, lines) if each["event"] == event]:
                return found[0]
            assert watcher.poll() is None, printed.read_bytes()
            time.sleep(0.2)
        pytest.fail(f"no {event} alert")

    wait_for("summary")
    (drive / NAME).write_text(HIGH)
    assert wait_for("flagged")["path"] == str(drive / NAME)
    made = [alerts, *home.glob("index.db*")]
    assert {path.name[:13] for path in made} >= {"index.db-wal", "index.db-shm", "index.db-lock"}
    assert [path.name for path in made if not is_private(path)] == []


def test_native_libraries_read_from_any_folder(drivesift, drive, rows):
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("helvetica")
    pdf.write(text=HIGH)
    pdf.output(drive / "a.pdf")
    with xlsxwriter.Workbook(drive / "a.xlsx") as workbook:
        workbook.add_worksheet().write(0, 0, HIGH)
    picture = Image.new("L", (1100, 300), "white")
    ImageDraw.Draw(picture).text((20, 120), HIGH, font=ImageFont.load_default(32))
    picture.save(drive / "a.png")
    with closing(sqlite3.connect(drive / "a.db", isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (note)")
        database.execute("INSERT INTO notes VALUES (?)", [HIGH])  # it stays in the log
        drivesift("scan", drive, "--exclude", "*.db-*")
    assert rows() == dict.fromkeys(["a.pdf", "a.xlsx", "a.png", "a.db"], "high")


def test_a_model_is_trained_into_any_folder(drivesift, home):
    person = {"start": 0, "end": 11, "label": "PERSON"}
    documents = ({"text": f"{HIGH} Order {number}.", "spans": [person]} for number in range(5))
    (home / "štítky.jsonl").write_text("\n".join(map(json.dumps, documents)))
    drivesift("train", "štítky.jsonl", "--tagger", "crf", "--out", "můj model")
    assert (home / "můj model/model.crfsuite").stat().st_size
    assert is_private(home / "můj model")


def test_an_edit_that_keeps_size_and_time_is_read(drivesift, drive, rows):
    file = drive / "notes.txt"
    file.write_text(NONE * 80 + " " * len(HIGH.strip()) + "\n" + NONE * 80)
    before = file.stat()
    drivesift("scan", drive, "--no-ocr")
    assert rows() == {"notes.txt": "none"}
    with file.open("r+") as edited:
        edited.write(NONE * 80 + HIGH + NONE * 80)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size
    drivesift("scan", drive, "--no-ocr")
    assert rows() == {"notes.txt": "high"}


@pytest.mark.skipif("TEST_SHARE" not in os.environ, reason="needs the UNC path of an empty share")
def test_a_share_with_long_and_odd_names(drivesift, rows):
    share = os.environ["TEST_SHARE"]
    deep = Path(rf"\\?\UNC{share[1:]}", *["a long name " * 5 + "ř"] * 5)
    deep.mkdir(parents=True)
    for name in ("deep.txt", "ends in a dot."):
        (deep / name).write_text(HIGH)
    drivesift("scan", share, "--no-ocr")
    assert rows("level, exposure, owner IS NOT NULL") == dict.fromkeys(
        ["deep.txt", "ends in a dot."], "high everyone 1"
    )


@pytest.mark.parametrize("command", [["scan", "--report"], ["redact", "--out"]])
def test_an_unwritable_folder_is_named(command, drivesift, home, drive):
    (home / "zamčeno").mkdir()
    with unwritable(home / "zamčeno") as folder:
        out = folder / "report.html" if command[0] == "scan" else folder
        assert f"{out}: Access" in drivesift(*command, out, drive, status=2)


def test_an_index_in_an_unwritable_folder_can_be_read(drivesift, home, drive):
    (drive / NAME).write_text(HIGH)
    db = home / "archiv/index.db"
    drivesift("scan", drive, "--no-ocr", "--db", db)
    with unwritable(db.parent):
        assert NAME in drivesift("query", "--db", db, "SELECT path FROM flagged")


def test_a_redirected_error_is_utf_8(drivesift):
    assert NAME in drivesift("scan", NAME, status=2)


def test_the_report_is_written_though_nobody_reads_the_output(start, home, drive):
    (drive / NAME).write_text(HIGH)
    scan = start("scan", drive, "--no-ocr", "--report", "zpráva.html", stdout=subprocess.PIPE)
    scan.stdout.close()
    assert scan.wait(90) == 3
    assert (home / "zpráva.html").exists()
