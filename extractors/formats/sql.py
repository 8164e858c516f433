"""SQL scripts and dumps: the rows that they insert are tables, and all else is text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import cast

from extractors.blocks import Block, Place
from extractors.failures import salvaging
from extractors.source import Piece, Source
from extractors.sql.schema import Table
from extractors.sql.statements import Row, Text, segments
from extractors.tables.datasets import dataset_pieces
from extractors.text.decoding import without_surrogates
from extractors.text.lines import numbered_blocks, prose_blocks
from extractors.text.noise import with_noise_noted

STREAMS = True
BATCH_CHARACTERS = 500_000


def read(source: Source) -> Iterator[Piece]:
    """Rows wait in batches, so that those of one table come together whatever stands between."""
    tables = _Tables()
    with salvaging(segments(source)) as intact:
        for kind, run in groupby(intact, type):
            if kind is Text:
                yield from with_noise_noted(_text_blocks(cast("Iterator[Text]", run)))
            elif kind is Row:
                for row in cast("Iterator[Row]", run):
                    if row.comments:
                        comments = without_surrogates("\n".join(row.comments))
                        yield from _text_blocks(iter([Text(comments, row.line)]))
                    tables.add(row)
                    if tables.size > BATCH_CHARACTERS:
                        yield from tables.flush()
        yield from tables.flush()


def _text_blocks(run: Iterator[Text]) -> Iterator[Block]:
    first = next(run)
    return numbered_blocks(_ending_a_line(text.written for text in chain([first], run)), first.line)


def _ending_a_line(chunks: Iterable[str]) -> Iterator[str]:
    """Keep the last word from running into the table that follows."""
    chunk = ""
    for chunk in filter(None, chunks):
        yield chunk
    if not chunk.endswith("\n"):
        yield "\n"


@dataclass(slots=True)
class _Sheet:
    """The rows of one table. Its statements may each list other columns, in any order."""

    name: str
    names: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)  # that wait
    rows_before: int = 0
    _table: Table | None = None  # of the last row
    _order: list[int] | None = None  # where its values go; None if they stay as they are

    def add(self, row: Row) -> None:
        if row.table is not self._table:
            self._table, self._order = row.table, self._places(row.table)
        cells = [value.text for value in row.values]
        if self._order is not None:
            placed = dict(zip(self._order, cells, strict=False))
            unnamed = cells[len(self._order) :]
            cells = [placed.get(index, "") for index in range(len(self.names))] + unnamed
        self.rows.append(cells)

    def _places(self, table: Table) -> list[int] | None:
        free = {name: index for index, name in enumerate(self.names)}
        order = []
        for column in table.columns:
            order.append(free.pop(column.name, len(self.names)))
            if order[-1] == len(self.names):
                self.names.append(column.name)
        return None if order == list(range(len(order))) else order


class _Tables:
    def __init__(self) -> None:
        self._sheets: dict[str, _Sheet] = {}  # by qualified name
        self._waiting: dict[str, _Sheet] = {}
        self.size = 0

    def add(self, row: Row) -> None:
        name = row.table.qualified_name
        if name not in self._waiting:
            self._waiting[name] = self._sheets.setdefault(name, _Sheet(row.table.name))
        sheet = self._waiting[name]
        sheet.add(row)
        self.size += len(row.written) + len(sheet.names)

    def flush(self) -> Iterator[Piece]:
        for name, sheet in self._waiting.items():
            if not sheet.rows_before:
                yield from prose_blocks([name], Place(part="table names"))
            place = Place(sheet=sheet.name)
            for piece in dataset_pieces(sheet.names, sheet.rows, place, sheet.rows_before):
                yield from with_noise_noted([piece]) if isinstance(piece, Block) else [piece]
            sheet.rows, sheet.rows_before = [], sheet.rows_before + len(sheet.rows)
        self._waiting, self.size = {}, 0
