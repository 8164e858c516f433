"""DOC, XLS, XLSB, PPT and the objects inside them."""

import zlib
from datetime import date
from struct import pack

import pytest
from hypothesis import given
from hypothesis import strategies as st
from olefile import DEFECT_INCORRECT, OleFileIO
from xlwt import Workbook, easyxf

from extractors import PROPERTIES, Place, Status
from extractors.ole.packing import packed
from tests.extractors.reading import quick, read
from tests.extractors.samples import doc, ole, ppt, xls
from tests.extractors.samples.xlsb import xlsb_file
from tests.files import png_file

TABLE = [("Name", "Phone", "Town"), ("Åsa Öberg", "", "Växjö")]
TABLE_TEXT = "Name\tPhone\tTown\nÅsa Öberg\t\tVäxjö\n"


def one_cell(value: object, number_format: str = "General") -> Workbook:
    workbook = Workbook()
    sheet = workbook.add_sheet("Staff")
    sheet.header_str = sheet.footer_str = b""
    sheet.write(0, 0, value, easyxf(num_format_str=number_format))
    return workbook


def test_doc_places() -> None:
    streams = doc.doc_streams(
        *("😀 Jana Dlou", ("Krátká", doc.DELETED), "há", ("on leave", doc.HIDDEN), "\r"),
        *doc.table(*TABLE),
        '\x13 HYPERLINK "mailto:jana@example.org" \x14Write\x15 to her\r',
        footnote="\x02 Below\r",
        header="Top",
        footer="End",
        comment="\x05Hm\r",
        text_box="Boxed\r",
    )
    reading = read(packed(streams), "letter.doc")
    assert reading.parts == {
        "": "😀 Jana Dlouhá\nWrite to her\n",
        "table 1": TABLE_TEXT,
        "tracked deletions": "Krátká\n",
        "hidden text": "on leave\n",
        "links": "jana@example.org\n",
        "footnotes": "Below\n",
        "header": "Top\n",
        "footer": "End\n",
        "comments": "Hm\n",
        "text box": "Boxed\n",
    }
    hidden = {block.place.part for block in reading.blocks if block.place.hidden}
    assert hidden == {"tracked deletions", "hidden text", "links"}
    assert reading.block_with("Växjö").headers == TABLE[0]
    assert reading.gaps == []


@pytest.mark.parametrize(
    ("header", "encoding", "name"),
    [({"charset": 256}, "mac-roman", "Åsa Strøm"), ({"language": 0x405}, "cp1250", "Jiří Dvořák")],
)
def test_word_6_without_properties(header: dict[str, int], encoding: str, name: str) -> None:
    data = doc.word_95_file(f"{name}\r".encode(encoding), **header)
    assert read(data, "letter.doc").text == f"{name}\n"


def test_word_95_is_read_in_its_code_page() -> None:
    data = doc.word_95_file("Jiří Dvořák\r".encode("cp1250"), **ole.summary_streams("Bo", {}))
    assert read(data, "letter.doc").parts[""] == "Jiří Dvořák\n"


@pytest.mark.parametrize(
    "streams",
    [doc.doc_streams("Hi\r"), xls.xls_streams(one_cell("Hi")), ppt.ppt_streams(b"")],
    ids=["doc", "xls", "ppt"],
)
def test_properties(streams) -> None:
    summaries = ole.summary_streams("Jiří Dvořák", {"Klient": "Růžena"})
    block = read(packed(streams | summaries), "a").block_with("Jiří")
    assert (block.place, block.text) == (PROPERTIES, "author: Jiří Dvořák\nKlient: Růžena\n")


@pytest.mark.parametrize(
    "streams",
    [
        doc.doc_streams("scrambled", flags=0x100),
        {"Workbook": xls.record(0x809, b"\0\6\5\0") + xls.record(0x2F, b"\1\0") + xls.record(0x0A)},
        ppt.ppt_streams(b"") | {"Current User": bytes(12) + b"\xdf\xc4\xd1\xf3"},
    ],
    ids=["doc", "xls", "ppt"],
)
def test_an_encrypted_file_is_a_gap(streams) -> None:
    reading = read(packed(streams), "a")
    assert (reading.text, reading.unread) == ("", [(Status.ENCRYPTED, ())])


