"""The streams in which an XLS remembers values that its sheets may no longer have."""

from collections.abc import Iterator
from struct import unpack

from extractors.binary import Cursor, u16
from extractors.blocks import Block, Gap, Place, Status
from extractors.excel.biff_values import flagged_string
from extractors.excel.number_formats import compact_number
from extractors.tables.cells import cell_text
from extractors.text.lines import prose_blocks

_PIVOT_STRING, _CHANGED_CELL = 0xCD, 0x13B
_TYPES_OFFSET, _VALUES_OFFSET = 14, 28
_HAS_FORMATS = 0x1100  # they come before the values, in sizes of their own
_COMPACT_NUMBER, _NUMBER, _STRING = 1, 2, 3


def pivot_strings(cache: bytes) -> Iterator[str]:
    """The texts that a pivot table keeps, even once its source is deleted."""
    for body in _bodies(cache, _PIVOT_STRING):
        if len(body) > 3:
            yield flagged_string(Cursor(body, 2), u16(body))


def read_change_log(log: bytes, place: Place) -> Iterator[Block | Gap]:
    """What cells held before. What a change wrote is in a sheet, or was overwritten in its turn."""
    changes = list(_bodies(log, _CHANGED_CELL))
    plain = [body for body in changes if not u16(body, _TYPES_OFFSET) & _HAS_FORMATS]
    yield from prose_blocks(map(_old_value, plain), place)
    if len(plain) < len(changes):
        yield Gap(Status.UNSUPPORTED, "a change log is not read in full", place)


def _old_value(change: bytes) -> str:
    kind, cursor = u16(change, _TYPES_OFFSET) >> 3 & 0x7, Cursor(change, _VALUES_OFFSET)
    if kind == _STRING:
        return flagged_string(cursor, cursor.u16())
    if kind == _NUMBER:
        return cell_text(*unpack("<d", cursor.take(8)))
    return cell_text(compact_number(cursor.take(4))) if kind == _COMPACT_NUMBER else ""


def _bodies(stream: bytes, wanted: int) -> Iterator[bytes]:
    cursor = Cursor(stream)
    while cursor.remaining >= 4:
        kind, body = cursor.u16(), cursor.take(cursor.u16())
        if kind == wanted:
            yield body
