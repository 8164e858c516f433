"""Formulas, validations, names and links, in every format of spreadsheet."""

from html import escape
from io import BytesIO
from struct import pack

import pytest
import xlsxwriter
import xlwt
from openpyxl import Workbook

from extractors import Place, Status
from extractors.ole.packing import packed
from tests.extractors.opendocument import cell, package, paragraph, row, table
from tests.extractors.reading import Reading, read
from tests.extractors.samples import ole, spreadsheetml, xls, xlsb
from tests.files import saved

LINK = "https://example.org/?bsn=111222333"
LINK_TEXT = f"{LINK} bsn: 111222333\n"
UNSEEN = {
    "choices": "Jiří Malý\nEva Berg\n",
    "prompts": "Owner\nAsk Åsa\nWrong\nNot Bo\n",
    "defined names": "bsn: 123456782\n",
}


def hidden_parts(reading: Reading) -> dict[str, str]:
    assert reading.gaps == []
    shown = {block.place.part for block in reading.blocks if not block.place.hidden}
    return {
        part: text for part, text in reading.parts.items() if part not in {*shown, "properties"}
    }


def sorted_lines(parts: dict[str, str]) -> dict[str, list[str]]:
    return {part: sorted(text.splitlines()) for part, text in parts.items()}


def uncalculated_xlsx(formula: str) -> bytes:
    workbook = Workbook()
    workbook.active.append(["Name", "Value"])
    workbook.active.append(["Bo", f"={formula}"])
    return saved(workbook)


def uncalculated_xls(formula: str) -> bytes:
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Staff")
    for index, value in enumerate(["Name", "Value", "Bo", xlwt.Formula(formula)]):
        sheet.write(*divmod(index, 2), value)
    return packed(xls.xls_streams(workbook))


def uncalculated_ods(formula: str) -> bytes:
    written = cell("", f'table:formula="of:={escape(formula)}"')
    return package("spreadsheet", table("Staff", row("Name", "Value"), row("Bo", written)))


def uncalculated_xml(formula: str) -> bytes:
    name, value, bo = (f"<Cell><Data>{text}</Data></Cell>" for text in ("Name", "Value", "Bo"))
    written = f'<Cell ss:Formula="={escape(formula)}"/>'
    return spreadsheetml.workbook(f"<Row>{name}{value}</Row><Row>{bo}{written}</Row>")


@pytest.mark.parametrize(
    "write", [uncalculated_xlsx, uncalculated_xls, uncalculated_ods, uncalculated_xml]
)
@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ('"111222333"', "111222333"),
        ('"Åsa "&"Öberg"', "Åsa Öberg"),
        ('CONCATENATE("8112","18-","9876")', "811218-9876"),
        ("DATE(1984,3,9)", "1984-03-09"),
        ("111222333", "111222333"),
    ],
)
def test_a_formula_without_a_result_stands_in_its_cell(write, formula: str, text: str) -> None:
    reading = read(write(formula), "book")
    assert reading.block_with(text).text == f"Bo\t{text}\n"
    assert reading.block_with(text).headers == ("Name", "Value")
    assert reading.place_of(text).spot == "B2"


def test_formulas_below_the_last_value() -> None:
    workbook = Workbook()
    workbook.active["C9"] = '=IF(A1,"Åsa","Bo")'
    assert read(saved(workbook), "book").place_of("Åsa; Bo") == Place(sheet="Sheet", spot="C9")


def test_xlsx() -> None:
    file = BytesIO()
    with xlsxwriter.Workbook(file) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_formula("A1", '=IF(B100000=8001011234,"Olga","Petr")', value="Petr")
        sheet.write_formula("A2", '=IF(B1,"Ivan","")', value="")
        sheet.write_formula("A3", '="Hana"')  # its writer stores 0 as the result
        sheet.write_url("A4", LINK, string="Open")
        messages = ("input_title", "input_message", "error_title", "error_message")
        options = dict(zip(messages, UNSEEN["prompts"].splitlines(), strict=True))
        options |= {"validate": "list", "source": UNSEEN["choices"].splitlines()}
        sheet.data_validation("B1", options)
        sheet.conditional_format("B1", {"type": "cell", "criteria": "==", "value": '"Lars"'})
        workbook.define_name("bsn", '="123456782"')
        workbook.define_name("area", "=Sheet1!$A$100000")
    reading = read(file.getvalue(), "book.xlsx")
    formulas = "8001011234; Olga\nLars\n"
    assert hidden_parts(reading) == UNSEEN | {"formulas": formulas, "links": LINK_TEXT}
    assert reading.parts[""] == "Petr\nIvan\nHana\nOpen\n"


def xls_with(*records: bytes) -> Reading:
    workbook = xlwt.Workbook()
    workbook.add_sheet("Staff").write(0, 0, "Hello")
    return read(packed(xls.xls_streams(workbook, b"".join(records))), "book.xls")


def flagged(text: str, count: str = "H") -> bytes:
    return pack(f"<{count}B", len(text), 1) + ole.wide(text)


def xls_formula(tokens: bytes, extra: bytes = b"") -> bytes:
    return xls.record(0x06, pack("<3Hd6xH", 1, 0, 0, 7, len(tokens)), tokens, extra)


