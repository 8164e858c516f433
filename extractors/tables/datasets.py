"""Tables whose columns have names of their own: those of databases, and runs of like records."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from extractors.blocks import Block, Place
from extractors.encoded import encoded_file
from extractors.encoded.content import is_document, is_text
from extractors.failures import salvaging
from extractors.limits import MIB
from extractors.source import Member, Piece
from extractors.spots import column_letters
from extractors.tables.cells import cell_text
from extractors.tables.rows import table_blocks
from extractors.text.decoding import decode

BATCH_BYTES = 4 * MIB
MAX_KEY_BYTES = 64  # binary values up to this size are hashes and identifiers


def dataset_pieces(
    names: Sequence[str], rows: Iterable[Sequence[object]], place: Place, rows_before: int = 0
) -> Iterator[Piece]:
    """The names as row 1 and the rows below it. Files in the cells are named after their cells.

    `rows_before` is for a table that comes in several parts, and counts the rows given so far.
    """
    batch: list[list[str]] = []
    files: list[Member] = []
    size = 0
    with salvaging(rows) as intact:
        for number, row in enumerate(intact, rows_before + 2):
            batch.append(cells := [])
            for column, content in enumerate(map(_content, row)):
                size += len(content) + 16  # even an empty cell takes memory
                if isinstance(content, bytes):
                    name = f"{place.sheet or place.part} {column_letters(column)}{number}".strip()
                    files.append(Member.of_bytes(name, content, inline=True))
                cells.append(content if isinstance(content, str) else "")
            if size > BATCH_BYTES:
                yield from _blocks(names, batch, place, rows_before)
                yield from files
                batch, files, size, rows_before = [], [], 0, number - 1
        if batch or not rows_before:
            yield from _blocks(names, batch, place, rows_before)
        yield from files


def _blocks(
    names: Sequence[str], rows: list[list[str]], place: Place, rows_before: int
) -> Iterator[Block]:
    """The header is known here, whichever row looks most like one."""
    for block in table_blocks([names, *rows], place):
        if block.first_line == 1 and block.text.count("\n") <= 1:
            if not rows_before:
                yield block
            continue
        headers = tuple(names[block.first_column :])
        yield replace(block, headers=headers, first_line=(block.first_line or 1) + rows_before)


def _content(value: object) -> str | bytes:
    """A cell's text, or the file that it holds."""
    match value:
        case str():
            return encoded_file(value) or value
        case None:
            return ""
        case bytes() if is_document(value):
            return value
        case bytes() if is_text(value) and (len(value) > MAX_KEY_BYTES or _is_utf8(value)):
            return decode(value, "utf-8")
        case bytes():
            return value if len(value) > MAX_KEY_BYTES else ""
        case _:
            return _text(value)


def _is_utf8(data: bytes) -> bool:
    return "\ufffd" not in data.decode(errors="replace")


def _text(value: object) -> str:
    """
    >>> _text([{"kind": "home", "phone": 601234567}, None, ("town", "Brno")])
    'kind: home, phone: 601234567, town: Brno'
    """
    match value:
        case Mapping():
            return _text(list(value.items()))
        case list():
            return ", ".join(filter(None, map(_text, value)))
        case tuple((key, inner)):
            return f"{_text(key)}: {text}" if (text := _text(inner)) else ""
        case bytes():
            return decode(value, "utf-8")
        case _:
            return "" if value is None else cell_text(value)
