"""A workbook's sheets as blocks."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from string import digits

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from extractors.blocks import Block, Place
from extractors.excel.survey import Survey, check_extent
from extractors.failures import guarded
from extractors.source import Piece
from extractors.spots import column_index
from extractors.tables.cells import cell_text
from extractors.tables.rows import table_blocks
from extractors.text.lines import prose_blocks
from extractors.text.stories import story_place

# These alone are no content: a new workbook is empty.
_DEFAULT_SHEET_NAME = re.compile(r"(Sheet|List|Blad|Tabelle|Feuil|Hoja) ?\d*")


@dataclass(frozen=True, slots=True)
class _PartlyHiddenPlace(Place):
    """Turns hidden when it is given a spot in a hidden row or column, so that rows stay whole."""

    rows: frozenset[int] = frozenset()
    columns: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        if letters := self.spot.rstrip(digits):
            row = int(self.spot.removeprefix(letters)) - 1
            if row in self.rows or column_index(letters) in self.columns:
                object.__setattr__(self, "hidden", True)


def read_sheets(
    workbook: CalamineWorkbook, read_sheet: Callable[[int, Place], Iterator[Piece]]
) -> Iterator[Piece]:
    """Each sheet, as `read_sheet` reads it by its index, and then their names."""
    places = [
        Place(sheet=sheet.name, hidden=sheet.visible != SheetVisibleEnum.Visible)
        for sheet in workbook.sheets_metadata
    ]
    has_content = False
    for index, place in enumerate(places):
        for piece in guarded(read_sheet(index, place), place):
            has_content = True
            yield piece
    if has_content or not all(_DEFAULT_SHEET_NAME.fullmatch(place.sheet) for place in places):
        for hidden in (False, True):
            names = (place.sheet for place in places if place.hidden == hidden)
            yield from prose_blocks(names, Place(part="sheet names", hidden=hidden))


def sheet_blocks(workbook: CalamineWorkbook, survey: Survey, place: Place) -> Iterator[Block]:
    check_extent(survey)
    if survey.rows:
        sheet = workbook.get_sheet_by_name(place.sheet, load_merged_cells=False)
        yield from table_blocks(_rows(sheet, survey), _cells_place(survey, place))
    for label, lines in survey.asides.items():
        yield from prose_blocks(lines, story_place(place, label))


def _cells_place(survey: Survey, place: Place) -> Place:
    if place.hidden or not (survey.hidden_rows or survey.hidden_columns):
        return place
    rows, columns = frozenset(survey.hidden_rows), frozenset(survey.hidden_columns)
    return _PartlyHiddenPlace(sheet=place.sheet, rows=rows, columns=columns)


def _rows(sheet: CalamineSheet, survey: Survey) -> Iterator[list[str]]:
    if sheet.start is None:
        return
    _, first_column = sheet.start  # calamine gives the empty rows above it, but not the columns
    for index, values in enumerate(sheet.iter_rows()):
        masks = survey.masks.get(index, {})
        cells = enumerate(values, first_column)
        yield [""] * first_column + [cell_text(value, masks.get(column)) for column, value in cells]
