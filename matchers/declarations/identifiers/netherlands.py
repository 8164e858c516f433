"""The Dutch citizen service number (burgerservicenummer)."""

from stdnum.nl import bsn

from matchers.conditions import MostOfColumn, Opens
from matchers.declarations.identifiers.evidence import (
    fills_column,
    labelled,
    mentioned,
    personal_number,
)
from matchers.declarations.identifiers.writing import digits, number_pattern


def is_bsn(number: str) -> bool:
    """One that starts with a zero is often written with eight digits.

    >>> is_bsn("111222333"), is_bsn("111222334")
    (True, False)
    """
    return not bsn.checksum(number.zfill(9)) and bsn.is_valid(number)  # the sum alone is quicker


ANY_FORM = number_pattern("nl_bsn", rf"{digits(9)}|\d{{8}}", is_bsn)
# A firm's RSIN has the same checksum, and nearly always starts with an 8.
RSIN = number_pattern("nl_rsin", f"8{digits(8)}")

BSN = personal_number(
    ANY_FORM,
    labelled("nl_bsn") & ~(labelled("company_id") & Opens(RSIN))
    | mentioned("nl_bsn")
    | fills_column(ANY_FORM, odds=11) & ~MostOfColumn(Opens(RSIN), 0.6, 1),
)
