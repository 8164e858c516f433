import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize("arguments", [("query", "SELECT 'Řež 契約'"), ("scan", "Řež 契約")])
def test_results_and_errors_are_utf_8_whatever_the_code_page(
    arguments, drivesift, ask, drive, monkeypatch
):
    ask("scan", drive, "--no-ocr")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = drivesift(*arguments)
    assert "Řež 契約" in done.stdout + done.stderr


def test_a_wrong_call_keeps_its_status_when_errors_go_to_a_closed_pipe(command, drive):
    reading, writing = os.pipe()
    os.close(reading)
    status = subprocess.call(command("scan", drive / "missing"), stderr=writing)
    os.close(writing)
    assert status == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_a_scan_needs_no_standard_streams(command, drive):
    closing = ["sh", "-c", '"$@" >&- 2>&-', "sh"]
    assert subprocess.call([*closing, *command("scan", drive, "--no-ocr")]) == 0
