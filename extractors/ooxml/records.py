"""The binary parts of an XLSB workbook, which are runs of records."""

from collections.abc import Iterator
from typing import IO

from extractors.binary import Cursor
from extractors.blocks import Block, Gap, Place
from extractors.excel.survey import Survey
from extractors.excel.xlsb_asides import ASIDE_READERS, next_string
from extractors.text.lines import prose_blocks

# Where a record's string starts, by the record's type.
_STRINGS = {
    24: 0,  # in a pivot cache's field
    31: 0,  # the same, in an unused item
    368: 4,  # a linked workbook's cell
    632: 0,  # a comment's author
    637: 1,  # a comment
}
_PIVOT_RUN, _PIVOT_STRINGS = 191, 2


def records(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """The type and body of each record."""
    while first := file.read(1):
        kind = _number(first, file)
        size = _number(file.read(1), file)
        body = file.read(size)
        if len(body) < size:
            raise EOFError
        yield kind, body


def read_records(file: IO[bytes], place: Place) -> Iterator[Block | Gap]:
    """The text of a part other than a sheet."""
    survey = Survey()
    yield from prose_blocks(_lines(file, survey), place)
    yield from survey.aside_blocks(place)


def _lines(file: IO[bytes], survey: Survey) -> Iterator[str]:
    for kind, body in records(file):
        cursor = Cursor(body, _STRINGS.get(kind, 0))
        if kind in _STRINGS:
            yield next_string(cursor)
        elif kind == _PIVOT_RUN and cursor.u16() == _PIVOT_STRINGS:
            yield from (next_string(cursor) for _ in range(cursor.u32()))
        elif kind in ASIDE_READERS:
            survey.add_unseen(ASIDE_READERS[kind](body))


def _number(byte: bytes, file: IO[bytes]) -> int:
    """Seven bits a byte, for as long as the eighth is set."""
    number = byte[0]
    for shift in (7, 14, 21):
        if not number >> shift:
            break
        number = number & ~(1 << shift) | file.read(1)[0] << shift
    return number
