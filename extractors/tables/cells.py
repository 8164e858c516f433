"""A spreadsheet's typed values as text."""

import re
from datetime import datetime, time
from decimal import Decimal

_SIGNIFICANT_DIGITS = 15  # as many as Excel shows; further ones are rounding noise
_PLACEHOLDERS = "0#"
_QUOTING = re.compile(r'[\\"]|\[[^\]]*\]')
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_DATE_PART = re.compile("[dmyhs]", re.IGNORECASE)
_DIGIT_MASK = re.compile(r"[-+/() ]*[0#][-+/() 0#]*")


def cell_text(value: object, mask: str | None = None) -> str:
    """
    >>> cell_text(4111111111111111.0), cell_text(0.1 + 0.2), cell_text(datetime(1984, 3, 9))
    ('4111111111111111', '0.3', '1984-03-09')
    >>> cell_text(501011234.0, "000000/0000")
    '050101/1234'
    """
    match value:
        case str():
            return value
        case bool():
            return str(value).upper()
        case float() if not value.is_integer():
            return f"{value:.{_SIGNIFICANT_DIGITS}g}"
        case float() | int():
            digits = f"{Decimal(repr(value)):f}".removesuffix(".0")
            return _masked(digits, mask) if mask and value >= 0 else digits
        case datetime():
            is_date = value.time() == time()
            return str(value.date() if is_date else value.replace(microsecond=0))
        case _:
            return str(value)


def digit_mask(number_format: str) -> str | None:
    """The pattern of a format that pads or groups digits, as those for identifiers do.

    >>> digit_mask(r"000\\-00\\-0000"), digit_mask("#,##0.00")
    ('000-00-0000', None)
    """
    sections = number_format.split(";")
    is_conditional = number_format.startswith("[<")  # the last section is for full-length numbers
    mask = _QUOTING.sub("", sections[-1 if is_conditional else 0])
    return mask if len(mask) > 1 and _DIGIT_MASK.fullmatch(mask) else None


def is_date_format(number_format: str) -> bool:
    """
    >>> is_date_format("d.m.yyyy"), is_date_format('0 "days"'), is_date_format("General")
    (True, False, False)
    """
    return _DATE_PART.search(_LITERAL.sub("", number_format)) is not None


def _masked(digits: str, mask: str) -> str:
    remaining = list(digits)
    first = min(mask.index(symbol) for symbol in _PLACEHOLDERS if symbol in mask)
    shown = []
    for symbol in reversed(mask[first:]):
        if symbol in _PLACEHOLDERS and remaining:
            shown.append(remaining.pop())
        elif symbol != "#":
            shown.append(symbol)
    return (mask[:first] + "".join(remaining) + "".join(reversed(shown))).strip()
