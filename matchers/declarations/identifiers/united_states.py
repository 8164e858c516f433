"""The Social Security number of the United States."""

from stdnum.us import ssn

from matchers.conditions import Opens
from matchers.declarations.identifiers.evidence import (
    NAME_IS_NEAR,
    alone_among_codes,
    labelled,
    mentioned,
    personal_number,
    written_as,
)
from matchers.declarations.identifiers.writing import GAP, SPACE, number_pattern


def is_ssn(number: str) -> bool:
    """It has no checksum, but some ranges are never issued.

    >>> is_ssn("536904399"), is_ssn("666904399")
    (True, False)
    """
    return ssn.is_valid(number.zfill(9))


ANY_FORM = number_pattern("us_ssn", rf"\d{{3}}{GAP}\d\d{GAP}\d{{4}}|\d{{8}}", is_ssn)
DASHED = number_pattern("us_dashed_ssn", rf"\d{{3}}-{SPACE}\d\d-{SPACE}\d{{4}}", is_ssn)

SSN = personal_number(
    ANY_FORM,
    labelled("us_ssn")
    | mentioned("us_ssn") & Opens(DASHED)
    | written_as(DASHED) & NAME_IS_NEAR & ~alone_among_codes(ANY_FORM),
    general=Opens(DASHED),
)
