"""Passports, ID cards and driving licences of any country."""

import re
from itertools import cycle

from matchers.conditions import After, Before, Is, Keyword, Shaped, Under
from matchers.declarations.fields import after_qualified, right_after
from matchers.declarations.identifiers.evidence import NEAR_KEYWORD, keyword
from matchers.declarations.identifiers.writing import compact, is_dummy
from matchers.declarations.shorthand import ANNOUNCED_AS_OTHER, by_pattern
from matchers.pattern import Pattern

MISREAD_DIGITS = str.maketrans("OoQDIlZSGB", "0000112568")
# Every layout (TD1 to TD3) has the birth date, sex and expiry date in a row.
CHECKED_DATES = re.compile(r"(?=(\d{7})[MFXK<~](\d{7}))")
DOCUMENT_LENGTHS = range(7, 17)
DATE = re.compile(
    r"(\d\d?[ -]\d\d?[ -]|\d\d?-?[A-Z]{3}-?|\d{4}-)(19|20)?\d\d|(19|20)\d\d-?[01]\d-?[0-3]\d"
)


def is_machine_readable_zone(value: str) -> bool:
    """One of the two dates may be misread, if the filler shows what the lines are.

    >>> is_machine_readable_zone("7408122F12O4159NLD<<<<<<<<<<<6")
    True
    >>> is_machine_readable_zone("7408123F1204158NLD<<<<<<<<<<<6")
    False
    """
    enough = any if "<<" in value else all
    repaired = value.replace(" ", "").translate(MISREAD_DIGITS)
    return any(enough(map(_has_check_digit, dates)) for dates in CHECKED_DATES.findall(repaired))


def _has_check_digit(field: str) -> bool:
    weighted = (int(digit) * weight for digit, weight in zip(field[:-1], cycle((7, 3, 1))))
    return sum(weighted) % 10 == int(field[-1]) and not is_dummy(field)


def is_document_number(value: str) -> bool:
    """
    >>> is_document_number("NX4K82PL7"), is_document_number("12-03-2031")
    (True, False)
    """
    is_other = DATE.fullmatch(value.upper()) or value.startswith("0x")
    return len(compact(value)) in DOCUMENT_LENGTHS and not is_other and not is_dummy(value)


# OCR reads the filler as guillemets, which are tildes in the skeleton, or as a small c or k.
ZONE_CHARACTER = "[A-Z0-9<~cklo]"
ZONE_LINE = rf"[A-Z0-9]{ZONE_CHARACTER}{{4}}(?: ?{ZONE_CHARACTER}){{20,45}}"
ZONE = Pattern("mrz", rf"\b{ZONE_LINE}(?:\s{{1,4}}{ZONE_LINE}){{0,2}}", is_machine_readable_zone)
NUMBER = Pattern(
    "document_number",
    # The surname on a British licence may stand apart, as may a series: not DL, ID, NO, OP or RP.
    r"\b(?:[A-Z]{5} \d{6} ?[A-Z][A-Z9] ?\d[A-Z]{2}"
    r"|(?:[A-Z][ -]|[A-CE-HJ-MPS-Z][A-Z] |[A-Z]{2}-)?[A-Za-z]{0,8}\d[A-Za-z0-9]*"
    r"(?:[ -][A-Z]{0,2}\d[A-Z0-9]*){0,4})\b",
    is_document_number,
    greedy=True,
)
_LABEL = keyword("passport")
_NUMBER_SIGN = (
    Keyword("qualifier")
    | Is("# (")
    | Is(",") & Before(Keyword("qualifier"))
    | Is(".") & After(Keyword("qualifier") | _LABEL)
)
_QUALIFIED_LABEL = _LABEL | Keyword("qualifier") & After(_LABEL)

MACHINE_READABLE_ZONE = by_pattern(
    "NATIONAL_ID", "mrz", ZONE, Shaped("initial capitals alphanumeric"), most=150
)
DOCUMENT_NUMBER = by_pattern(
    "NATIONAL_ID",
    "identity_document",
    NUMBER,
    NEAR_KEYWORD
    & (
        right_after(_LABEL, _NUMBER_SIGN)
        | (Under("passport") | after_qualified(_QUALIFIED_LABEL)) & ~ANNOUNCED_AS_OTHER
    ),
)
