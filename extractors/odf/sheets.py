"""A sheet of a spreadsheet, row by row as it is parsed."""

import re
from collections.abc import Container, Iterator
from itertools import repeat

from extractors.blocks import PartKind, Place
from extractors.excel.formulas import parse_formula
from extractors.limits import MAX_COLUMNS, Budget, too_large
from extractors.odf.markup import Walk, is_hidden, repeats
from extractors.source import Piece
from extractors.tables.cells import cell_text
from extractors.tables.sheets import cell_blocks
from extractors.text.flow import Flow
from extractors.text.stories import MAIN, aside_blocks
from extractors.xml import Element, Events, attribute, local_name

ROW_BYTES = 32  # what each repeat of a row costs the budget, beside its text

_ABRIDGED_NUMBER = re.compile(r"#+|-?\d[.,]?\d*E\+\d+")  # in a column that is too narrow


def read_sheet(
    table: Element, place: Place, events: Events, hidden_styles: Container[str], budget: Budget
) -> Iterator[Piece]:
    """Takes the events up to the table's end."""
    sheet = _Sheet(hidden_styles, budget)
    yield from cell_blocks(
        sheet.rows(table, events), place, sheet.hidden_rows, sheet.hidden_columns
    )
    sheet.asides.add_children(table, "drawing")
    yield from sheet.asides.pieces(place)
    yield from aside_blocks(((PartKind.FORMULAS, line) for line in sheet.unshown), place)
    table.clear()


class _Sheet:
    def __init__(self, hidden_styles: Container[str], budget: Budget) -> None:
        self.asides = Walk(hidden_styles)
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.unshown: dict[str, None] = {}  # literals of formulas, each line once
        self._budget = budget

    def rows(self, table: Element, events: Events) -> Iterator[tuple[int, list[str]]]:
        """Empty rows and cells are repeated to the sheet's edge, so they count only before text."""
        rows = columns = 0
        for event, name, element in events:
            if element is table:
                return
            if event == "start" or next(element.iterancestors(table.tag), None) is not table:
                continue
            if name == "table-column":
                first, columns = columns, min(columns + repeats(element, "columns"), MAX_COLUMNS)
                self.hidden_columns.update(range(first, columns) if is_hidden(element) else ())
            elif name == "table-row":
                first, rows = rows, rows + repeats(element, "rows")
                if cells := self._cells(element):
                    size = sum(map(len, cells)) + len(cells)
                    times = rows - first
                    self._budget.spend_bytes(size * times + ROW_BYTES * (times - 1))
                    self.hidden_rows.update(range(first, rows) if is_hidden(element) else ())
                    yield from zip(range(first, rows), repeat(cells))
                _drop(element)

    def _cells(self, row: Element) -> list[str]:
        cells: list[str] = []
        width = 0
        formula_key = row.tag.removesuffix("table-row") + "formula"
        for cell in row:
            start, width = width, width + repeats(cell, "columns")
            text = self._text(cell)
            if written := cell.get(formula_key):
                is_stored = text or len(cell) or attribute(cell, "value-type")
                text, unshown = parse_formula(written).in_cell(text if is_stored else None)
                self.unshown[unshown] = None
            if text:
                if width > MAX_COLUMNS:
                    raise too_large("columns", MAX_COLUMNS)
                cells += [""] * (start - len(cells)) + [text] * (width - start)
        return cells

    def _text(self, cell: Element) -> str:
        if len(cell) == 1 and not len(cell[0]) and local_name(cell[0]) == "p":  # most, so quickly
            text = cell[0].text or ""
        elif len(cell):
            self.asides.add_children(cell)
            flow, self.asides.flows[MAIN] = self.asides.flows[MAIN], Flow()
            text = "".join(block.text for block in flow.blocks(Place())).strip()
        else:
            text = attribute(cell, "string-value") or attribute(cell, "date-value")
        is_unwritten = not text and not len(cell)
        if (is_unwritten or _ABRIDGED_NUMBER.fullmatch(text)) and (n := attribute(cell, "value")):
            return cell_text(float(n))
        return text


def _drop(row: Element) -> None:
    """Frees it. The row before it is removed whole, now that the parser is done with it."""
    row.clear()
    previous, parent = row.getprevious(), row.getparent()
    if previous is not None and parent is not None and previous.tag == row.tag:
        parent.remove(previous)
