"""A workbook's sheets as blocks."""

from collections.abc import Callable, Iterator

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from extractors.blocks import Block, Place
from extractors.excel.survey import Survey, check_extent
from extractors.failures import guarded
from extractors.source import Piece
from extractors.tables.cells import cell_text
from extractors.tables.sheets import cell_blocks, name_blocks


def read_sheets(
    workbook: CalamineWorkbook, read_sheet: Callable[[int, Place], Iterator[Piece]]
) -> Iterator[Piece]:
    """Each sheet, as `read_sheet` reads it by its index, and then their names."""
    places = [
        Place(sheet=sheet.name, hidden=sheet.visible != SheetVisibleEnum.Visible)
        for sheet in workbook.sheets_metadata
    ]
    for index, place in enumerate(places):
        yield from guarded(read_sheet(index, place), place)
    yield from name_blocks(places)


def sheet_blocks(workbook: CalamineWorkbook, survey: Survey, place: Place) -> Iterator[Block]:
    check_extent(survey)
    if survey.rows:
        sheet = workbook.get_sheet_by_name(place.sheet, load_merged_cells=False)
        yield from cell_blocks(
            _rows(sheet, survey), place, survey.hidden_rows, survey.hidden_columns
        )
    yield from survey.aside_blocks(place)


def _rows(sheet: CalamineSheet, survey: Survey) -> Iterator[list[str]]:
    if sheet.start is None:
        return
    _, first_column = sheet.start  # calamine gives the empty rows above it, but not the columns
    for index, values in enumerate(sheet.iter_rows()):
        masks = survey.masks.get(index, {})
        cells = enumerate(values, first_column)
        yield [""] * first_column + [cell_text(value, masks.get(column)) for column, value in cells]
