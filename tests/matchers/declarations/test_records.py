"""Whether records are about people, and what is private in them, in whole files."""

import re
from pathlib import Path

import pytest

import scanner

_, *PARTS = re.split(r"(?m)^== (.+)\n", Path(__file__).with_name("records.txt").read_text("utf-8"))
FILES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))


@pytest.mark.parametrize("case", FILES)
def test_a_file_gets_its_level_and_count_of_people(case, tmp_path):
    name, level, *people = case.split()
    (tmp_path / name).write_text(FILES[case], "utf-8")
    result = scanner.inspect_file(tmp_path / name)
    assert result.level in ((None, "none", "low") if level == "harmless" else (level,)), (
        result.reasons
    )
    assert all(result.people == int(count) for count in people)
