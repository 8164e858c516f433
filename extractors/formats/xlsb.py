"""Excel's binary workbooks: the package of an XLSX, with records in place of most XML."""

from collections.abc import Iterator, Mapping
from functools import partial
from struct import pack
from typing import IO

from extractors.binary import Cursor, u16, u32
from extractors.blocks import WHOLE_FILE, PartKind
from extractors.excel.compaction import Compaction
from extractors.excel.formula_tokens import double
from extractors.excel.packaged import read_packaged_sheets
from extractors.excel.survey import Survey
from extractors.excel.xlsb_asides import ASIDE_READERS, next_formula, next_string
from extractors.failures import UnreadableError
from extractors.ooxml.package import Package
from extractors.ooxml.parts import read_part, read_remaining
from extractors.ooxml.records import record_bytes, records
from extractors.source import Piece, Source
from extractors.tables.cells import cell_mask, cell_text

_ROW, _FORMAT, _STYLE, _COLUMNS, _SHEET, _MARGINS, _CELL_STYLES = 0, 44, 47, 60, 156, 479, 617
_FILLED_CELLS = frozenset({*range(2, 12), 62})
_TEXT_FORMULA, _NUMBER_FORMULA, _FORMULAS = 8, 9, range(8, 12)
_SHEET_START, _SHEET_END, _CELLS_START, _CELLS_END, _DIMENSIONS = 129, 130, 145, 146, 148
_ROW_IS_HIDDEN, _COLUMN_IS_HIDDEN = 0x1000, 0x1


def read(source: Source) -> Iterator[Piece]:
    package = Package(source)
    main = package.main_part()
    survey = partial(_survey_sheet, style_masks=_cell_masks(package, main))
    yield from read_packaged_sheets(
        source, package, _sheet_parts(package, main), survey, _compact_sheet
    )
    yield from read_part(package, main, WHOLE_FILE)
    yield from read_remaining(package)


def _sheet_parts(package: Package, workbook: str) -> list[str]:
    targets = {relation.id: relation.target for relation in package.relations(workbook)}
    with package.open(workbook) as file:
        ids = [next_string(Cursor(body, 8)) for kind, body in records(file) if kind == _SHEET]
    return [targets.get(each, "") for each in ids if each]


def _cell_masks(package: Package, workbook: str) -> dict[int, str | None]:
    formats: dict[int, str] = {}
    styles: list[int] = []
    for part in package.related_parts(workbook, "styles"):
        with package.open(part) as file:
            for kind, body in records(file):
                if kind == _FORMAT:
                    formats[u16(body)] = next_string(Cursor(body, 2))
                elif kind == _CELL_STYLES:
                    styles.clear()  # those before belong to named styles
                elif kind == _STYLE:
                    styles.append(u16(body, 2))
    return {style: cell_mask(formats.get(number, "")) for style, number in enumerate(styles)}


def _survey_sheet(file: IO[bytes], style_masks: Mapping[int, str | None]) -> Survey:
    survey = Survey()
    row = 0
    for kind, body in records(file):
        if kind in _FILLED_CELLS:
            survey.add_cell(row, u32(body), style_masks.get(u16(body, 4)))
            if kind in _FORMULAS:
                _survey_formula(survey, row, kind, body)
        elif kind in ASIDE_READERS:
            survey.add_unseen(ASIDE_READERS[kind](body))
        elif kind == _ROW:
            row = u32(body)
            if u16(body, 10) & _ROW_IS_HIDDEN:
                survey.hidden_rows.add(row)
        elif kind == _COLUMNS and u16(body, 16) & _COLUMN_IS_HIDDEN:
            survey.hide_columns(u32(body), u32(body, 4))
        elif kind == _MARGINS:
            cursor = Cursor(body, 2)
            for label in (PartKind.HEADER, PartKind.FOOTER) * 3:  # of odd, even and first pages
                survey.add_margin(label, next_string(cursor))
    return survey


def _survey_formula(survey: Survey, row: int, kind: int, body: bytes) -> None:
    cursor = Cursor(body, 8)
    try:
        if kind == _TEXT_FORMULA:
            result = next_string(cursor)
        else:
            result = cell_text(double(cursor.take(8)) if kind == _NUMBER_FORMULA else cursor.u8())
        cursor.take(2)
        survey.add_formula(row, u32(body), next_formula(cursor), result)
    except UnreadableError as error:
        survey.add_failure(error)


def _compact_sheet(file: IO[bytes], compaction: Compaction) -> Iterator[bytes]:
    """The records of the filled cells alone."""
    yield record_bytes(_SHEET_START) + record_bytes(_DIMENSIONS, bytes(16))
    yield record_bytes(_CELLS_START)
    row = 0
    for kind, body in records(file):
        if kind == _ROW:
            row = u32(body)
        elif kind in _FILLED_CELLS:
            new_row, new_column = compaction.move(row, u32(body))
            if not new_column:
                yield record_bytes(_ROW, pack("<I13x", new_row))
            yield record_bytes(kind, pack("<I", new_column) + body[4:])
    yield record_bytes(_CELLS_END) + record_bytes(_SHEET_END)
