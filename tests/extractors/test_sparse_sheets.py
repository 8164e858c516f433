"""Sheets whose cells lie far apart."""

from datetime import date
from struct import pack

import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from extractors import Status
from extractors.ole.packing import packed
from extractors.spots import column_letters
from tests.extractors.opendocument import cell, package, row, table
from tests.extractors.reading import quick, read
from tests.extractors.samples import ole, spreadsheetml, xls, xlsb
from tests.extractors.test_deflate64 import deflate64_zip
from tests.files import saved, unzipped

HEADERS = ("Name", "Town")
ROWS = [HEADERS, ("Åsa Öberg", "Växjö")]


def stray_xlsx() -> bytes:
    workbook = Workbook()
    for sheet in (workbook.active, workbook.create_sheet()):
        for cells in ROWS:
            sheet.append(cells)
        sheet["XFD1048576"] = "stray"
    return saved(workbook)


def stray_xls() -> bytes:
    workbook = xlwt.Workbook()
    for sheet in map(workbook.add_sheet, "AB"):
        for index, text in enumerate(ROWS[0] + ROWS[1]):
            sheet.write(*divmod(index, 2), text)
        sheet.write(65_535, 255, "stray")
    return packed(xls.xls_streams(workbook))


def stray_xlsb() -> bytes:
    stray = xlsb.record(0, pack("<I13x", 1_048_575))
    stray += xlsb.record(6, pack("<II", 16_383, 0), ole.counted("stray"))
    return xlsb.xlsb_file(*ROWS, cell_records=stray)


def stray_ods() -> bytes:
    rows = [
        *(row(*cells) for cells in ROWS),
        row("", attributes='table:number-rows-repeated="1048573"'),
        row(cell("", 'table:number-columns-repeated="16383"'), "stray"),
    ]
    return package("spreadsheet", "".join(table(name, *rows) for name in "ABC"))


def stray_xml() -> bytes:
    rows = ("".join(f"<Cell><Data>{text}</Data></Cell>" for text in cells) for cells in ROWS)
    stray = '<Row ss:Index="1048576"><Cell ss:Index="16384"><Data>stray</Data></Cell></Row>'
    return spreadsheetml.workbook("".join(f"<Row>{cells}</Row>" for cells in rows) + stray)


@pytest.mark.parametrize("write", [stray_xlsx, stray_xls, stray_xlsb, stray_ods, stray_xml])
def test_a_stray_cell_in_the_far_corner(write) -> None:
    reading = read(write(), "book")
    assert reading.gaps == []
    assert reading.block_with("Växjö").headers == HEADERS
    assert reading.place_of("Växjö").spot == "B2"
    assert reading.place_of("stray").spot == ("IV65536" if write is stray_xls else "XFD1048576")


def test_formats_hidden_rows_and_formulas_stay_with_their_cells() -> None:
    workbook = Workbook()
    sheet = workbook.active
    sheet["B5"], sheet["C5"], sheet["D5"] = date(1984, 3, 9), 12345672, '="Åsa"'
    sheet["B5"].number_format, sheet["C5"].number_format = "d.m.yyyy", "000000000"
    sheet.row_dimensions[5].hidden = True
    sheet["A1048576"] = "stray"
    reading = read(saved(workbook), "book.xlsx")
    assert reading.blocks[0].text == "\t9.3.1984\t012345672\tÅsa\n"
    assert reading.place_of("Åsa").hidden


@settings(quick, max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 120), st.integers(1, 130)), min_size=1, max_size=6))
def test_runs_of_numbers_keep_their_places(runs: list[tuple[int, int]]) -> None:
    old, new = xlwt.Workbook(), Workbook()
    sheet = old.add_sheet("Staff")
    cells = [(65_535, 255)]
    for index, (first, count) in enumerate(runs):
        cells += [(index * 1000, column) for column in range(first, first + count)]
    for number, (index, column) in enumerate(cells, 700_000):
        sheet.write(index, column, number)
        new.active.cell(index + 1, column + 1, number)
    for data in (packed(xls.xls_streams(old)), saved(new)):
        reading = read(data, "book")
        for number, (index, column) in enumerate(cells, 700_000):
            assert reading.place_of(str(number)).spot == f"{column_letters(column)}{index + 1}"


def test_many_rows_that_reach_the_last_column_are_too_large(monkeypatch) -> None:
    monkeypatch.setattr("extractors.excel.packaged.MAX_SHEET_CELLS", 100_000)
    workbook = Workbook()
    for number in range(1, 21):
        workbook.active.cell(number, 16_384, "far")
    workbook.create_sheet("Next")["A1"] = "still read"
    reading = read(saved(workbook), "book.xlsx")
    assert [(gap.status, gap.place.sheet) for gap in reading.gaps] == [(Status.TOO_LARGE, "Sheet")]
    assert "far" in reading.text
    assert "still read" in reading.text


def test_a_workbook_that_was_packed_in_deflate64() -> None:
    reading = read(deflate64_zip(unzipped(stray_xlsx())), "book.xlsx")
    assert (reading.place_of("Växjö").spot, reading.gaps) == ("B2", [])
