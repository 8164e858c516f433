"""One drive's life, told to an index of each sort. Every command must answer alike."""

import json
import os
import random
import re
import shutil
import string
import sys
from itertools import zip_longest

import openpyxl
import pytest

from scanner import scan
from tests.files import zip_file
from tests.indexes import spelt_out
from tests.scanner.drives import write
from tests.scanner.samples import CARD, EXAMPLE_DRIVE, HIGH, LOW, MEDIUM, NONE

pytestmark = pytest.mark.index_in("postgres")

RECENT_TIME = re.compile(r"\b20[2-9]\d-\d\d-\d\d[ T]\d\d:\d\d[:.\d]*|\d+ \w+ 20[2-9]\d,? \d\d:\d\d")
# Names whose order, or whose place in a range, depends on the collation.
NEIGHBOURS = ["hr", "HR", "hr-old", "hr.d", "hr0", "h r", "hř", "h_", "h%", "Z", "caf\udce9"]
QUERIES = [
    "SELECT * FROM documents ORDER BY path",
    "SELECT * FROM flagged ORDER BY score DESC, path",
    "SELECT * FROM findings ORDER BY path, label, masked, fingerprint, whose, kind NULLS FIRST",
    """SELECT path, event, level_before, level, moved_from, cause FROM history
       ORDER BY path, time, event""",
    "SELECT root, version, settings, unread, command FROM audits ORDER BY started",
    "SELECT sum(size) AS bytes, avg(2) AS mean, min(modified) AS first FROM documents",
]


@pytest.fixture
def alike(ask, db, tmp_path):
    """Runs a command on both, and gives what it printed and wrote."""

    def on(index, arguments, out):
        status, said = ask(*arguments, "--db", spelt_out(index))
        said = (said + (_text_of(out) if out else "")).replace(str(index), "INDEX")
        assert "hunter2" not in said
        return status, RECENT_TIME.sub("TIME", re.sub(r" +", " ", said))

    def alike(*arguments, out=None, status=0):
        in_file, on_server = (on(index, arguments, out) for index in (tmp_path / "index.db", db))
        for one, other in zip_longest(*(each[1].split(",") for each in (in_file, on_server))):
            assert one == other, arguments  # in pieces, which can be told apart at a glance
        assert in_file[0] == on_server[0] == status, in_file
        return in_file[1]

    return alike


def _text_of(report):
    if report.suffix != ".xlsx":
        return report.read_text("utf-8")
    sheets = openpyxl.load_workbook(report)
    return ",".join(str(cell) for sheet in sheets for row in sheet.values for cell in row)


def _long_folder():
    """Too long for a B-tree, and too random to be compressed."""
    letters = random.Random(0).choices(string.ascii_letters, k=3_600)
    return "/".join("".join(letters[at : at + 200]) for at in range(0, len(letters), 200))


@pytest.mark.skipif(sys.platform != "linux", reason="needs its names")
def test_every_command_gives_the_same_answer(alike, drive, tmp_path):
    shutil.copytree(EXAMPLE_DRIVE, drive / "examples")
    write(drive, {f"{name}/a.txt": f"{HIGH}{name!a}" for name in NEIGHBOURS})
    write(drive, {f"{_long_folder()}/lease.txt": MEDIUM, f"{_long_folder()}/b.pdf": "%PDF-1.4"})
    write(drive, {"old.txt": LOW, "odd.json": json.dumps({"a\0b": HIGH, "c\ud800": MEDIUM})})
    write(drive, {"odd.zip": zip_file({"100% 'a'\\b.txt": HIGH})})
    os.utime(drive / "hr-old/a.txt", (0, -1))
    with (drive / "huge.bin").open("wb") as huge:
        huge.truncate(2**38)
    alike("scan", drive, "--no-ocr")
    alike("scan", drive / _long_folder(), "--no-ocr")
    alike("dismiss", drive / _long_folder(), "--note", "ours")
    alike("dismiss", drive / "hr")
    alike("dismiss", "--value", CARD)
    alike("dismiss", "--undo", 3)
    alike("dismiss", "--list")
    (drive / "HR").rename(drive / "moved")
    shutil.rmtree(drive / "h_")
    write(drive, {"old.txt": HIGH, "Z/a.txt": NONE})
    alike("scan", drive, "--no-ocr", "--exclude", "hr0", "--fail-on", "high", status=1)
    for ending in ("json", "csv", "xlsx", "html"):
        out = tmp_path / f"report.{ending}"
        assert "hr-old" in alike("report", "--out", out, out=out)
    out = tmp_path / "part.json"
    for only in (["--folder", drive / "hr.d"], ["--label", "card"], ["--level", "low"]):
        alike("report", "--out", out, *only, out=out)
    for values in (["Helen Marsh"], ["Marsh", CARD, "--json", "--list-unread"]):
        assert "hr-old" in alike("find", *values)
    assert alike("scope", drive / "hr", drive / "h%", "/no/Z", "/no/a").startswith("2 files")
    alike("scope", drive, "--json", "--list-unread")
    assert alike("forget", drive, "--excluded") == "Forgot 1 file.\n"
    alike("status", drive, status=3)
    for sql in QUERIES:
        assert alike("query", sql, "--format", "json")
    for format in ("table", "csv"):
        alike("query", QUERIES[0], "--format", format)


def test_a_nul_in_the_name_of_an_attachment_stops_no_scan(drive, settings, sql):
    header = "Content-Disposition: attachment; filename*=utf-8''a%00b.txt"
    start = "From: a@example.org\nSubject: Order\nContent-Type: multipart/mixed; boundary=b"
    write(drive, {"a.eml": f"{start}\n\n--b\n{header}\n\n{HIGH}\n--b--\n"})
    scan(drive, settings)
    [(location,)] = sql("SELECT location FROM findings WHERE label = 'CARD'")
    assert location == "#1 ***.txt › line 1"
