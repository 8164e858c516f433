"""The Swedish personal identity number (personnummer) and coordination number."""

from stdnum import luhn
from stdnum.se import orgnr, personnummer

from matchers.conditions import Longer, Opens
from matchers.declarations.identifiers.evidence import (
    fills_column,
    follows_name,
    labelled,
    mentioned,
    personal_number,
    written_as,
)
from matchers.declarations.identifiers.writing import SPACE, number_pattern

CENTURY = "(?:19|20)?"
COORDINATION_OFFSET = 60  # added to the day, for those who are not registered as residents


def is_personnummer(number: str) -> bool:
    """A spreadsheet drops the leading zeros of those born from 2000 to 2009.

    A coordination number has month 00 or day 60 where that part of the birth date is not known.

    >>> is_personnummer("198803200016"), is_personnummer("7010632391")
    (True, True)
    >>> is_personnummer("8803200018")
    False
    """
    number = number.zfill(10)
    if not luhn.is_valid(number[-10:]):
        return False
    month, day = int(number[-8:-6]), int(number[-6:-4])
    if day >= COORDINATION_OFFSET:
        month, day = month or 1, day - COORDINATION_OFFSET or 1
    stem = f"{number[:-8]}{month:02}{day:02}{number[-4:-1]}"
    resident = stem + luhn.calc_check_digit(stem[-9:])
    return personnummer.is_valid(resident)


# A plus stands for the dash from the year in which someone turns 100.
ANY_FORM = number_pattern(
    "se_personnummer",
    rf"{CENTURY}\d\d[ .-]?[01]\d[ .-]?\d\d(?: ?[+-])?{SPACE}\d{{4}}|\d?[01]\d{{7}}",
    is_personnummer,
)
WITH_DASH = number_pattern(
    "se_personnummer_with_dash", rf"{CENTURY}\d{{6}}(?:[+-]| - ){SPACE}\d{{4}}", is_personnummer
)
# Where a person's number has the month, a firm's has 20 or more.
OF_FIRM = number_pattern("se_organisation_number", r"[25789]\d[2-9]\d{3}-\d{4}", orgnr.is_valid)

PERSONNUMMER = personal_number(
    ANY_FORM,
    labelled("se_personnummer")
    | mentioned("se_personnummer")
    | written_as(WITH_DASH)
    | follows_name(ANY_FORM) & Longer(9)
    | fills_column(ANY_FORM, odds=100),
    unlike=Opens(OF_FIRM),
)
