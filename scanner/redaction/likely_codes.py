"""Matches whatever looks like a code near a person, though nothing says that it is one.

A scan must not flag a file for these. In a copy, a case or order number that stays leads straight
back to its person, and a part number that goes is a small loss.

>>> all(map(is_code, ("HX/4471902/B", "K338120", "2024-118372", "004417", "2024.118.773")))
True
>>> any(map(is_code, ("1.250.000", "184200.55", "250000", "361/2000", "1500mg", "UTF-8")))
False
"""

import re
from collections.abc import Sequence

from matchers.conditions import After, Before, Found, InTable, Is, Keyword, Longer, Shaped, Under
from matchers.declarations.shorthand import (
    LONG_NUMBER,
    NEW_CELL,
    NEW_LINE,
    announced,
    by_pattern,
    near,
)
from matchers.engine import Matcher
from matchers.pattern import Pattern

REACH = 120  # words from a person
LEAST_SIGNS = 5
FIGURE_OR_DATE = re.compile(
    r"\d+[.,]\d{1,4}|\d{1,3}([.,]\d{3})+([.,]\d\d)?"  # with decimals, or in thousands
    r"|[1-9]\d{0,5}00|[\d.,]+(x[\d.,]+)*(-?[A-Z]?[a-z]+\d?|x\d+)"  # round, or with a unit
    r"|(19|20)\d\d[01]\d[0-3]\d"  # or a date
)
LONG_DIGITS = re.compile(r"\d{5}|(\d[-/.]?){9}")


def is_code(value: str) -> bool:
    if len(value) < LEAST_SIGNS or FIGURE_OR_DATE.fullmatch(value):
        return False
    if not any(map(str.isalpha, value)):
        return bool(LONG_DIGITS.search(value))
    return sum(map(str.isdigit, value)) >= (2 if value.isupper() and value.isalnum() else 3)


CODE = Pattern("likely_code", r"\b(?:[A-Z]+[-/.]){0,3}[A-Za-z]*\d\w*(?:[-/.,]\w+)*", is_code)
SPACED_CODE = Pattern(
    "spaced_code",
    r"\b(?:[A-Z]{2}\d\d [A-Z]{3}|\d[A-Z][A-Z\d] \d{4}|[A-Z]{3} \d\d[A-Z]"  # number plates
    r"|[A-Z]{2}-\d\d-[A-Z]{2}|\d\d?-[A-Z]{2,3}-(?:\d\d?|[A-Z]{2})"
    r"|\d{1,3} [A-Z][A-Za-z]{0,2} \d+/\d{2,4}"  # a court's file
    r"|[3-9]\d{3}(?: \d{4}){2,4})\b",  # a member's card, but no row of years
)

_GOES_ON = ~NEW_LINE & ~NEW_CELL
_MONEY = Keyword("currency")
_AMOUNT = (
    After(_MONEY) & _GOES_ON
    | Before((_MONEY | Is("%")) & _GOES_ON)
    | announced("pay", within=4)
    | Under("currency")
)
# A table's figures are what it is copied for, and its header has told which are keys.
_FIGURE = InTable() & Shaped("digits") & ~Longer(7)
_LIKELY = near(Found("PERSON EMAIL"), REACH) & ~(_AMOUNT | _FIGURE)
_REST = (
    LONG_NUMBER & ~_AMOUNT & (After(Found("CODE")) & _GOES_ON | Before(Found("CODE") & _GOES_ON))
)
_MATCHERS = (
    by_pattern("CODE", "", SPACED_CODE, _LIKELY),
    by_pattern("CODE", "", CODE, _LIKELY),
    Matcher(label="CODE", pivot=_REST, grow=_REST),
)


def with_likely_codes(matchers: Sequence[Matcher]) -> list[Matcher]:
    """Insert these matchers after those of surer codes, and before those of dates and firms."""
    after = 1 + max(number for number, each in enumerate(matchers) if each.label == "CODE")
    return [*matchers[:after], *_MATCHERS, *matchers[after:]]
