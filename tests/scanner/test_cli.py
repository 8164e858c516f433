import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import typer

from scanner.cli import app
from tests.scanner.samples import CARD, EXAMPLE_DRIVE, HIGH, LOW, MEDIUM

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and any file name")


def test_the_summary_counts_every_file_and_gives_reasons(drivesift):
    result = drivesift("scan", EXAMPLE_DRIVE)
    counts = re.findall(r"^ +(\d+)  (?:high|medium|low|none|unread)$", result.stdout, re.MULTILINE)
    files = sum(path.is_file() for path in EXAMPLE_DRIVE.rglob("*"))
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith(f"{files} files")
    assert sum(map(int, counts)) == files
    assert "1  encrypted" in result.stdout
    assert "National ID" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["scan", "no-such-folder"], "no-such-folder"),
        (["scan", ".", "--wrokers", "2"], "--wrokers"),
        (["scan", ".", "--workers", "0"], "--workers"),
        (["scan", ".", "--fail-on", "severe"], "severe"),
        (["scan", ".", "--model", "no-such-model"], "no-such-model"),
        (["scan", ".", "--db", "mysql://user:hunter2@host/db"], "postgresql://"),
        (["query", "SELECT 1"], "index.db"),
        (["inspect", "no-such-file"], "no-such-file"),
        (["dismiss"], "--value"),
        (["evaluate", "no-such-file"], "no-such-file"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(drivesift, settings, arguments, named):
    result = drivesift(*arguments)
    assert result.returncode == 2
    assert len(result.stderr.splitlines()) == 1
    assert named in result.stderr
    assert not settings.db.exists()


def test_fail_on(drivesift, drive):
    (drive / "a.txt").write_text(MEDIUM)
    statuses = [
        drivesift("scan", drive, "--fail-on", each).returncode for each in ("low", "high", "unread")
    ]
    assert statuses == [1, 0, 0]
    (drive / "b.pdf").write_bytes(b"%PDF-1.4 and no more")
    assert drivesift("scan", drive, "--fail-on", "unread").returncode == 1


def test_inspect_json_has_a_line_for_each_file_and_offsets_into_the_unchanged_text(
    drivesift, drive
):
    text = "Přeji 😀 hezký den\r\n" + HIGH
    (drive / "a.txt").write_bytes(text.encode())
    (drive / "b.pdf").write_bytes(b"%PDF-1.4 and no more")
    broken, read = map(
        json.loads,
        drivesift("inspect", "--json", drive / "b.pdf", drive / "a.txt").stdout.splitlines(),
    )
    assert (broken["status"], broken["level"], broken["entities"]) == ("failed", None, [])
    assert (read["text"], read["level"]) == (text, "high")
    assert [(text[e["start"] : e["end"]], e["label"], e["location"]) for e in read["entities"]] == [
        ("Helen Marsh", "PERSON", "line 2"),
        (CARD, "CARD", "line 2"),
    ]


def test_inspect_shows_entities_reasons_and_the_vertical(drivesift, drive, settings):
    (drive / "a.txt").write_text(HIGH)
    shown = drivesift("inspect", drive / "a.txt").stdout
    assert f"[Helen Marsh PERSON] pays by card number [{CARD} CARD]" in shown
    assert "- Payment card at line 1" in shown
    table = drivesift("inspect", "--vertical", drive / "a.txt").stdout
    assert re.search(r"^Helen +B-PERSON [\d.]+ +given name.*\* PERSON", table, re.MULTILINE)
    assert re.search(r"^1488 .*grouped_card +\.\.\.$", table, re.MULTILINE)
    assert not settings.db.parent.exists()


@on_linux
def test_users_text_stays_text(drivesift, drive):
    name = "[red]\x1b[2J.txt"
    (drive / name).write_text(f"\x1b[31m {HIGH}")
    outputs = [
        drivesift("scan", drive),
        drivesift("inspect", drive / name),
        drivesift("query", "SELECT path FROM flagged"),
    ]
    for result in outputs:
        assert "\x1b" not in result.stdout
        assert "[red]\\x1b[2J.txt" in result.stdout
    assert (
        drivesift("query", "SELECT '=1+1' AS a, -2 AS b", "--format", "csv").stdout
        == "a,b\n'=1+1,-2\n"
    )


def test_a_value_is_dismissed_from_standard_input(drivesift, drive):
    (drive / "a.txt").write_text(HIGH)
    drivesift("scan", drive)
    assert (
        "1 file scored again"
        in drivesift("dismiss", "--value", "-", "--note", "test card", stdin=f"{CARD}\n").stdout
    )
    assert "test card" in drivesift("dismiss", "--list").stdout
    assert (
        drivesift("query", "SELECT level FROM documents", "--format", "json").stdout
        == '{"level": "low"}\n'
    )


@pytest.fixture
def busy_scan(command, drive, settings, sql):
    """A scan that has stored its first file, and will be on its second for long."""
    (drive / "a.txt").write_text(HIGH)
    (drive / "b.txt").write_text(LOW * 1_500_000)
    (drive / "c.mp4").write_text(MEDIUM)  # by its ending it comes last
    with subprocess.Popen(
        command("scan", drive), stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        scan = psutil.Process(process.pid)
        try:
            # The first child lists the drive, and the second is started once the index is made.
            while not (len(scan.children()) > 1 and sql("SELECT 1 FROM documents")):
                assert process.poll() is None
                time.sleep(0.05)
            yield process, max(scan.children(), key=psutil.Process.create_time)
        finally:
            process.kill()


@on_linux
def test_ctrl_c_stops_the_workers_and_keeps_finished_work(busy_scan, levels):
    process, worker = busy_scan
    assert worker.nice() >= 10
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate()[1] == "drivesift: stopped; finished work is kept\n"
    assert (process.returncode, worker.is_running(), levels()) == (3, False, {"a.txt": "high"})


@on_linux
def test_a_worker_that_dies_costs_only_its_file(busy_scan, levels):
    process, worker = busy_scan
    worker.kill()
    assert process.wait() == 0
    assert levels() == {"a.txt": "high", "b.txt": None, "c.mp4": "medium"}


def test_scanning_imports_no_torch_and_opens_no_connection():
    script = f"""
import os, sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(9))
from pathlib import Path
from scanner import inspect_file, scan
levels = [inspect_file(path).level for path in Path({str(EXAMPLE_DRIVE)!r}).rglob("*.*")]
print("high" in levels, "torch" in sys.modules, os.environ["ORT_DISABLE_TELEMETRY"])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True False 1\n"


def test_every_command_and_option_is_in_the_docs():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
    for name, command in typer.main.get_command(app).commands.items():
        assert f"## {name}" in manual
        parts = getattr(command, "commands", {name: command}).values()
        for option in (option for part in parts for each in part.params for option in each.opts):
            assert option in manual or not option.startswith("--")


@on_linux
def test_a_closed_pipe_is_status_3_and_silent(command, drive):
    with subprocess.Popen(
        command("scan", drive), stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 3)
