import os
import time

import pytest

from extractors.disk import unlimited
from scanner.sources.local.change_time import changed_ns


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (r"C:\share\ends in a dot.", r"\\?\C:\share\ends in a dot."),
        ("C:/share/inner/../nul", r"\\?\C:\share\nul"),
        (r"\\server\share\a.txt", r"\\?\UNC\server\share\a.txt"),
        (r"\\?\C:\share", r"\\?\C:\share"),
    ],
)
def test_the_long_form_of_a_path(path, expected):
    assert unlimited(path) == expected


def test_a_relative_path_has_a_long_form(drive, monkeypatch):
    monkeypatch.chdir(drive)
    assert unlimited("a.txt") == rf"\\?\{drive}\a.txt"


def test_the_change_time_moves_when_the_modification_time_is_put_back(drive):
    (file := drive / "a.txt").write_text("one")
    os.utime(file, (1e9, 1e9))
    before = changed_ns(str(file), file.stat())
    time.sleep(0.05)  # longer than a tick of the clock
    file.write_text("two")
    os.utime(file, (1e9, 1e9))
    assert before < changed_ns(str(file), file.stat()) <= time.time_ns()
