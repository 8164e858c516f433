"""An item's properties, and the labels of those that a person wrote."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from struct import iter_unpack

from extractors.binary import encoding_of, string, u32
from extractors.text.decoding import decode

INTEGER, TIME, NARROW_TEXT, WIDE_TEXT, BINARY, MANY = 0x03, 0x40, 0x1E, 0x1F, 0x102, 0x1000
FIRST_NAMED = 0x8000  # from here on, a property's number differs from file to file
NAMED = 1 << 16  # marks the lasting number of such a property
USER_DEFINED = 1 << 32  # marks a field that a person added to a form
_PUBLIC_STRING = 5  # the kind of name that such a field has

_MESSAGE_CODE_PAGE, _INTERNET_CODE_PAGE = 0x3FFD, 0x3FDE
_EPOCH = datetime(1601, 1, 1)
_NEVER = (datetime(4500, 1, 1) - _EPOCH).total_seconds()  # Outlook writes 4501 for "none"
_DAY_PROPERTIES = (0x3A41, 0x3A42)

Entry = tuple[int, int, list[bytes]]  # number, type and values

LABELS = {
    0x0037: "Subject",
    0x0039: "Date",
    0x0050: "Reply-To",
    0x3001: "Name",
    0x3A06: "First name",
    0x3A44: "Middle name",
    0x3A11: "Surname",
    0x3A4F: "Nickname",
    0x3A42: "Date of birth",
    0x3A41: "Anniversary",
    0x3A48: "Spouse",
    0x3A58: "Children",
    0x3A07: "ID number",
    0x3A16: "Company",
    0x3A18: "Department",
    0x3A17: "Job title",
    0x3A46: "Profession",
    0x3A19: "Office",
    0x3A4E: "Manager",
    0x3A30: "Assistant",
    0x3A4A: "Customer number",
    0x3A50: "Web page",
    0x3A51: "Web page",
    0x3A15: "Address",
    **dict.fromkeys((0x3A02, 0x3A08, 0x3A09, 0x3A1A, 0x3A1B, 0x3A1C, 0x3A1D, 0x3A1E), "Phone"),
    **dict.fromkeys((0x3A1F, 0x3A21, 0x3A2E, 0x3A2F, 0x3A57), "Phone"),
    **dict.fromkeys((0x3A23, 0x3A24, 0x3A25), "Fax"),
    **dict.fromkeys((NAMED | 0x801A, NAMED | 0x801B, NAMED | 0x801C), "Address"),
    **dict.fromkeys((NAMED | 0x8083, NAMED | 0x8093, NAMED | 0x80A3), "Email"),
    **dict.fromkeys((NAMED | 0x8084, NAMED | 0x8094, NAMED | 0x80A4), "Email"),
    **dict.fromkeys(range(NAMED | 0x804F, NAMED | 0x8053), "Note"),
    NAMED | 0x8062: "Chat",
    NAMED | 0x8208: "Location",
    NAMED | 0x811F: "Owner",
    NAMED | 0x8054: "Member",
}


@dataclass(frozen=True, slots=True)
class Properties:
    """The type and raw values of each property, by its number."""

    values: Mapping[int, tuple[int, list[bytes]]]

    def raw(self, number: int) -> bytes:
        _, values = self.values.get(number, (0, []))
        return values[0] if values else b""

    def integer(self, number: int) -> int:
        return int.from_bytes(self.raw(number)[:4], "little")

    def text(self, *numbers: int) -> str:
        """That of the first of the properties to have any."""
        return next((text for number in numbers for text in self.texts(number) if text), "")

    def texts(self, number: int) -> Iterator[str]:
        kind, values = self.values.get(number, (0, []))
        for value in values:
            if kind == WIDE_TEXT:
                yield string(value)
            elif kind == NARROW_TEXT:
                yield self.decoded(value, _MESSAGE_CODE_PAGE)
            elif kind == TIME:
                yield _time_text(value, is_day=number in _DAY_PROPERTIES)

    def decoded(self, value: bytes, code_page_property: int = _INTERNET_CODE_PAGE) -> str:
        code_page = self.integer(code_page_property) or self.integer(_INTERNET_CODE_PAGE)
        return decode(value.rstrip(b"\0"), encoding_of(code_page) if code_page else None)


def lasting_numbers(entries: bytes) -> dict[int, int]:
    """From a file's table of named properties. Programs' own, named by strings, are left out."""
    return {
        FIRST_NAMED + index: USER_DEFINED | index if kind & 1 else NAMED | name
        for name, kind, index in iter_unpack("<IHH", entries[: len(entries) // 8 * 8])
        if not kind & 1 or kind == _PUBLIC_STRING
    }


def collected(entries: Iterable[Entry], lasting: Mapping[int, int]) -> Properties:
    return Properties(
        {lasting.get(number, number): (kind & ~MANY, values) for number, kind, values in entries}
    )


def split_values(kind: int, data: bytes) -> list[bytes]:
    """A store keeps a list of strings as its length, their offsets, and then the strings."""
    if kind not in (MANY | NARROW_TEXT, MANY | WIDE_TEXT, MANY | BINARY) or not data:
        return [data]
    starts = sorted(start for (start,) in iter_unpack("<I", data[4 : 4 + 4 * u32(data)]))
    return [data[start:end] for start, end in pairwise([*starts, len(data)])]


def _time_text(value: bytes, *, is_day: bool) -> str:
    """A day is stored as its local midnight in UTC, which may fall on the day before."""
    seconds = int.from_bytes(value[:8], "little") // 10_000_000
    if not 0 < seconds < _NEVER:
        return ""
    moment = _EPOCH + timedelta(seconds=seconds)
    return str((moment + timedelta(hours=12)).date() if is_day else moment)
