"""The British National Insurance number and NHS number."""

import re

from stdnum.gb import nhs

from matchers.declarations.identifiers.evidence import (
    NAME_IS_NEAR,
    alone_among_codes,
    fills_column,
    labelled,
    mentioned,
    personal_number,
    written_as,
)
from matchers.declarations.identifiers.writing import GAP, SPACE, digits, number_pattern
from matchers.declarations.shorthand import HAS_DIGITS

ISSUED_PREFIX = re.compile(r"(?!BG|GB|KN|NK|NT|TN|ZZ)[^DFIQUV][^DFIOQUV]")


def is_national_insurance_number(number: str) -> bool:
    """It has no checksum, but some letters are never issued. Official examples start with QQ.

    >>> is_national_insurance_number("JG103759A"), is_national_insurance_number("QQ103759A")
    (True, False)
    """
    return bool(ISSUED_PREFIX.match(number))


def is_nhs_number(number: str) -> bool:
    """
    >>> is_nhs_number("9434765870"), is_nhs_number("9434765871")
    (True, False)
    """
    return nhs.is_valid(number)


NINO = number_pattern(
    "gb_nino",
    rf"[A-Za-z]{{2}}{GAP}{digits(6)}(?:[ -]?[A-Da-d])?",
    is_national_insurance_number,
)
FULL_NINO = number_pattern(
    "gb_full_nino", rf"[A-Z]{{2}}(?:{SPACE}\d\d){{3}} ?[A-D]", is_national_insurance_number
)
NHS = number_pattern("gb_nhs", digits(10), is_nhs_number)
# A ten-digit ISBN has the same checksum, so a column must keep to the ranges of England and Wales.
ENGLISH_NHS = number_pattern("gb_english_nhs", f"[467]{digits(9)}", is_nhs_number)

# It has no checksum, and written without spaces it is also a usual form of part number.
_SPACED_OUT = ~HAS_DIGITS
NATIONAL_INSURANCE_NUMBER = personal_number(
    NINO,
    labelled("gb_nino")
    | written_as(FULL_NINO) & (_SPACED_OUT | NAME_IS_NEAR) & ~alone_among_codes(NINO),
)
NHS_NUMBER = personal_number(
    NHS, labelled("gb_nhs") | mentioned("gb_nhs") | fills_column(ENGLISH_NHS, odds=30)
)
