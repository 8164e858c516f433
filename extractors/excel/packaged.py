"""Workbooks in a ZIP package, whose parts may be XML or binary. Their rows stream."""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, TypeVar

from extractors.blocks import Place
from extractors.excel.survey import Survey
from extractors.failures import guarded, salvaging
from extractors.limits import MAX_COLUMNS, MAX_SHEET_CELLS, too_large
from extractors.ooxml.package import Package
from extractors.ooxml.parts import read_related
from extractors.source import Piece
from extractors.tables.sheets import cell_blocks, name_blocks

T = TypeVar("T")

BATCH_BYTES = 4_000_000  # of rows that are read ahead, to tell how wide the sheet is
_BYTES_FOR_A_CELL = 40  # besides its text

Row = tuple[int, list[str]]  # its index, and its cells up to the last filled one
ReadRows = Callable[[IO[bytes], Survey], Iterator[Row]]  # notes all else in the survey


def read_packaged_sheets(
    package: Package, sheets: Sequence[tuple[str, Place]], read_rows: ReadRows
) -> Iterator[Piece]:
    """Read each sheet's part, and then their names."""

    def read_sheet(part: str, place: Place) -> Iterator[Piece]:
        package.claim(part)
        survey = Survey()
        with package.open(part) as file:
            rows = _squared(read_rows(file, survey), survey)
            yield from cell_blocks(rows, place, survey.hidden_rows, survey.hidden_columns)
        yield from survey.aside_blocks(place)
        yield from read_related(package, part, place)

    for part, place in sheets:
        yield from guarded(read_sheet(part, place), place)
    yield from name_blocks([place for _, place in sheets])


def read_shared(
    package: Package, kind: str, read: Callable[[IO[bytes]], Iterable[T]]
) -> Iterator[T]:
    """Read the workbook's styles or strings, if it has any. Not every writer refers to them."""
    main = package.main_part()
    usual = posixpath.join(posixpath.dirname(main), kind.lower() + posixpath.splitext(main)[1])
    parts = (part for part in [*package.related_parts(main, kind), usual] if part in package)
    if part := next(parts, None):
        package.claim(part)
        with package.open(part) as file:
            yield from read(file)


def put(cells: list[str], column: int, text: str) -> None:
    """Set a cell of a row, which grows as far as that needs."""
    if not 0 <= column < MAX_COLUMNS:
        raise too_large("columns", MAX_COLUMNS)
    cells += [""] * (column + 1 - len(cells))
    cells[column] = text


def _squared(rows: Iterable[Row], survey: Survey) -> Iterator[Row]:
    """Make the rows as wide as the widest so far, unless most of that would be empty."""
    empty_cells = 0
    with salvaging(rows) as intact:
        while batch := _next_batch(intact, survey):
            width = 0 if survey.is_sparse else survey.columns
            for index, cells in batch:
                if (empty_cells := empty_cells + cells.count("")) > MAX_SHEET_CELLS:
                    raise too_large("empty cells", MAX_SHEET_CELLS)
                cells += [""] * (width - len(cells))
                for column, text in survey.uncalculated.pop(index, {}).items():
                    put(cells, column, text)
                yield index, cells


def _next_batch(rows: Iterator[Row], survey: Survey) -> list[Row]:
    batch, size = [], 0
    for index, cells in rows:
        batch.append((index, cells))
        survey.add_cell(index, len(cells) - 1)
        survey.cells += len(cells) - cells.count("")
        size += sum(map(len, cells)) + _BYTES_FOR_A_CELL * (len(cells) + 1)
        if size > BATCH_BYTES:
            break
    return batch
