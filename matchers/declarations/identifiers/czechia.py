"""The birth number (rodné číslo) of Czechia and Slovakia, also their health insurance number."""

from stdnum.cz import rc

from matchers.conditions import Opens
from matchers.declarations.identifiers.evidence import (
    fills_column,
    follows_name,
    labelled,
    mentioned,
    personal_number,
    written_as,
)
from matchers.declarations.identifiers.writing import GAP, SPACE, number_pattern

# Women have 50 added to the month, and anyone may have 20 added when a day's serials run out.
DATE = r"\d\d ?[0-35-8]\d ?[0-3]\d"


def is_birth_number(number: str) -> bool:
    """A spreadsheet drops the leading zeros of those born from 2000 to 2009.

    >>> is_birth_number("7103192745"), is_birth_number("7103192746")
    (True, False)
    """
    return rc.is_valid(number) or rc.is_valid(number.zfill(10))


ANY_FORM = number_pattern("cz_birth_number", rf"{DATE}{GAP}\d{{3,4}}|\d{{7,9}}", is_birth_number)
# Those issued before 1954 have nine digits and no checksum.
CHECKED = number_pattern("cz_checked_birth_number", rf"{DATE}{GAP}\d{{4}}", rc.is_valid)
WITH_SLASH = number_pattern("cz_birth_number_with_slash", rf"\d{{6}} ?/{SPACE}\d{{4}}", rc.is_valid)

BIRTH_NUMBER = personal_number(
    ANY_FORM,
    labelled("cz_birth_number")
    | mentioned("cz_birth_number") & Opens(CHECKED)
    | written_as(WITH_SLASH)
    | follows_name(CHECKED)
    | fills_column(CHECKED, odds=100, share=0.5) & fills_column(ANY_FORM, odds=100),
    general=Opens(CHECKED),
)