def test_what_a_doc_embeds() -> None:
    workbook = xls.xls_streams(one_cell("Outer")) | {"MBD01": xls.xls_streams(one_cell("Växjö"))}
    streams = doc.doc_streams("Hello\r") | {
        "ObjectPool": {"_1": workbook, "_2": ole.package_streams("a.txt", b"Jana")},
        "Macros": ole.macro_streams("Sub Login()"),
        "Data": ole.description_record("Åsa at work") + ole.picture_record(png_file(300)),
    }
    reading = read(packed(streams), "letter.doc")
    assert reading.place_of("Outer") == Place(("object 1",), "Staff", spot="A1")
    assert reading.place_of("Växjö") == Place(("object 1", "object 1"), "Staff", spot="A1")
    assert reading.place_of("Jana").members == ("object 2", "a.txt")
    assert reading.place_of("Sub Login") == Place(part="macros", hidden=True)
    assert reading.parts["descriptions"] == "Åsa at work\n"
    assert reading.unread == [(Status.NEEDS_OCR, ("picture 1",))]


def test_an_unknown_object_is_a_gap() -> None:
    assert read(packed({"VisioDocument": b"data"}), "a").unread == [(Status.UNSUPPORTED, ())]


def test_xls_places() -> None:
    workbook = one_cell("Old")
    workbook.get_sheet(0).visibility = 1
    sheet = workbook.add_sheet("Pay")
    for row, cells in enumerate((*TABLE, ("Jiří", "602 123 456", "Brno"))):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    sheet.row(1).hidden = sheet.col(1).hidden = True
    sheet.header_str, sheet.footer_str = b"&LTop", b"&CBerg && Son"
    comment = xls.record(0x5D, pack("<3H", 0x15, 18, 0x19)) + xls.record(0x1B6, pack("<10xH6x", 6))
    comment += xls.record(0x3C, b"\0Ji") + xls.record(0x3C, b"\1", ole.wide("ří M"))
    comment += xls.record(0x3C, bytes(16))
    cache = {"_SX_DB_CUR": {"0001": xls.record(0xCD, b"\4\0\0Petr")}}
    reading = read(packed(xls.xls_streams(workbook, comment) | cache), "book.xls")
    assert reading.block_with("Växjö").headers == TABLE[0]
    assert reading.place_of("Brno").spot == "C3"
    hidden = [reading.place_of(text).hidden for text in ("Old", "Växjö", "602", "Petr", "Brno")]
    assert hidden == [True, True, True, True, False]
    asides = [reading.parts[part] for part in ("header", "footer", "comments")]
    assert asides == ["Top\n", "Berg & Son\n", "Jiří M\n"]
    assert reading.gaps == []


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (4111111111111111, "0", "4111111111111111"),
        (12345672, "000000000", "012345672"),
        (501011234, r"000000\/0000", "050101/1234"),
        ((date(1984, 3, 9) - date(1899, 12, 30)).days, "d.m.yyyy", "9.3.1984"),
    ],
)
def test_cell_values(value: int, number_format: str, shown: str) -> None:
    old = packed(xls.xls_streams(one_cell(value, number_format)))
    for data in (old, xlsb_file([(value, number_format)])):
        assert read(data, "book").blocks[0].text == f"{shown}\n"


