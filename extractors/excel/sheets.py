"""The sheets of an XLS, whose cells calamine reads, as blocks."""

from collections.abc import Callable, Iterator
from itertools import zip_longest

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from extractors.blocks import Block, Gap, Place
from extractors.excel.compaction import Values
from extractors.excel.survey import Survey, check_extent
from extractors.failures import guarded
from extractors.source import Piece
from extractors.tables.cells import cell_text
from extractors.tables.sheets import cell_blocks, name_blocks

Recode = Callable[[str], str]  # mends a string that calamine decoded in the wrong code page


def read_sheets(
    workbook: CalamineWorkbook,
    read_sheet: Callable[[int, Place], Iterator[Piece]],
    recode: Recode | None = None,
) -> Iterator[Piece]:
    """Each sheet, as `read_sheet` reads it by its index, and then their names."""
    places = [
        Place(sheet=(recode or str)(sheet.name), hidden=sheet.visible != SheetVisibleEnum.Visible)
        for sheet in workbook.sheets_metadata
    ]
    for index, place in enumerate(places):
        yield from guarded(read_sheet(index, place), place)
    yield from name_blocks(places)


def sheet_blocks(
    workbook: CalamineWorkbook,
    index: int,
    survey: Survey,
    place: Place,
    recode: Recode | None = None,
) -> Iterator[Block | Gap]:
    check_extent(survey)
    if survey.rows:
        sheet = workbook.get_sheet_by_index(index, load_merged_cells=False)
        rows = _rows(sheet, survey, recode)
        yield from cell_blocks(rows, place, survey.hidden_rows, survey.hidden_columns)
    yield from survey.aside_blocks(place)


def _rows(
    sheet: CalamineSheet, survey: Survey, recode: Recode | None
) -> Iterator[tuple[int, list[str]]]:
    rows: Iterator[tuple[int, Values]]
    if survey.compaction:
        rows = survey.compaction.restore(_values(sheet))
    else:  # formulas without results may lie below all that calamine has
        padded = zip_longest(_values(sheet), range(survey.rows))
        rows = enumerate(values or () for values, _ in padded)
    for index, values in rows:
        masks = survey.masks.get(index, {})
        cells = [
            value if isinstance(value, str) else cell_text(value, masks.get(column))
            for column, value in enumerate(values)
        ]
        if recode:
            cells = list(map(recode, cells))
        for column, text in survey.uncalculated.get(index, {}).items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
        yield index, cells


def _values(sheet: CalamineSheet) -> Iterator[Values]:
    if sheet.start is not None:
        _, first_column = sheet.start  # calamine gives the empty rows above it, but not the columns
        yield from ([""] * first_column + values for values in sheet.iter_rows())
