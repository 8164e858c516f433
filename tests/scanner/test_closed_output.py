"""A reader that goes away, as `head` does, costs no file and no verdict."""

import os
import subprocess
import sys

import pytest

from tests.scanner.drives import write
from tests.scanner.samples import HIGH

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes")


@pytest.fixture
def closed():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(
    ("streams", "options", "status"),
    [(["stdout"], [], 3), (["stdout", "stderr"], ["--fail-on", "high"], 1), (["stderr"], [], 0)],
)
def test_a_scan_still_writes_its_report(command, drive, tmp_path, closed, streams, options, status):
    write(drive, {"order.txt": HIGH})
    line = command("scan", drive, "--report", tmp_path / "report.csv", *options)
    assert subprocess.run(line, **dict.fromkeys(streams, closed)).returncode == status
    assert "order.txt" in (tmp_path / "report.csv").read_text("utf-8")


def test_adapting_still_writes_its_model(command, drive, tmp_path, closed):
    write(drive, {f"{number}.txt": HIGH * number for number in range(1, 4)})
    line = command("adapt", drive, "--out", tmp_path / "model", "--tagger", "crf", "--no-ocr")
    assert subprocess.run(line, stdout=closed).returncode == 3
    assert any((tmp_path / "model").iterdir())