def excel_95_file(cell: bytes, code_page: int = 1252, name: bytes = b"Pay") -> bytes:
    def workbook(sheet_start: int) -> bytes:
        return (
            xls.record(0x809, b"\0\5\5\0\0\0\0\0")
            + xls.record(0x42, pack("<H", code_page))
            + xls.record(0x41E, pack("<H", 164), b"\x07General")
            + xls.record(0xE0, pack("<HH12x", 0, 164))
            + xls.record(0x85, pack("<IHB", sheet_start, 0, len(name)), name)
            + xls.record(0x0A)
        )

    sheet = xls.record(0x809, b"\0\5\x10\0\0\0\0\0") + cell + xls.record(0x0A)
    return packed({"Book": workbook(len(workbook(0))) + sheet})


def test_the_numbers_of_excel_95_are_no_dates() -> None:
    data = excel_95_file(xls.record(0x203, pack("<6xd", 31500)))
    assert read(data, "book.xls").blocks[0].text == "31500\n"


@pytest.mark.parametrize(
    ("code_page", "encoding", "name"),
    [
        (1250, "cp1250", "Jiří Šťastný"),
        (852, "cp852", "Jiří Šťastný"),
        (10029, "mac-latin2", "Jiří Šťastný"),
        (32768, "mac-roman", "Åsa Strøm"),
        (32769, "cp1252", "Åsa Strøm"),
        (367, "cp1252", "Åsa Strøm"),
        (932, "cp932", "ゾル"),
    ],
)
def test_excel_95_is_read_in_its_code_page(code_page: int, encoding: str, name: str) -> None:
    text = name.encode(encoding)
    data = excel_95_file(xls.record(0x204, pack("<6xH", len(text)), text), code_page, text)
    assert read(data, "book.xls").parts == {"": f"{name}\n", "sheet names": f"{name}\n"}


def test_xlsb_places() -> None:
    rows = (*TABLE, ("Jiří", "602 123 456", "Brno"))
    data = xlsb_file(*rows, footer="&CEnd", comment="Hm", hidden_row=1, hidden_column=1)
    reading = read(data, "book.xlsb")
    assert reading.parts[""].startswith(TABLE_TEXT)
    assert (reading.parts["footer"], reading.parts["comments"]) == ("End\n", "Hm\n")
    assert [reading.place_of(text).hidden for text in ("Växjö", "602", "Brno")] == [
        True,
        True,
        False,
    ]
    assert read(xlsb_file(*rows, hidden=True), "book.xlsb").place_of("Brno").hidden
    assert reading.gaps == []


def test_ppt_places() -> None:
    earlier = ppt.container(1006, ppt.text_shape("Welcome"), ppt.text_shape("Sack Petr"))
    attached = packed(ole.package_streams("a.txt", b"Jana"))
    earlier += ole.record(4113, pack("<I", len(attached)), zlib.compress(attached), instance=1)
    streams = ppt.ppt_streams(
        ppt.text_shape("Welcome") + ppt.comment("Bo", "Hm"),
        ppt.HIDDEN + ppt.table(*TABLE),
        notes="Thank Jiří",
        unused=earlier,
    )
    reading = read(packed(streams | {"Pictures": ole.picture_record(png_file(300))}), "talk.ppt")
    assert reading.parts == {
        "slide 1": "Welcome\n",
        "slide 1 comments": "Bo\nHm\n",
        "slide 2 table 1": TABLE_TEXT,
        "slide 2 notes": "Thank Jiří\n",
        "earlier versions": "Sack Petr\n",
        "": "Jana",
    }
    shown = {block.place.part for block in reading.blocks if not block.place.hidden}
    assert shown == {"slide 1", "slide 1 comments"}
    assert reading.unread == [(Status.NEEDS_OCR, ("picture 1",))]


@quick
@given(st.lists(st.sampled_from([0, 1, 63, 64, 4095, 4096, 4097, 70_000]), max_size=40))
def test_packed_streams_come_out_unchanged(sizes: list[int]) -> None:
    streams = {f"s{index}": bytes([index]) * size for index, size in enumerate(sizes)}
    container = OleFileIO(packed({"folder": streams}), raise_defects=DEFECT_INCORRECT)
    assert {path[1]: container.openstream(path).read() for path in container.listdir()} == streams
