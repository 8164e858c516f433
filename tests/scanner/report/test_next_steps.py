"""What a report tells its reader to do."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from scanner import scan
from scanner.cli import main
from tests.files import zip_file
from tests.indexes import plain_sql
from tests.scanner.drives import changed, write
from tests.scanner.report.office import UNREADABLE
from tests.scanner.samples import HIGH, NONE

AWKWARD = '-it\'s  "$HOME" `é` *;&\\x41'


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("bash"), reason="needs odd names")
@pytest.mark.parametrize("name", [AWKWARD, AWKWARD + os.fsdecode(b"\n\xe9\x1b")], ids=[1, 2])
def test_every_offered_command_runs_as_printed(tmp_path, name, monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["drivesift", *map(str, words)])
        main()
        return capsys.readouterr().out

    def run_in_shell(line):
        script = f"drivesift() {{ printf '%s\\0' \"$@\"; }}; {line}"
        words = subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout
        return run(*map(os.fsdecode, words.split(b"\0")[:-1]))

    drive, db = tmp_path / name, tmp_path / f"{AWKWARD}.db"
    write(drive, {f"{n}.txt": f"{HIGH}It is order {n}.\n" for n in range(4)})
    write(drive, {"broken.zip": zip_file({"a.txt": NONE})[:-30], f"{AWKWARD[:9]}.txt": HIGH})
    write(tmp_path, {"own.toml": "[levels]\nPERSON = 'medium'\n"})
    monkeypatch.chdir(tmp_path)
    own = ["--db", db.name, "--key-file", f"{name}.key", "--settings", "own.toml"]
    run("scan", drive, *own, "--workers", 1, "--no-ocr", "--exclude", "*it's*.txt")
    run("dismiss", drive / "0.txt", *own)
    plain_sql(db, "UPDATE _files SET owner = ? WHERE path LIKE '%_1.txt'", AWKWARD)
    plain_sql(db, "UPDATE _files SET owner = NULL, waits_for = 'ocr' WHERE path LIKE '%2.txt'")
    plain_sql(db, "UPDATE _files SET status = 'partial' WHERE path LIKE '%2.txt'")
    for out in ("a.html", "a.json"):
        run("report", "--db", db.name, "--folder", drive, "--kind", "Payment card", "--out", out)
    said, page = json.loads(Path("a.json").read_bytes()), Path("a.html").read_text("utf-8")
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")

    for number, owner in enumerate(said["owners"], 1):
        assert "1 selected" in run_in_shell(owner["worklist"])
        assert (
            openpyxl.load_workbook(f"worklist-{number}.xlsx")["Files"]["F2"].value == owner["owner"]
        )
    printed = list(map(html.unescape, re.findall('<code class="command">(.*?)</code>', page)))
    assert [line.split()[1] for line in printed] == ["report", *["dismiss"] * 3, "scan", "scan"]
    assert page.count("drivesift ") == len(printed)
    monkeypatch.setattr("scanner.reading.ocr_pass.installed_extras", set)
    for line in printed:
        assert run_in_shell(line)
    audits = [json.loads(it) for (it,) in plain_sql(db, "SELECT settings FROM audits")]
    assert [(it["levels"], it["exclude"]) for it in audits] == [
        ({"PERSON": "medium"}, ["*it's*.txt"])
    ] * 3
    assert [["--ocr"] in it["options"] for it in audits] == [False, True, False]
    assert plain_sql(db, "SELECT count(*), sum(dismissed) FROM documents") == [(5, 4)]


def test_each_cause_has_its_next_step_owner_and_exposure(drive, settings, pretend, told):
    causes = {
        "store.bak": (b"PGDMP\1\x0e" + bytes(99), {}, "scan an export"),
        "blob.bin": (UNREADABLE, {}, "saved as PDF"),
        "locked.zip": (
            zip_file({"a.txt": NONE, "b.txt": NONE}, encrypted=["b.txt"]),
            {},
            "password",
        ),
        "broken.zip": (zip_file({"a.txt": NONE})[:-30], {}, "repair"),
        "large.txt": (NONE * 99, {}, "Raise max_file_size"),
        "deep.txt": (NONE, {"status": "too_large", "level": None}, "split"),
        "scan.txt": (NONE, {"status": "partial", "waits_for": "ocr", "setback": "off"}, "with OCR"),
        "mail.txt": (NONE, {"status": "partial", "waits_for": "new"}, "Install drivesift[new]"),
        "finnish.txt": (
            NONE,
            {"status": "partial", "unknown_language": True},
            "reads the language",
        ),
        "part.txt": (NONE, {"status": "partial"}, "check the part"),
        "denied.txt": (NONE, {"status": "failed", "level": None, "setback": "no"}, "may read it"),
        "away.txt": (NONE, {"unseen": "no answer"}, "list the folder"),
        "left.txt": (NONE, {"unseen": "skipped", "excluded": True}, "without the exclusion"),
    }
    write(drive, {name: content for name, (content, *_) in causes.items()})
    scan(drive, changed(settings, max_file_size=0.005))
    for name, (_, columns, _) in causes.items():
        pretend(f"*{name}", **columns, owner=name, exposure="everyone")
    said = told()
    steps = {Path(row["path"]).name: row["next_step"] for row in said["unread"]}
    assert [name for name, (*_, words) in causes.items() if words not in steps[name]] == []
    rows = said["unread_causes"]
    assert {row["owners"][0]: row["next_step"] for row in rows} == steps
    assert rows[0]["owners"] == ["store.bak"]
    # No command line has the settings of that scan, and with others it would read everything anew.
    assert [(row["open_to_everyone"], row["commands"]) for row in rows] == [(1, [])] * len(causes)
