"""Paragraphs and tables, gathered in reading order from markup of any kind."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, groupby, islice

from extractors.blocks import Block, Place
from extractors.compressed_lists import compress_all_but, expanded
from extractors.tables.rows import table_blocks
from extractors.text.lines import prose_blocks
from extractors.text.outline import HEADING_MARK, Outline

MAX_CELL_SPAN = 100
PLAIN_BYTES = 2_000_000  # each time that so much has been gathered, it is compressed
_BYTES_FOR_AN_ENTRY = 80  # besides its text

# Bytes are entries or rows that have been compressed.
_Content = list["str | _Table | bytes"]  # of a document or of one cell
_Table = list[list[_Content] | bytes]  # its rows


@dataclass(slots=True)
class _OpenTable:
    around: _Content
    rows: _Table = field(default_factory=list)
    row: list[_Content] = field(default_factory=list)  # the last
    open_rows: int = 0  # from that of the last cell on, which still takes any text


class Flow:
    """Takes a parser's events, in any order that broken markup may give them.

    It gives no text before the end, since only a whole table tells whether it frames prose.

    >>> flow = Flow()
    >>> flow.write("Dear "); flow.write("Jana"); flow.end_paragraph(); flow.write("Hello")
    >>> [block.text for block in flow.blocks(Place())]
    ['Dear Jana\\nHello\\n']
    """

    is_body = False  # of a word processor's document, whose paragraphs are counted
    in_heading = False  # the paragraph that ends next is one

    def __init__(self) -> None:
        self._body: _Content = []
        self._content = self._body
        self._paragraph: list[str] = []
        self._open_tables: list[_OpenTable] = []
        self._plain_bytes = 0

    def write(self, text: str) -> None:
        self._paragraph.append(text)

    def end_paragraph(self) -> None:
        if self._paragraph:
            if text := "".join(self._paragraph).strip():
                if self.in_heading and not self._open_tables:
                    text = HEADING_MARK + text
                self._content.append(text)
                self._grow(len(text) + _BYTES_FOR_AN_ENTRY)
            self._paragraph.clear()

    def add_paragraph(self, text: str) -> None:
        self.end_paragraph()
        self.write(text)
        self.end_paragraph()

    def start_table(self) -> None:
        self.end_paragraph()
        self._open_tables.append(_OpenTable(self._content))

    def start_row(self) -> None:
        self.end_paragraph()
        if self._open_tables:
            _add_row(self._open_tables[-1])

    def start_cell(self) -> None:
        self.end_paragraph()
        if self._open_tables:
            self._content = []
            self._row().append(self._content)
            self._open_tables[-1].open_rows = 1
            self._grow(_BYTES_FOR_AN_ENTRY)

    def skip_cells(self, number: int) -> None:
        """Add the empty cells that a merged cell covers."""
        if self._open_tables:
            self._row().extend([] for _ in range(min(number, MAX_CELL_SPAN)))

    def end_table(self) -> None:
        self.end_paragraph()
        if self._open_tables:
            table = self._open_tables.pop()
            self._content = table.around
            self._content.append(table.rows)

    def blocks(self, place: Place) -> Iterator[Block]:
        self.end_paragraph()
        while self._open_tables:
            self.end_table()
        as_blocks = Outline().blocks if self.is_body else prose_blocks
        table_numbers = count(1)
        entries = _unnested(expanded(self._body))
        for is_prose, run in groupby(entries, lambda entry: isinstance(entry, str)):
            if is_prose:
                yield from as_blocks(map(str, run), place)
                continue
            for rows in run:
                yield from table_blocks(rows, place.within(f"table {next(table_numbers)}"))

    def _row(self) -> list[_Content]:
        table = self._open_tables[-1]
        if not table.rows:
            _add_row(table)
        return table.row

    def _grow(self, size: int) -> None:
        self._plain_bytes += size
        if self._plain_bytes > PLAIN_BYTES:
            self._plain_bytes = 0
            compress_all_but(1, self._content)  # one is left, so that several stay several
            for table in self._open_tables:
                compress_all_but(1, table.around)
                compress_all_but(table.open_rows, table.rows)


def _add_row(table: _OpenTable) -> None:
    table.row = []
    table.rows.append(table.row)
    table.open_rows += 1


def _unnested(content: Iterable[str | _Table]) -> Iterator[str | Iterator[list[str]]]:
    """Paragraphs, and tables as rows of strings. A table in a table follows the outer one."""
    for entry in content:
        if isinstance(entry, str):
            yield entry
            continue
        inner = (item for cell in _filled_cells(entry) for item in expanded(cell))
        if _is_layout(entry):
            yield from _unnested(inner)
        else:
            yield ([_cell_text(cell) for cell in row] for row in expanded(entry))
            yield from _unnested(item for item in inner if not isinstance(item, str))


def _filled_cells(table: _Table) -> Iterator[_Content]:
    return (cell for row in expanded(table) for cell in row if cell)


def _cell_text(cell: _Content) -> str:
    return " ".join([item for item in expanded(cell) if isinstance(item, str)])


def _has_text(cell: _Content) -> bool:
    return any(isinstance(item, str) for item in expanded(cell))


def _is_layout(table: _Table) -> bool:
    """Whether the table only frames running text, as those of letters and newsletters do."""
    if any(sum(map(_has_text, row)) > 1 for row in expanded(table)):
        return False
    is_lone = len(list(islice(_filled_cells(table), 2))) < 2
    return is_lone or any(len(cell) > 1 or not _has_text(cell) for cell in _filled_cells(table))
