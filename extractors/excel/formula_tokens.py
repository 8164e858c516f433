"""The literals in a binary formula, which XLS and XLSB store as tokens in postfix order."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from struct import unpack

from extractors.binary import Cursor
from extractors.blocks import Status
from extractors.excel.formulas import MIN_DIGITS, Formula, iso_date
from extractors.failures import UnreadableError
from extractors.tables.cells import cell_text

_JOIN, _STRING, _EXTENDED, _ATTRIBUTE, _INTEGER, _NUMBER = 0x08, 0x17, 0x18, 0x19, 0x1E, 0x1F
_ARRAY, _FUNCTION, _VARIADIC_FUNCTION, _AREAS = 0x20, 0x21, 0x22, 0x26
_TELLING = frozenset({_JOIN, _INTEGER, _NUMBER, _ARRAY, _FUNCTION, _VARIADIC_FUNCTION, _AREAS})
_TABLE_REFERENCE, _HAS_JUMP_TABLE = 0x19, 0x04
_DATE, _CONCATENATE = b"\x41\x00", b"\x50\x01"
_MAY_HAVE_LITERAL = re.compile(rb"[\x17\x1f\x20\x40\x60]|\A\x1e")

# How many bytes follow each token.
_COMMON_SIZES = {
    **dict.fromkeys(range(0x03, 0x17), 0),  # operators
    0x01: 4,
    0x02: 4,
    0x1C: 1,
    0x1D: 1,
    _INTEGER: 2,
    _NUMBER: 8,
    _FUNCTION: 2,
    _VARIADIC_FUNCTION: 3,
    _AREAS: 6,
    0x27: 6,
    0x28: 6,
    0x29: 2,
    0x2E: 2,
    0x2F: 2,
}


def _sizes(*, cell: int, sheet: int, name: int, outer_name: int, array: int) -> dict[int, int]:
    """Versions differ in how they refer to cells, sheets and names."""
    return {
        **_COMMON_SIZES,
        _ARRAY: array,
        0x23: name,
        0x39: outer_name,
        **dict.fromkeys((0x24, 0x2A, 0x2C), cell),
        **dict.fromkeys((0x25, 0x2B, 0x2D), 2 * cell),
        **dict.fromkeys((0x3A, 0x3C), sheet + cell),
        **dict.fromkeys((0x3B, 0x3D), sheet + 2 * cell),
    }


EXCEL_5_SIZES = _sizes(cell=3, sheet=14, name=14, outer_name=24, array=7)
EXCEL_97_SIZES = _sizes(cell=4, sheet=2, name=4, outer_name=6, array=7)
XLSB_SIZES = _sizes(cell=6, sheet=2, name=4, outer_name=6, array=14)


@dataclass(frozen=True, slots=True)
class Dialect:
    """How one version of Excel stores a formula's parts."""

    sizes: Mapping[int, int]
    read_string: Callable[[Cursor], str]
    # These two read from the data that follows the tokens.
    read_array: Callable[[Cursor], Iterator[str | float]]
    skip_areas: Callable[[Cursor], object]


Term = str | float | None  # None for a token that is no literal


def parse_tokens(tokens: bytes, extra: bytes, dialect: Dialect) -> Formula:
    if not _MAY_HAVE_LITERAL.search(tokens):
        return Formula()
    terms: list[Term] = []
    cursor, extra_cursor = Cursor(tokens), Cursor(extra)
    while cursor.position < len(tokens):
        kind = tokens[cursor.position]
        cursor.position += 1
        kind = kind if kind < _ARRAY else kind & 0x1F | _ARRAY  # two bits tell how it is passed
        if kind in dialect.sizes and kind not in _TELLING:  # most, so quickly
            cursor.position += dialect.sizes[kind]
            terms.append(None)
        elif kind == _STRING:
            terms.append(dialect.read_string(cursor))
        elif kind == _ATTRIBUTE:  # spaces and hints for calculation
            flags, jumps = cursor.u8(), cursor.u16()
            cursor.take(2 * (jumps + 1) if flags & _HAS_JUMP_TABLE else 0)
        elif kind == _EXTENDED:
            cursor.take(12 if cursor.u8() == _TABLE_REFERENCE else 4)
            terms.append(None)
        elif kind in dialect.sizes:
            _apply(kind, cursor.take(dialect.sizes[kind]), terms)
            if kind == _ARRAY:
                terms += dialect.read_array(extra_cursor)
            elif kind == _AREAS:
                dialect.skip_areas(extra_cursor)
        else:
            raise UnreadableError(Status.UNSUPPORTED, "a formula is not read in full")
    is_constant = len(terms) == 1 and terms[0] is not None
    literals = (cell_text(term) for term in terms if is_constant or _is_literal(term))
    return Formula(tuple(literals), is_constant)


def double(data: bytes) -> float:
    return float(*unpack("<d", data))


def _apply(kind: int, operand: bytes, terms: list[Term]) -> None:
    """Adds a token to the terms. Strings that it joins, or a date that it makes, become one."""
    joined = operand[0] if kind == _VARIADIC_FUNCTION and operand[1:] == _CONCATENATE else 0
    joined = 2 if kind == _JOIN else joined
    if kind in (_INTEGER, _NUMBER):
        terms.append(double(operand) if kind == _NUMBER else int.from_bytes(operand, "little"))
    elif joined and _ends_in(terms, joined, str):
        terms[-joined:] = ["".join(map(str, terms[-joined:]))]
    elif kind == _FUNCTION and operand == _DATE and _ends_in(terms, 3, int):
        terms[-3:] = [iso_date(*map(str, terms[-3:]))]
    else:
        terms.append(None)


def _ends_in(terms: list[Term], count: int, kind: type) -> bool:
    return len(terms) >= count and all(isinstance(term, kind) for term in terms[-count:])


def _is_literal(term: Term) -> bool:
    is_long_number = (
        isinstance(term, float) and term.is_integer() and term >= 10 ** (MIN_DIGITS - 1)
    )
    return is_long_number or isinstance(term, str)
