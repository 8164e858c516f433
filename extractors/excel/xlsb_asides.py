"""The records of an XLSB that hold unseen text: formulas, validations, names and tooltips."""

from collections.abc import Callable, Iterator

from extractors.binary import UTF_16, Cursor, u32
from extractors.blocks import PartKind
from extractors.excel.formula_tokens import XLSB_SIZES, Dialect, double, parse_tokens
from extractors.excel.formulas import Formula, choices, defined_name, unshown
from extractors.text.links import link_text
from extractors.text.stories import PROMPTS, Aside

_NO_STRING = 0xFFFFFFFF
_NUMBER, _STRING, _BOOLEAN = 0, 1, 2
_RANGE_BYTES = 16
_HAS_FORMULAS = 0x4


def next_string(cursor: Cursor) -> str:
    length = cursor.u32()
    return "" if length == _NO_STRING else cursor.wide(length)


def next_formula(cursor: Cursor) -> Formula:
    tokens = cursor.take(cursor.u32())
    return parse_tokens(tokens, cursor.take(cursor.u32()), _DIALECT)


def _short_string(cursor: Cursor) -> str:
    """Zeros are kept, since they may separate the choices of a list."""
    return cursor.take(2 * cursor.u16()).decode(UTF_16, errors="replace")


def _array(cursor: Cursor) -> Iterator[str | float]:
    for _ in range(cursor.u32() * cursor.u32()):
        kind = cursor.u8()
        if kind == _STRING:
            yield _short_string(cursor)
        elif kind == _NUMBER:
            yield double(cursor.take(8))
        else:
            cursor.take(1 if kind == _BOOLEAN else 4)


def _skip_ranges(cursor: Cursor) -> None:
    cursor.take(_RANGE_BYTES * cursor.u32())


_DIALECT = Dialect(XLSB_SIZES, _short_string, _array, _skip_ranges)


def _name(body: bytes) -> Iterator[Aside]:
    cursor = Cursor(body, 9)
    yield defined_name(next_string(cursor), next_formula(cursor))
    yield PROMPTS, next_string(cursor)


def _validation(body: bytes) -> Iterator[Aside]:
    cursor = Cursor(body, 4)
    _skip_ranges(cursor)
    yield from _messages(cursor)
    for _ in ("first formula", "second formula"):
        yield choices(next_formula(cursor))


def _later_validation(body: bytes) -> Iterator[Aside]:
    """One that refers to another sheet, as Excel allows since 2010."""
    cursor = Cursor(body)
    flags = cursor.u32()
    for _ in range(cursor.u32()):
        cursor.take(4)
        _skip_ranges(cursor)
    for _ in range(cursor.u32() if flags & _HAS_FORMULAS else 0):
        _flags, size, extra_size = cursor.u32(), cursor.u32(), cursor.u32()
        formula = parse_tokens(cursor.take(size), cursor.take(extra_size), _DIALECT)
        yield choices(formula)
    cursor.take(4)
    yield from _messages(cursor)


def _messages(cursor: Cursor) -> Iterator[Aside]:
    for _ in ("error title", "error", "prompt title", "prompt"):
        yield PROMPTS, next_string(cursor)


def _list(body: bytes) -> Iterator[Aside]:
    yield choices(Formula((next_string(Cursor(body)),)))


def _condition(body: bytes) -> Iterator[Aside]:
    cursor = Cursor(body, 42)
    yield PartKind.FORMULAS, next_string(cursor)
    for size in (u32(body, 30), u32(body, 34), u32(body, 38)):
        if size:
            yield unshown(next_formula(cursor))


def _shared_formula(body: bytes) -> Iterator[Aside]:
    yield unshown(next_formula(Cursor(body, _RANGE_BYTES)))


def _array_formula(body: bytes) -> Iterator[Aside]:
    return _shared_formula(body[1:])


def _link(body: bytes) -> Iterator[Aside]:
    """Its target is a relation of the sheet."""
    cursor = Cursor(body, _RANGE_BYTES)
    _relation, location, tooltip = (next_string(cursor) for _ in range(3))
    yield from ((PartKind.LINKS, link_text(f"#{location}")), (PROMPTS, tooltip))


# By the type of the record.
ASIDE_READERS: dict[int, Callable[[bytes], Iterator[Aside]]] = {
    39: _name,
    64: _validation,
    426: _array_formula,
    427: _shared_formula,
    463: _condition,
    494: _link,
    681: _list,
    1053: _later_validation,
}
