import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dbs.lexicons import ALL_LANGUAGES
from dbs.lexicons.type_cues import NO_TYPE, type_cues
from extractors import text_blocks
from matchers.document_types import DOCUMENT_TYPES
from matchers.type_detection import RULES, TypeGuess, guess_type
from matchers.type_evidence import Opening
from matchers.words import split_words
from scanner import Settings
from scanner.detection import load_detector
from scanner.reading.document_type import TYPES_OF_FORMATS

EXAMPLES = Path(__file__).with_name("document_types.txt").read_text("utf-8")
CASES = dict(case.split("\n", 1) for case in EXAMPLES.split("== ")[1:])


def guess(text):
    [reading] = load_detector(Settings()).read(text_blocks(text))
    has_records = reading.vertical.columns is not None
    return guess_type(Opening(reading.vertical.words, reading.entities, has_records))


@pytest.mark.parametrize("case", CASES)
def test_a_text_gets_its_type_and_a_look_alike_gets_none(case):
    assert (guess(CASES[case]).type or NO_TYPE) == case.split()[0]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("2024-03_invoice4471.pdf", "invoice"),
        ("NorlandFaktúra.pdf", "invoice"),
        ("invoice template.pdf", None),
        ("payslip.pdf", None),
        ("scan.pdf", None),
    ],
)
def test_a_name_gives_only_the_last_point(name, expected):
    assert guess("Invoice 4471\nTotal 120.00").with_name(name) == expected


def test_a_name_alone_gives_no_type_and_changes_none():
    assert guess("Harriet Voss owes 120.00").with_name("invoice.pdf") is None
    assert TypeGuess("payslip").with_name("invoice.pdf") == "payslip"


@pytest.mark.parametrize("language", [each for each in ALL_LANGUAGES if each.is_trainable])
def test_each_language_whose_prose_is_read_has_cues_for_every_type(language):
    tables = tomllib.loads((language.folder / "document_types.toml").read_text("utf-8"))
    assert tables.keys() == {*RULES, "mail", NO_TYPE}
    assert all(table.keys() <= {"titles", "labels", "phrases"} for table in tables.values())


def test_every_type_can_be_given():
    assert {*RULES, *TYPES_OF_FORMATS.values()} - {None} == DOCUMENT_TYPES.keys()


CUES = sorted(" ".join(words) for words in type_cues().by_words)


def test_no_cue_gives_a_type_alone():
    guesses = {guess_type(Opening(split_words(cue), [], has_records=False)) for cue in CUES}
    assert guesses == {TypeGuess()}


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(CUES) | st.sampled_from(["\n", "\t", ":", "İ", "ß", "́", "ﬁ"])))
def test_cues_without_a_person_or_an_amount_make_no_document(pieces):
    text = Opening(split_words(" ".join(pieces)), [], has_records=False)
    assert guess_type(text).type in (None, "mail")
