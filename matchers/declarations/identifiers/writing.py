"""How people write numbers down."""

import re
from collections.abc import Callable

from matchers.declarations.examples import IDENTIFIERS
from matchers.pattern import Pattern

SPACE = r"(?: ?\r?\n ?| )?"
GAP = rf"(?: ?[./-])?{SPACE}"
COUNTING = "01234567890 9876543210"
NOT_ALPHANUMERIC, NOT_DIGITS = re.compile(r"\W+"), re.compile(r"\D+")
SHORTEST_COUNTING_DUMMY = 9
BITS = {"0", "1"}


def digits(count: int) -> str:
    """An expression for so many digits, grouped in any way."""
    return rf"\d(?:{GAP}\d){{{count - 1}}}"


def compact(value: str) -> str:
    """
    >>> compact("jg 10-37.59 a")
    'JG103759A'
    """
    return NOT_ALPHANUMERIC.sub("", value).upper()


def is_dummy(value: str) -> bool:
    """
    >>> is_dummy("123-45-6789"), is_dummy("AA 00 00 00 A"), is_dummy("536-90-4399")
    (True, True, False)
    """
    if compact(value) in IDENTIFIERS:
        return True
    figures = value if value.isdigit() else NOT_DIGITS.sub("", value)
    if len(figures) >= SHORTEST_COUNTING_DUMMY and figures in COUNTING:
        return True
    return len(figures) > 4 and (len(set(figures)) == 1 or set(figures) == BITS)


def number_pattern(name: str, expression: str, is_valid: Callable[[str], object] = bool) -> Pattern:
    """Whole numbers that are no dummies. `is_valid` gets them in compact form."""
    return Pattern(
        name,
        rf"\b(?:{expression})\b",
        lambda value: not is_dummy(value) and is_valid(compact(value)),
    )
