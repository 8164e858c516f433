"""Delimited text. All but the edited values stays as it is: separator, quotes, spaces, encoding."""

import re
from collections.abc import Iterator
from io import TextIOWrapper
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from extractors.blocks import WHOLE_FILE
from extractors.formats.csv import delimiter_of
from extractors.limits import MAX_ROW_CHARACTERS, too_large
from extractors.rewriting.copying import Rewritten
from extractors.rewriting.edits import Editor
from extractors.rewriting.encoding import own_encoding, write_encoded
from extractors.rewriting.passages import Slot, edit_passages, table
from extractors.source import Source

ROWS_AT_A_TIME = 1_000


class _Cell(NamedTuple):
    raw: str
    value: str
    slot: Slot
    is_quoted: bool
    end: str  # the separator or line end after it


def write(source: Source, out: BinaryIO, editor: Editor) -> Rewritten:
    encoding = own_encoding(source)
    text = TextIOWrapper(source.file, source.encoding, errors="replace", newline="")
    try:
        delimiter, hint = delimiter_of(text)
        edited = _edited(_rows(text, delimiter), delimiter, editor)
        write_encoded(chain([hint], edited), out, *encoding)
    finally:
        text.detach()  # or it would close the caller's file
    return Rewritten(None)


def _edited(rows: Iterator[list[_Cell]], delimiter: str, editor: Editor) -> Iterator[str]:
    while batch := list(islice(rows, ROWS_AT_A_TIME)):
        edit_passages([table([[[cell.slot] for cell in row] for row in batch], WHOLE_FILE)], editor)
        yield "".join(_written(cell, delimiter) + cell.end for row in batch for cell in row)


def _written(cell: _Cell, delimiter: str) -> str:
    value = cell.slot.text
    if value == cell.value:
        return cell.raw
    if not cell.is_quoted and delimiter not in value and not value.lstrip().startswith('"'):
        return value
    indent = cell.raw.partition('"')[0] if cell.is_quoted else ""
    return indent + '"' + value.replace('"', '""') + '"'


def _rows(text: TextIOWrapper, delimiter: str) -> Iterator[list[_Cell]]:
    """Not by the `csv` module, which does not tell how a cell was written."""
    sign = re.escape(delimiter)
    cell = re.compile(rf'((?: *"((?:[^"]|"")*+)("?))?([^{sign}\r\n]*))({sign}|\r\n?|\n|\Z)')
    while line := text.readline():
        row: list[_Cell] = []
        start = 0
        while found := cell.match(line, start):
            raw, quoted, closing, rest, end = found.groups()
            if quoted is not None and not closing and (more := _up_to_closing_quote(text)):
                line, start = line[start:] + more, 0
                continue
            value = (quoted or "").replace('""', '"') + rest
            row.append(_Cell(raw, value, Slot(value), quoted is not None, end))
            start = found.end()
            if end != delimiter:
                break
        yield row


def _up_to_closing_quote(text: TextIOWrapper) -> str:
    lines, length = [], 0
    while line := text.readline():
        lines.append(line)
        if (length := length + len(line)) > MAX_ROW_CHARACTERS:
            raise too_large("characters in a row", MAX_ROW_CHARACTERS)
        if '"' in line.replace('""', ""):
            break
    return "".join(lines)
