"""The Belgian national register number, and the BIS number of those who are not in the register."""

from stdnum.be import ssn

from matchers.declarations.identifiers.evidence import (
    fills_column,
    mentioned,
    personal_number,
    written_as,
)
from matchers.declarations.identifiers.writing import GAP, digits, number_pattern


def is_national_number(number: str) -> bool:
    """
    >>> is_national_number("85073003328"), is_national_number("85073003329")
    (True, False)
    """
    return ssn.is_valid(number.zfill(11))


ANY_FORM = number_pattern("be_national_number", rf"{digits(11)}|\d{{10}}", is_national_number)
DOTTED = number_pattern(
    "be_dotted_national_number", rf"\d\d\.\d\d\.\d\d{GAP}\d{{3}}[.-]\d\d", is_national_number
)

NATIONAL_NUMBER = personal_number(
    ANY_FORM, mentioned("national_id") | written_as(DOTTED) | fills_column(ANY_FORM, odds=100)
)
