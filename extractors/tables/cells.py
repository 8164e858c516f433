"""A spreadsheet's typed values as text."""

import re
from datetime import date
from decimal import Decimal

from extractors.tables.dates import date_pattern, date_text

_SIGNIFICANT_DIGITS = 15  # as many as Excel shows; further ones are rounding noise
_PLACEHOLDERS = "0#"
_QUOTING = re.compile(r'[\\"]|\[[^\]]*\]')
_DIGIT_MASK = re.compile(r"[-+/() ]*[0#][-+/() 0#]*")


def cell_text(value: object, mask: str | None = None) -> str:
    """
    >>> cell_text(4111111111111111.0), cell_text(0.1 + 0.2), cell_text(date(1984, 3, 9))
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
            if mask and value >= 0 and _DIGIT_MASK.fullmatch(mask):
                return _masked(digits, mask)
            return digits
        case date():
            return date_text(value, mask)
        case _:
            return str(value)


def cell_mask(number_format: str) -> str | None:
    """The pattern of a format for dates, or of one that pads or groups an identifier's digits.

    >>> cell_mask(r"000\\-00\\-0000"), cell_mask("#,##0.00")
    ('000-00-0000', None)
    """
    sections = number_format.split(";")
    is_conditional = number_format.startswith("[<")  # the last section is for full-length numbers
    mask = _QUOTING.sub("", sections[-1 if is_conditional else 0])
    return mask if len(mask) > 1 and _DIGIT_MASK.fullmatch(mask) else date_pattern(number_format)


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
