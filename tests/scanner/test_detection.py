from pathlib import Path

import pytest

from scanner import Settings
from scanner.detection import detection_version


@pytest.mark.parametrize(
    "changed", ["formats/pdf.py", "declarations/ownership.json", "tries/keywords.npy"]
)
def test_an_upgrade_of_what_reads_changes_the_version(monkeypatch, changed):
    before, read = detection_version(Settings()), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path) + b"+" * path.match(changed))
    assert detection_version(Settings()) != before
