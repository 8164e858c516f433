"""Paragraphs and tables, gathered in reading order from markup of any kind."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, groupby

from extractors.blocks import Block, Place
from extractors.tables.rows import table_blocks
from extractors.text.lines import prose_blocks
from extractors.text.outline import HEADING_MARK, Outline

MAX_CELL_SPAN = 100


@dataclass(slots=True)
class _Table:
    rows: list[list["_Content"]] = field(default_factory=list)


_Content = list[str | _Table]  # of a document or of one cell


class Flow:
    """Takes a parser's events, in any order that broken markup may give them.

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
        self._open_tables: list[tuple[_Table, _Content]] = []  # each with what surrounds it

    def write(self, text: str) -> None:
        self._paragraph.append(text)

    def end_paragraph(self) -> None:
        if self._paragraph:
            if text := "".join(self._paragraph).strip():
                if self.in_heading and not self._open_tables:
                    text = HEADING_MARK + text
                self._content.append(text)
            self._paragraph.clear()

    def add_paragraph(self, text: str) -> None:
        self.end_paragraph()
        self.write(text)
        self.end_paragraph()

    def start_table(self) -> None:
        self.end_paragraph()
        self._open_tables.append((_Table(), self._content))

    def start_row(self) -> None:
        self.end_paragraph()
        if self._open_tables:
            table, _ = self._open_tables[-1]
            table.rows.append([])

    def start_cell(self) -> None:
        self.end_paragraph()
        if self._open_tables:
            self._content = []
            self._row().append(self._content)

    def skip_cells(self, number: int) -> None:
        """Add the empty cells that a merged cell covers."""
        if self._open_tables:
            self._row().extend([] for _ in range(min(number, MAX_CELL_SPAN)))

    def end_table(self) -> None:
        self.end_paragraph()
        if self._open_tables:
            table, self._content = self._open_tables.pop()
            self._content.append(table)

    def blocks(self, place: Place) -> Iterator[Block]:
        self.end_paragraph()
        while self._open_tables:
            self.end_table()
        as_blocks = Outline().blocks if self.is_body else prose_blocks
        table_numbers = count(1)
        for is_prose, run in groupby(_unnested(self._body), lambda entry: isinstance(entry, str)):
            if is_prose:
                yield from as_blocks(map(str, run), place)
                continue
            for rows in run:
                yield from table_blocks(rows, place.within(f"table {next(table_numbers)}"))

    def _row(self) -> list[_Content]:
        table, _ = self._open_tables[-1]
        if not table.rows:
            table.rows.append([])
        return table.rows[-1]


def _unnested(content: _Content) -> Iterator[str | list[list[str]]]:
    """Paragraphs, and tables as rows of strings. A table in a table follows the outer one."""
    for entry in content:
        if isinstance(entry, str):
            yield entry
            continue
        inner = [item for row in entry.rows for cell in row for item in cell]
        if _is_layout(entry):
            yield from _unnested(inner)
        else:
            yield [[_cell_text(cell) for cell in row] for row in entry.rows]
            yield from _unnested([item for item in inner if isinstance(item, _Table)])


def _cell_text(cell: _Content) -> str:
    return " ".join(item for item in cell if isinstance(item, str))


def _is_layout(table: _Table) -> bool:
    """Whether the table only frames running text, as those of letters and newsletters do."""
    if any(sum(1 for cell in row if _cell_text(cell)) > 1 for row in table.rows):
        return False
    cells = [cell for row in table.rows for cell in row if cell]
    return len(cells) < 2 or any(len(cell) > 1 or not _cell_text(cell) for cell in cells)
