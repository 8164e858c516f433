"""How a cell's format shows the number that it stores, which may stand for a date or a time."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from struct import pack, unpack
from typing import NamedTuple

from extractors.tables.cells import cell_mask, cell_text
from extractors.tables.dates import is_date_format

_BUILT_IN_DATES = frozenset({*range(14, 23), *range(27, 37), 45, 47, *range(50, 59)})
_BUILT_IN_DURATION = 46
_ELAPSED_TIME = re.compile(r"[^;\"]*?\[(?:h+|m+|s+)\]", re.IGNORECASE)
_EPOCH_1900, _EPOCH_1904 = datetime(1899, 12, 30), datetime(1904, 1, 1)
_LEAP_DAY_1900 = 60  # Excel counts a day that never was
_DAY_MILLISECONDS = 86_400_000
_IS_HUNDREDTHS, _IS_INTEGER = 0x1, 0x2


class NumberFormat(NamedTuple):
    """
    >>> number_format(164, "d.m.yyyy").show(30750), number_format(20, "").show(0.5)
    ('9.3.1984', '12:00:00')
    """

    mask: str | None = None
    epoch: datetime | None = None  # of a date or a time of day
    is_duration: bool = False

    def show(self, number: float) -> str:
        if self.epoch or self.is_duration:
            with suppress(OverflowError, ValueError):
                return cell_text(self._time(number), self.mask)
        return cell_text(number, self.mask)

    def _time(self, days: float) -> object:
        elapsed = timedelta(milliseconds=round(days * _DAY_MILLISECONDS))
        if not self.epoch:
            return elapsed
        if days < 1:
            return (self.epoch + elapsed).time()
        return self.epoch + elapsed + timedelta(self.epoch == _EPOCH_1900 and days < _LEAP_DAY_1900)


GENERAL = NumberFormat()


def number_format(id: int, code: str, from_1904: bool = False) -> NumberFormat:
    """Give the format with this code. One that is built in has only its ID."""
    if _ELAPSED_TIME.match(code) if code else id == _BUILT_IN_DURATION:
        return NumberFormat(is_duration=True)
    is_date = is_date_format(code.partition(";")[0]) if code else id in _BUILT_IN_DATES
    epoch = _EPOCH_1904 if from_1904 else _EPOCH_1900
    return NumberFormat(cell_mask(code), epoch if is_date else None)


def compact_number(data: bytes) -> float:
    """Decode the short form in which the binary formats store most numbers.

    >>> compact_number(pack("<i", 123456782 << 2 | _IS_INTEGER))
    123456782.0
    """
    [bits] = unpack("<i", data)
    [number] = [bits >> 2] if bits & _IS_INTEGER else unpack("<d", pack("<ii", 0, bits & ~0x3))
    return float(number / 100 if bits & _IS_HUNDREDTHS else number)
