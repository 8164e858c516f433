"""Excel 2003's XML workbooks, which many systems still export, often as ".xls"."""

from collections.abc import Iterator

from extractors.blocks import PROPERTIES, Place
from extractors.limits import MAX_COLUMNS, too_large
from extractors.source import Piece, Source
from extractors.tables.rows import table_blocks
from extractors.text.lines import prose_blocks
from extractors.xml import Element, Events, attribute, discard, field_lines, parse, text_of

STREAMS = True
MAX_ROWS = 1 << 20

_UNITS = ("DocumentProperties", "CustomDocumentProperties", "Worksheet", "Row")
_MIDNIGHT = "T00:00:00.000"


def read(source: Source) -> Iterator[Piece]:
    events = parse(source.file, _UNITS, ("start", "end"))
    for event, name, element in events:
        if name == "Worksheet":
            yield from _read_sheet(element, events)
        elif event == "end":
            yield from prose_blocks(field_lines(element), PROPERTIES)


def _read_sheet(sheet: Element, events: Events) -> Iterator[Piece]:
    place = Place(sheet=attribute(sheet, "Name"))
    comments: list[str] = []
    yield from table_blocks(_rows(events, comments), place)
    yield from prose_blocks(comments, place.within("comments"))
    margins = (attribute(each, "Data") for each in sheet.iter("{*}Header", "{*}Footer"))
    yield from prose_blocks(margins, place.within("margins"))
    yield from prose_blocks([place.sheet], Place(part="sheet names"))


def _rows(events: Events, comments: list[str]) -> Iterator[list[str]]:
    """Takes the events up to the sheet's end."""
    count = 0
    for event, name, row in events:
        if name == "Worksheet":
            return
        if event == "end":
            skipped = _skipped(row, count, "rows", MAX_ROWS)
            yield from [[]] * skipped
            yield _cells(row)
            count += skipped + 1
            for comment in row.iter("{*}Comment"):
                comments += [attribute(comment, "Author"), text_of(comment)]
            discard(row)


def _cells(row: Element) -> list[str]:
    cells: list[str] = []
    for cell in row.iterchildren("{*}Cell"):
        cells += [""] * _skipped(cell, len(cells), "columns", MAX_COLUMNS)
        cells.append("".join(map(text_of, cell.iterchildren("{*}Data"))).removesuffix(_MIDNIGHT))
        cells += [""] * min(int(attribute(cell, "MergeAcross") or 0), MAX_COLUMNS - len(cells))
    return cells


def _skipped(element: Element, count: int, what: str, limit: int) -> int:
    """Empty rows and cells are left out, and the next one says where it stands."""
    index = int(attribute(element, "Index") or 0)
    if index > limit:
        raise too_large(what, limit)
    return max(index - 1 - count, 0)