def test_xls() -> None:
    listed, number = (
        b"\x17" + flagged("Jiří Malý\0Eva Berg", "B"),
        b"\x17" + flagged("123456782", "B"),
    )
    messages = b"".join(map(flagged, ("Owner", "Wrong", "Ask Åsa", "Not Bo")))
    reference, array = b"\x44" + bytes(4), b"\x60" + bytes(7)
    constants = pack("<BH", 1, 0) + b"\2" + flagged("Olga") + pack("<Bd", 1, 8001011234)
    shared = b"\x17" + flagged("Lars", "B")
    reading = xls_with(
        xls_formula(reference + array + b"\x0b", constants),
        xls.record(0x4BC, pack("<8xH", len(shared)), shared),
        xls.record(0x1BE, bytes(4), messages, pack("<H2x", len(listed)), listed, bytes(4)),
        xls.record(0x18, pack("<3xBH8x", 3, len(number)), b"\0bsn", number),
        xls.record(0x1B8, bytes(8), ole.web_link(LINK)),
        xls.record(0x1B8, bytes(8), ole.file_link("C:\\Staff\\Jiří.doc")),
    )
    links = f"{LINK_TEXT}C:\\Staff\\Jiří.doc\n"
    expected = UNSEEN | {"formulas": "Olga; 8001011234\nLars\n", "links": links}
    assert sorted_lines(hidden_parts(reading)) == sorted_lines(expected)


@pytest.mark.parametrize(
    ("record", "status"),
    [
        (xls_formula(b"\x1a\x17\0\0"), Status.UNSUPPORTED),
        (xls.record(0x1BE, bytes(4), b"\x09\0\0cut"), Status.FAILED),
    ],
)
def test_an_unreadable_record_is_a_gap_beside_the_cells(record: bytes, status: Status) -> None:
    reading = xls_with(record)
    assert "Hello" in reading.text
    assert [(gap.status, gap.place.sheet) for gap in reading.gaps] == [(status, "Staff")]


def xlsb_formula(tokens: bytes, extra: bytes = b"") -> bytes:
    return ole.sized(tokens) + ole.sized(extra)


def test_xlsb() -> None:
    def text(value: str) -> bytes:
        return b"\x17" + ole.counted(value, "H")

    reference, array = b"\x44" + bytes(6), b"\x60" + bytes(14)
    constants = pack("<IIB", 1, 2, 1) + ole.counted("Olga", "H") + pack("<Bd", 0, 8001011234)
    formula = xlsb_formula(reference + array + text("Petr") + b"\x42\3\1\0", constants)
    messages = b"".join(map(ole.counted, ("Wrong", "Not Bo", "Owner", "Ask Åsa")))
    listed = xlsb_formula(text("Jiří Malý,Eva Berg")) + xlsb_formula(b"")
    name = bytes(9) + ole.counted("bsn") + xlsb_formula(text("123456782")) + ole.counted("")
    data = xlsb.xlsb_file(
        ["Hello"],
        cell_records=xlsb.record(8, pack("<II", 1, 0), ole.counted("Petr"), bytes(2), formula),
        sheet_records=xlsb.record(64, bytes(4), pack("<I16x", 1), messages, listed),
        workbook_records=xlsb.record(39, name),
    )
    expected = UNSEEN | {"formulas": "Olga; 8001011234\n"}
    assert sorted_lines(hidden_parts(read(data, "book.xlsb"))) == sorted_lines(expected)


def test_an_unreadable_xlsb_formula_is_a_gap() -> None:
    record = xlsb.record(9, pack("<IId2x", 1, 0, 7), xlsb_formula(b"\x1a\x17\0\0"))
    reading = read(xlsb.xlsb_file(["Hello"], cell_records=record), "book.xlsb")
    assert (reading.parts[""], reading.unread) == ("Hello\t7\n", [(Status.UNSUPPORTED, ())])


def test_ods() -> None:
    condition = escape('of:cell-content-is-in-list("Jiří Malý";"Eva Berg")')
    formula = escape('of:=IF([.B100000]=8001011234;"Olga";"Petr")')
    anchor = f'<text:a xlink:href="{LINK}">Open</text:a>'
    link = f"<table:table-cell><text:p>{anchor}</text:p></table:table-cell>"
    markup = (
        f'<table:content-validation table:condition="{condition}">'
        f'<table:help-message table:title="Owner">{paragraph("Ask Åsa")}</table:help-message>'
        f'<table:error-message table:title="Wrong">{paragraph("Not Bo")}</table:error-message>'
        "</table:content-validation>"
        + table("Staff", row(cell("Petr", f'table:formula="{formula}"'), link))
        + '<table:named-expression table:name="bsn" table:expression="&quot;123456782&quot;"/>'
    )
    parts = hidden_parts(read(package("spreadsheet", markup), "book.ods"))
    assert parts == UNSEEN | {"formulas": "8001011234; Olga\n", "links": LINK_TEXT}


def test_an_xml_workbook() -> None:
    formula = escape('=IF(R[100000]C=8001011234,"Olga","Petr")')
    data = spreadsheetml.workbook(
        f'<Row><Cell ss:Formula="{formula}" ss:HRef="{LINK}"><Data>Petr</Data></Cell></Row>'
    )
    validation = (
        '<DataValidation><Value>"Jiří Malý,Eva Berg"</Value><InputTitle>Owner</InputTitle>'
        "<InputMessage>Ask Åsa</InputMessage><ErrorTitle>Wrong</ErrorTitle>"
        "<ErrorMessage>Not Bo</ErrorMessage></DataValidation>"
    )
    names = "<Names><NamedRange ss:Name='bsn' ss:RefersTo='=\"123456782\"'/></Names>"
    data = data.replace(b"</Table>", f"</Table>{validation}".encode())
    data = data.replace(b"<Worksheet", f"{names}<Worksheet".encode())
    parts = hidden_parts(read(data, "book.xml"))
    assert parts == UNSEEN | {"formulas": "8001011234; Olga\n", "links": LINK_TEXT}
