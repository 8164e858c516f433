import re
from datetime import datetime
from io import BytesIO

import openpyxl
import pytest
import xlsxwriter

from extractors import Status
from extractors.failures import UnreadableError
from extractors.rewriting import Edit
from tests.extractors.rewriting.copies import copy_of, leftovers, members, png, reasons, zipped


def workbook():
    out = BytesIO()
    with xlsxwriter.Workbook(out) as book:
        book.set_properties({"author": "jdlo42", "manager": "jdlo42", "title": "Jana"})
        book.set_custom_property("Number", 8453091234.0)
        staff, own = book.add_worksheet("Staff"), book.add_worksheet("Jana Dlouhá")
        bold = book.add_format({"bold": True})
        columns = [{"header": name} for name in ("Name", "Born", "Number", "Jana")]
        staff.add_table("A1:D3", {"name": "Jana_pay", "columns": columns})
        staff.write_rich_string("A2", "Ja", bold, "na Dlouhá")
        staff.write("B2", datetime(1984, 3, 9), book.add_format({"num_format": "d.m.yyyy"}))
        staff.write("C2", 8453091234, book.add_format({"num_format": '000000"/"0000'}))
        staff.write("D2", 5, book.add_format({"num_format": '0 "for Jana"'}))
        staff.write("A3", "Peter Quill")
        staff.set_row(2, options={"hidden": True})
        staff.write_formula("A5", "='Jana Dlouhá'!A1*2", value=14)
        staff.write_formula("A6", '=COUNTIF(A2:A3,"Jana Dlouhá")+SUM(Jana_pay[Jana])', value=6)
        staff.write_formula("A7", '="Ja"&"na"', value="Jana")
        staff.write_formula("A8", "=IF(C2=8453091234,JanaRate,0)", value=7)
        staff.write_formula("A9", "=A2", value="Jana Dlouhá")
        staff.write_url("A10", "https://example.org/jdlo42", string="Jana", tip="Jana")
        staff.write_url("A11", "internal:'Jana Dlouhá'!A1", string="go")
        staff.write_comment("A2", "jdlo42:\nask Jana", {"author": "jdlo42"})
        staff.set_header('&L&"Arial,Bold"&12Jana&RPage &P')
        staff.data_validation("F1", {"validate": "list", "source": ["Jana", "Peter Quill"]})
        staff.insert_textbox("A13", "Call Jana", {"description": "Jana"})
        staff.insert_image("F2", "jana.png", {"image_data": png()})
        chart = book.add_chart({"type": "bar"})
        chart.add_series(
            {
                "name": "='Jana Dlouhá'!$A$1",
                "categories": "=Staff!$A$2:$A$3",
                "values": "=Staff!$C$2:$C$3",
            }
        )
        chart.set_title({"name": "Pay of Jana"})
        staff.insert_chart("A21", chart)
        own.write("A1", 7)
        own.hide()
        book.define_name("JanaRate", "='Jana Dlouhá'!$A$1")
    parts = members(out.getvalue())
    unused = b"<si><t>jdlo42</t></si></sst>"
    parts["xl/sharedStrings.xml"] = parts["xl/sharedStrings.xml"].replace(b"</sst>", unused)
    return zipped(parts)


@pytest.fixture(scope="module")
def copy():
    return copy_of(workbook(), "staff.xlsm")


@pytest.fixture(scope="module")
def book(copy):
    return openpyxl.load_workbook(BytesIO(copy[0]))


def test_no_part_holds_an_original(copy):
    assert leftovers(copy[0]) == set()
    assert reasons(copy[1]) == {"a picture", "a formula, except for its result"}
    assert copy[1].ending == ".xlsx"


def test_dates_and_numbers_keep_their_type_and_format(book):
    name, born, number, pay = book["Staff"][2][:4]
    assert name.value == "Eva Řezáčová"
    assert (born.value, born.number_format) == (datetime(1984, 4, 21), "d.m.yyyy")
    assert (number.value, pay.value) == (151014321, 5)


def test_formulas_follow_what_was_renamed(book):
    assert book.sheetnames == ["Staff", "Eva Řezáčová"]
    assert book["Eva Řezáčová"].sheet_state == "hidden"
    assert book.defined_names["Name_1"].value == "'Eva Řezáčová'!$A$1"
    assert book["Staff"].tables["Name_2"].column_names[-1] == book["Staff"]["D1"].value == "Eva"
    assert [book["Staff"][f"A{row}"].value for row in (5, 6, 7, 9)] == [
        "='Eva Řezáčová'!A1*2",
        '=COUNTIF(A2:A3,"Eva Řezáčová")+SUM(Name_2[Eva])',
        "Eva",
        "=A2",
    ]


def test_notes_and_margins_stay(book):
    assert book["Staff"]["A2"].comment.text.endswith(":\nask Eva")
    assert book["Staff"].oddHeader.left.text == "Eva"


def test_masks_leave_sheets_and_columns_valid_and_apart():
    def mask_all(blocks):
        for block in blocks:
            words = re.finditer(r"[^\t\n]+", block.text)
            yield [Edit(*word.span(), "***") for word in words]

    book = openpyxl.load_workbook(BytesIO(copy_of(workbook(), "a.xlsx", editor=mask_all)[0]))
    assert book.sheetnames == ["___", "___ 2"]
    [table] = book["___"].tables.values()
    headers = [cell.value for cell in book["___"][1][:4]]
    assert table.column_names == headers == ["***", "*** 2", "*** 3", "*** 4"]


def test_a_workbook_too_large_to_hold_is_refused(monkeypatch):
    monkeypatch.setattr("extractors.rewriting.office.parts.MAX_HELD_BYTES", 5000)
    with pytest.raises(UnreadableError) as raised:
        copy_of(workbook(), "staff.xlsx")
    assert raised.value.status == Status.TOO_LARGE
