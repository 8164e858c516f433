"""Recovers rows from a database's unused bytes.

A cell is a payload's size, a row's ID, the types of its values, and the values. SQLite overwrites
the first four bytes of one that it frees, so there the types are found by the table's columns.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from struct import unpack, unpack_from

from extractors.data.sqlite_pages import POINTER_BYTES, TABLE_LEAF, Area, Pages, page_number, varint
from extractors.identity.magic import starts_document
from extractors.limits import MAX_MARKUP_BYTES

Value = str | bytes | int | float | None
Row = list[Value]

SHORT_CELL_BYTES = 128  # its size takes one byte
MIN_TEXT_CHARACTERS = 4
MAX_COLUMNS = 2000  # SQLite's own limit

_NUMBER_BYTES = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0)
_REAL, _FIRST_BLOB = 7, 12
_ONE_BYTE_TYPES = (0, *range(15, 0x80, 2), *range(1, 7))  # null, texts and integers
_SWAPPED_ASCII = "".join(chr(code << 8) for code in range(0x20, 0x7F))  # UTF-16, a byte askew
_NOT_TEXT = re.compile(f"[\0-\x08\x0e-\x1a\x1c-\x1f\ufffd]|[{_SWAPPED_ASCII}]{{3}}")
_WORD = re.compile(rb"(?:[\w .@/-]\0?|[\xc3-\xed][\x80-\xbf]{1,2}|[\0-\xff][\x01\x03\x04]){5}")
_WIDE_TEXT = re.compile(rb"(?:\0[ -~]){4}")
_CELL_START = re.compile(rb"\0{0,3}[^\0]")  # a freed cell may open with zeros


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: tuple[str, ...]
    types: tuple[str, ...]  # as declared

    def accepts(self, kinds: Sequence[int]) -> bool:
        """A column of text never holds a number."""
        return len(kinds) <= len(self.types) and not any(
            0 < kind < _FIRST_BLOB and _is_for_text(declared)
            for kind, declared in zip(kinds, self.types, strict=False)
        )

    def likeness(self, row: Row) -> tuple[bool, int]:
        """How well a row fits. One from before a column was added has fewer values."""
        pairs = zip(row, self.types, strict=False)
        agreeing = sum(
            isinstance(value, str) == _is_for_text(declared) for value, declared in pairs
        )
        return len(row) == len(self.types), agreeing


def recovered(area: Area, tables: Sequence[Table], pages: Pages) -> Iterator[Row | bytes]:
    """The rows in an area, and the stretches of bytes between them that make no row."""
    data, position, unread = area.data, 0, 0
    while area.kind and (start := _CELL_START.search(data, position)):
        position = start.start()
        found = _whole_cell(data, position, area.kind, pages)
        # Any bytes make numbers, so a freed row needs text unless a cell is sure to start here.
        is_sure = position == unread and (unread > 0 or page_number(data) % 2**16 == len(data))
        if not found and (is_sure or _may_open_text_row(data, position)):
            least_text = 0 if is_sure else MIN_TEXT_CHARACTERS
            found = _freed_cell(data, position, area.kind, tables, pages, least_text)
        if found:
            yield data[unread:position]
            row, position = found
            unread = position
            yield row
        else:
            position += 1
    yield data[unread:]


def _may_open_text_row(data: bytes, start: int) -> bool:
    """Latin letters in UTF-16 look like the small numbers that open a freed cell."""
    has_word = _WORD.search(data, start, start + 2 * SHORT_CELL_BYTES) is not None
    return has_word and not _WIDE_TEXT.match(data, start)


def _whole_cell(data: bytes, start: int, kind: int, pages: Pages) -> tuple[Row, int] | None:
    """Its types must add up to its size, which noise hardly ever does."""
    try:
        payload, position = varint(data, start)
        position = varint(data, position)[1] if kind == TABLE_LEAF else position
        header, types_start = varint(data, position)
        if not 1 < header < payload <= MAX_MARKUP_BYTES or header > 2 * MAX_COLUMNS:
            return None
        kinds, body, size = [], types_start, header
        while body < position + header and size <= payload:
            value_kind, body = varint(data, body)
            kinds.append(value_kind)
            size += _size(value_kind)
    except IndexError:
        return None
    if size != payload or body != position + header:
        return None
    return _row(data, body, kinds, header, kind, pages)


def _freed_cell(
    data: bytes, start: int, kind: int, tables: Sequence[Table], pages: Pages, least_text: int
) -> tuple[Row, int] | None:
    if not tables or start + 2 * POINTER_BYTES > len(data):
        return None
    following, size = unpack_from(">HH", data, start)
    leads_on = following == 0 or size < following < pages.usable
    if not (leads_on and POINTER_BYTES < size < pages.usable):
        return None
    for kinds, body in _possible_types(data, start + POINTER_BYTES, tables):
        header = _header_size(kinds)
        payload = header + sum(map(_size, kinds))
        local = pages.local_size(payload, kind)
        end = body + local - header + POINTER_BYTES * (local < payload)
        if end <= start + size and _ends_a_cell(data, end, start + size, kind, pages):
            found = _row(data, body, kinds, header, kind, pages)
            if found and _text_size(found[0]) >= least_text:
                return found
    return None


def _possible_types(
    data: bytes, intact: int, tables: Sequence[Table]
) -> Iterator[tuple[list[int], int]]:
    """Lists of types that fit a table, each with where its values start; the surest come first."""

    def fits(kinds: list[int]) -> bool:
        return any(len(table.types) == len(kinds) and table.accepts(kinds) for table in tables)

    counts = sorted({len(table.types) for table in tables}, reverse=True)
    for position in range(intact, min(intact + 9, len(data))):  # the list's own size is there
        end = position + data[position]
        kinds, ends = _types(
            data[: min(end, position + SHORT_CELL_BYTES)], position + 1, MAX_COLUMNS
        )
        if ends[-1] == end and fits(kinds):
            yield kinds, end
    kinds, ends = _types(data, intact, max(counts, default=0))
    for count in counts:  # its size is lost
        if count <= len(kinds) and fits(kinds[:count]):
            yield kinds[:count], ends[count]
    for count in counts:  # so is its first type, which happens only in a short cell
        if count - 1 <= len(kinds):
            rest = kinds[: count - 1]
            room = SHORT_CELL_BYTES - count - sum(map(_size, rest))
            guesses = (first for first in _ONE_BYTE_TYPES if _size(first) < room)
            yield from (
                ([first, *rest], ends[count - 1]) for first in guesses if fits([first, *rest])
            )
    kinds, ends = _types(data, intact + 1, max(counts, default=0))
    for count in counts:  # or only the first half of that type
        if count - 1 <= len(kinds) and fits(halved := [0x80 | data[intact], *kinds[: count - 1]]):
            yield halved, ends[count - 1]


def _ends_a_cell(data: bytes, position: int, block_end: int, kind: int, pages: Pages) -> bool:
    """Freed neighbours merge into one block, so a cell ends it or is followed by another."""
    if position == block_end:
        return True
    for start in range(position, min(position + POINTER_BYTES, len(data) - POINTER_BYTES)):
        size = int.from_bytes(data[start + 2 : start + POINTER_BYTES], "big")
        is_block = size > POINTER_BYTES and start + size == block_end
        if is_block or _whole_cell(data, start, kind, pages):
            return start == position or not _has_text_before(data, start)
    return False


def _has_text_before(data: bytes, position: int) -> bool:
    """Up to three spare bytes may lie between cells, but these would be a value's end."""
    return data[position - 1 : position].isalnum()


