"""Excel's binary workbooks: the package of an XLSX, with records in place of most XML."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import IO

from extractors.binary import Cursor, u16, u32
from extractors.blocks import WHOLE_FILE, PartKind, Place
from extractors.compressed_lists import StringTable
from extractors.excel.formula_tokens import double
from extractors.excel.number_formats import GENERAL, NumberFormat, compact_number, number_format
from extractors.excel.packaged import Row, put, read_packaged_sheets, read_shared
from extractors.excel.survey import Survey
from extractors.excel.xlsb_asides import ASIDE_READERS, next_formula, next_string
from extractors.failures import UnreadableError
from extractors.ooxml.package import Package
from extractors.ooxml.parts import read_part, read_remaining
from extractors.ooxml.records import records
from extractors.source import Piece, Source
from extractors.tables.cells import cell_text

_ROW, _SHARED_STRING, _FORMAT, _STYLE, _COLUMNS = 0, 19, 44, 47, 60
_WORKBOOK_SETTINGS, _SHEET, _MARGINS, _CELL_STYLES = 153, 156, 479, 617
_COMPACT_NUMBER, _BOOLEAN, _NUMBER, _TEXT, _SHARED_TEXT, _RICH_TEXT = 2, 4, 5, 6, 7, 62
_TEXT_FORMULA, _NUMBER_FORMULA, _BOOLEAN_FORMULA, _FORMULAS = 8, 9, 10, range(8, 12)
_FILLED_CELLS = frozenset({*range(2, 12), _RICH_TEXT})
_ROW_IS_HIDDEN, _COLUMN_IS_HIDDEN, _IS_FROM_1904 = 0x1000, 0x1, 0x1
_VALUE_OFFSET = 8


def read(source: Source) -> Iterator[Piece]:
    package = Package(source)
    main = package.main_part()
    sheets, from_1904 = _listing(package, main)
    styles = read_shared(package, "styles", partial(_cell_formats, from_1904=from_1904))
    strings = StringTable(read_shared(package, "sharedStrings", _shared_strings))
    read_rows = partial(_rows, strings=strings, formats=dict(enumerate(styles)))
    yield from read_packaged_sheets(package, sheets, read_rows)
    yield from read_part(package, main, WHOLE_FILE)
    yield from read_remaining(package)


def _listing(package: Package, workbook: str) -> tuple[list[tuple[str, Place]], bool]:
    """Give each sheet's part and place, and tell whether dates are counted from 1904."""
    targets = {relation.id: relation.target for relation in package.relations(workbook)}
    sheets, from_1904 = [], False
    with package.open(workbook) as file:
        for kind, body in records(file):
            if kind == _WORKBOOK_SETTINGS:
                from_1904 = bool(u32(body) & _IS_FROM_1904)
            elif kind == _SHEET and (id := next_string(cursor := Cursor(body, 8))):
                place = Place(sheet=next_string(cursor), hidden=bool(u32(body)))
                sheets.append((targets.get(id, ""), place))
    return sheets, from_1904


def _cell_formats(file: IO[bytes], from_1904: bool) -> list[NumberFormat]:
    codes: dict[int, str] = {}
    ids: list[int] = []
    for kind, body in records(file):
        if kind == _FORMAT:
            codes[u16(body)] = next_string(Cursor(body, 2))
        elif kind == _CELL_STYLES:
            ids.clear()  # those before belong to named styles
        elif kind == _STYLE:
            ids.append(u16(body, 2))
    return [number_format(id, codes.get(id, ""), from_1904) for id in ids]


def _shared_strings(file: IO[bytes]) -> Iterator[str]:
    return (next_string(Cursor(body, 1)) for kind, body in records(file) if kind == _SHARED_STRING)


def _rows(
    file: IO[bytes], survey: Survey, strings: StringTable, formats: Mapping[int, NumberFormat]
) -> Iterator[Row]:
    row = 0
    cells: list[str] = []
    for kind, body in records(file):
        if kind in _FILLED_CELLS:
            format = formats.get(u16(body, 4), GENERAL)
            put(cells, u32(body), _value(kind, Cursor(body, _VALUE_OFFSET), strings, format))
            if kind in _FORMULAS:
                _survey_formula(survey, row, kind, body)
        elif kind in ASIDE_READERS:
            survey.add_unseen(ASIDE_READERS[kind](body))
        elif kind == _ROW:
            if cells:
                yield row, cells
            row, cells = u32(body), []
            if u16(body, 10) & _ROW_IS_HIDDEN:
                survey.hidden_rows.add(row)
        elif kind == _COLUMNS and u16(body, 16) & _COLUMN_IS_HIDDEN:
            survey.hide_columns(u32(body), u32(body, 4))
        elif kind == _MARGINS:
            cursor = Cursor(body, 2)
            for label in (PartKind.HEADER, PartKind.FOOTER) * 3:  # of odd, even and first pages
                survey.add_margin(label, next_string(cursor))
    if cells:
        yield row, cells


def _value(kind: int, cursor: Cursor, strings: StringTable, format: NumberFormat) -> str:
    if kind == _SHARED_TEXT:
        return strings[cursor.u32()]
    if kind == _COMPACT_NUMBER:
        return format.show(compact_number(cursor.take(4)))
    if kind in (_NUMBER, _NUMBER_FORMULA):
        return format.show(double(cursor.take(8)))
    if kind in (_TEXT, _TEXT_FORMULA, _RICH_TEXT):
        cursor.take(kind == _RICH_TEXT)  # its flags
        return next_string(cursor)
    return cell_text(bool(cursor.u8())) if kind in (_BOOLEAN, _BOOLEAN_FORMULA) else ""


def _survey_formula(survey: Survey, row: int, kind: int, body: bytes) -> None:
    cursor = Cursor(body, _VALUE_OFFSET)
    try:
        if kind == _TEXT_FORMULA:
            result = next_string(cursor)
        else:
            result = cell_text(double(cursor.take(8)) if kind == _NUMBER_FORMULA else cursor.u8())
        cursor.take(2)
        survey.add_formula(row, u32(body), next_formula(cursor), result)
    except UnreadableError as error:
        survey.add_failure(error)
