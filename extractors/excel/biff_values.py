"""Strings and formulas, as the records of an XLS workbook store them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from extractors.binary import UTF_16, WESTERN, Cursor, string
from extractors.excel.formula_tokens import (
    EXCEL_5_SIZES,
    EXCEL_97_SIZES,
    Dialect,
    double,
    parse_tokens,
)
from extractors.excel.formulas import Formula

_IS_WIDE, _HAS_PHONETICS, _HAS_RUNS = 0x1, 0x4, 0x8
_NUMBER, _STRING = 1, 2


@dataclass(frozen=True)
class Version:
    is_old: bool  # Excel 5 and 95 have no Unicode
    encoding: str = WESTERN

    def string(self, cursor: Cursor, *, is_short: bool = False) -> str:
        """A string after its length, which is one byte if it is short."""
        length = cursor.u8() if is_short else cursor.u16()
        return self.characters(cursor, length) if length else ""

    def characters(self, cursor: Cursor, length: int) -> str:
        if self.is_old:
            return _decoded(cursor.take(length), self.encoding)
        return flagged_string(cursor, length)

    def formula(self, cursor: Cursor, size: int) -> Formula:
        """From tokens of the given size. The constants of its arrays follow them."""
        tokens = cursor.take(size)
        return parse_tokens(tokens, cursor.take(cursor.remaining), self._dialect)

    def value(self, cursor: Cursor) -> str | float:
        """An item of an array, or a cell of a linked workbook."""
        kind = cursor.u8()
        if kind == _STRING:
            return self.characters(cursor, cursor.u8() if self.is_old else cursor.u16())
        data = cursor.take(8)
        return double(data) if kind == _NUMBER else ""

    @cached_property
    def _dialect(self) -> Dialect:
        return Dialect(
            EXCEL_5_SIZES if self.is_old else EXCEL_97_SIZES,
            read_string=lambda cursor: self.characters(cursor, cursor.u8()),
            read_array=self._array,
            skip_areas=lambda cursor: cursor.take(cursor.u16() * (6 if self.is_old else 8)),
        )

    def _array(self, cursor: Cursor) -> Iterator[str | float]:
        columns, rows = cursor.u8(), cursor.u16()
        count = (columns or 256) * rows if self.is_old else (columns + 1) * (rows + 1)
        return (self.value(cursor) for _ in range(count))


def flagged_string(cursor: Cursor, length: int) -> str:
    flags = cursor.u8()
    cursor.take(2 * bool(flags & _HAS_RUNS) + 4 * bool(flags & _HAS_PHONETICS))  # their sizes
    if flags & _IS_WIDE:
        return _decoded(cursor.take(2 * length), UTF_16)
    return _decoded(cursor.take(length), "latin-1")


def continued_text(length: int, continuations: list[bytes]) -> str:
    """Each continuation says again how wide its characters are. Formatting follows the text."""
    text = b""
    for body in continuations:
        if len(text) < 2 * length:
            text += body[1:] if body[0] & _IS_WIDE else body[1:].decode("latin-1").encode(UTF_16)
    return string(text[: 2 * length])


def _decoded(data: bytes, encoding: str) -> str:
    """Zeros separate the choices of a list, and one alone stands for no text."""
    return data.decode(encoding, errors="replace").strip("\0")
