"""What sheets have in every format: rows and columns that are hidden, and names."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from extractors.blocks import Block, PartKind, Place
from extractors.tables.header_row import Row
from extractors.tables.rows import indexed_table_blocks
from extractors.text.lines import prose_blocks


def cell_blocks(
    rows: Iterable[tuple[int, Row]],
    place: Place,
    hidden_rows: Container[int],
    hidden_columns: Container[int],
) -> Iterator[Block]:
    """Each row comes with its index. The two containers may fill as the rows are read."""
    for block in indexed_table_blocks(rows, place):
        yield replace(block, hidden_rows=hidden_rows, hidden_columns=hidden_columns)


def name_blocks(sheets: Sequence[Place]) -> Iterator[Block]:
    for hidden in (False, True):
        names = (place.sheet for place in sheets if place.hidden == hidden)
        yield from prose_blocks(names, Place(part=PartKind.SHEET_NAMES, hidden=hidden))
