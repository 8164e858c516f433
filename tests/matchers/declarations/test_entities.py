"""Each label as people write it. Cases are marked up as `[LABEL_OR_KIND text]`."""

import re
from pathlib import Path

import pytest

from tests.matchers.verticals import texts_of

MARKED = re.compile(r"\[(\w+) ([^]]*)\]")
ESCAPES = {r"\n": "\n", r"\t": "\t", r"\_": "\N{NO-BREAK SPACE}", r"\0": "\N{ZERO WIDTH SPACE}"}
LINES = Path(__file__).with_name("entities.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("case", [line for line in LINES if line and not line.startswith("#")])
def test_finds_what_is_marked_and_no_more_of_it(case):
    for escape, character in ESCAPES.items():
        case = case.replace(escape, character)
    marks = MARKED.findall(case)
    text = MARKED.sub(r"\2", case)
    assert marks
    for label in dict(marks):
        assert texts_of(label, text) == [value for each, value in marks if each == label and value]
