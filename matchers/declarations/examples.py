"""Well-known test values, which pass every check and belong to nobody."""

import re
import tomllib
from pathlib import Path

from matchers.conditions import After, Before, InTable, Is, Opens
from matchers.declarations.shorthand import ATTACHED, near
from matchers.pattern import Pattern

_LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
CARDS = frozenset(_LISTED["cards"])
IDENTIFIERS = frozenset(_LISTED["identifiers"])
SECRET_ENDINGS = tuple(_LISTED["secrets"])
SPECIMEN = Pattern("specimen", rf"\b(?:{'|'.join(_LISTED['specimens'])})\b")
_IN_ADDRESS = Before(Is(". @") & Before(ATTACHED)) | ATTACHED & After(Is(". @ /"))
_OF_TESTING = Is(" ".join(_LISTED["testing"])) & ~_IN_ADDRESS
ILLUSTRATES = near(_OF_TESTING, 30) & ~InTable() & Opens(SPECIMEN)
# About one issued card in a million has such a run.
LONG_RUN = re.compile(r"(\d)\1{7}")


def is_test_card(digits: str) -> bool:
    """
    >>> is_test_card("4242424242424242"), is_test_card("4000000000009995")
    (True, True)
    >>> is_test_card("4539148803436467")
    False
    """
    return digits in CARDS or bool(LONG_RUN.search(digits))