def _types(data: bytes, position: int, most: int) -> tuple[list[int], list[int]]:
    """As many types as can be read there, and the position before each and after the last."""
    kinds: list[int] = []
    positions = [position]
    with suppress(IndexError):
        while len(kinds) < most:
            kind, position = varint(data, position)
            if _size(kind) > MAX_MARKUP_BYTES:
                break
            kinds.append(kind)
            positions.append(position)
    return kinds, positions


def _row(
    data: bytes, body: int, kinds: list[int], header: int, page_kind: int, pages: Pages
) -> tuple[Row, int] | None:
    """The values and the cell's end. If its further pages are lost, what is on this one."""
    payload = header + sum(map(_size, kinds))
    local = pages.local_size(payload, page_kind)
    end = body + local - header
    if local <= header or end + POINTER_BYTES * (local < payload) > len(data):
        return None
    content = data[body:end]
    if local < payload:
        content += pages.continuation(page_number(data, end), payload - local)
        end += POINTER_BYTES
    row: Row = []
    position = 0
    for kind in kinds:
        stored = content[position : position + _size(kind)]
        position += _size(kind)
        value = _value(kind, stored, pages.encoding)
        if not _is_plausible(value, kind):
            return None
        row.append(value)
    return (row, end) if any(row) else None


def _value(kind: int, stored: bytes, encoding: str) -> Value:
    is_cut = len(stored) < _size(kind)
    if kind >= _FIRST_BLOB and kind % 2:
        return stored.decode(encoding, "ignore" if is_cut else "replace")
    if kind >= _FIRST_BLOB:
        return stored
    if is_cut or not kind:
        return None
    if kind == _REAL:
        return float(unpack(">d", stored)[0])
    return int.from_bytes(stored, "big", signed=True) if stored else kind - 8


def _is_plausible(value: Value, kind: int) -> bool:
    """SQLite stores an integer in as few bytes as it can, and noise makes absurd fractions."""
    if isinstance(value, str):
        return _NOT_TEXT.search(value) is None
    if isinstance(value, float):
        return 1e-20 < abs(value) < 1e20
    if isinstance(value, int) and 1 < kind < _REAL:
        return value.bit_length() >= 8 * _NUMBER_BYTES[kind - 1]
    return True


def _size(kind: int) -> int:
    """Raises IndexError for the two types that SQLite does not use."""
    return (kind - _FIRST_BLOB) // 2 if kind >= _FIRST_BLOB else _NUMBER_BYTES[kind]


def _header_size(kinds: list[int]) -> int:
    size = sum(max(-(-kind.bit_length() // 7), 1) for kind in kinds)
    return size + 1 + (size > 126)


def _text_size(row: Row) -> int:
    files = (value for value in row if isinstance(value, bytes) and starts_document(value))
    return sum(len(value) for value in row if isinstance(value, str)) + sum(map(len, files))


def _is_for_text(declared: str) -> bool:
    return "INT" not in declared and any(word in declared for word in ("CHAR", "CLOB", "TEXT"))
