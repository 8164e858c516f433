"""Excel workbooks. calamine reads the cells; what it leaves out comes from the XML."""

import re
from collections.abc import Iterator
from io import BytesIO

from python_calamine import CalamineSheet, CalamineWorkbook

from extractors.blocks import WHOLE_FILE, Place
from extractors.cells import cell_text
from extractors.failures import guarded
from extractors.limits import MAX_IN_MEMORY_BYTES, MAX_SHEET_CELLS, too_large
from extractors.lines import prose_blocks
from extractors.ooxml.package import Package
from extractors.ooxml.parts import read_part, read_related, read_remaining
from extractors.ooxml.worksheet import Survey, digit_masks, survey_sheet
from extractors.source import Piece, Source
from extractors.tables import table_blocks

_LOADED_WHOLE = ("sharedstrings.xml", "styles.xml")  # by calamine, which knows no limits
# These alone are no content: a new workbook is empty.
_DEFAULT_SHEET_NAME = re.compile(r"(Sheet|List|Blad|Tabelle|Feuil|Hoja) ?\d*")


def read(source: Source) -> Iterator[Piece]:
    data = source.read_whole(MAX_IN_MEMORY_BYTES)
    package = Package(source)
    main = package.main_part()
    sheets = package.listed_parts(main, "sheet")
    for part in package.unclaimed_parts():
        if part.endswith(_LOADED_WHOLE):
            package.verify(part)
    masks = digit_masks(package, main)
    with CalamineWorkbook.from_filelike(BytesIO(data)) as workbook:
        has_content = False
        for name, part in sheets:
            place = Place(sheet=name)
            for piece in guarded(_read_sheet(package, part, workbook, masks, place), place):
                has_content = True
                yield piece
    names = [name for name, _ in sheets]
    if has_content or not all(map(_DEFAULT_SHEET_NAME.fullmatch, names)):
        yield from prose_blocks(names, Place(part="sheet names"))
    yield from read_part(package, main, WHOLE_FILE)
    yield from read_remaining(package)


def _read_sheet(
    package: Package, part: str, workbook: CalamineWorkbook, masks: dict[str, str], place: Place
) -> Iterator[Piece]:
    package.claim(part)
    with package.open(part) as file:
        survey = survey_sheet(file, masks)
    if survey.rows * survey.columns > MAX_SHEET_CELLS:
        raise too_large("cells in a sheet", MAX_SHEET_CELLS)
    if survey.rows:
        sheet = workbook.get_sheet_by_name(place.sheet, load_merged_cells=False)
        yield from table_blocks(_rows(sheet, survey), place)
    for label, lines in survey.margins.items():
        yield from prose_blocks(lines, place.within(label))
    yield from read_related(package, part, place)


def _rows(sheet: CalamineSheet, survey: Survey) -> Iterator[list[str]]:
    if sheet.start is None:
        return
    _, first_column = sheet.start  # calamine gives the empty rows above it, but not the columns
    for index, values in enumerate(sheet.iter_rows()):
        masks = survey.masks.get(index, {})
        cells = enumerate(values, first_column)
        yield [""] * first_column + [cell_text(value, masks.get(column)) for column, value in cells]
