from datetime import date, datetime
from pathlib import Path

import pytest
from docx import Document
from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.packaging.custom import StringProperty
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from extractors import PROPERTIES, Place, Status
from extractors.ole.packing import packed
from tests.extractors.reading import Reading, read
from tests.extractors.samples.ole import macro_streams, package_streams
from tests.files import docx_file, png_file, pptx_file, saved, unzipped, xlsx_file, zip_file

TABLE = [("Name", "Phone", "Town"), ("Åsa Öberg", "", "Växjö")]


def run(text: str) -> str:
    return f"<w:r><w:t>{text}</w:t></w:r>"


def cell(content: str, properties: str = "") -> str:
    return f"<w:tc><w:tcPr>{properties}</w:tcPr><w:p>{content}</w:p></w:tc>"


def read_word(markup: str, doctype: str = "") -> Reading:
    parts = unzipped(docx_file())
    document = parts["word/document.xml"].decode().replace("<w:body>", f"<w:body>{markup}")
    document = document.replace("<w:document", f"{doctype}<w:document")
    return read(zip_file({**parts, "word/document.xml": document}), "letter.docx")


def read_cell(value: object, number_format: str = "General", at: str = "A1") -> Reading:
    workbook = Workbook()
    workbook.active[at] = value
    workbook.active[at].number_format = number_format
    return read(saved(workbook), "book.xlsx")


def test_word_places() -> None:
    data = docx_file("Dear Jiří,", "hello.", table=TABLE, header="Top", footer="End", comment="Hm")
    reading = read(data, "letter.docx")
    assert reading.parts == {
        "": "Dear Jiří,\nhello.\n",
        "table 1": "Name\tPhone\tTown\nÅsa Öberg\t\tVäxjö\n",
        "header": "Top\n",
        "footer": "End\n",
        "comments": "Hm\n",
    }
    assert reading.block_with("Växjö").headers == TABLE[0]
    assert reading.place_of("Växjö") == Place(part="table 1", spot="C2")
    assert reading.gaps == []


def test_deletions_and_text_boxes_do_not_split_a_sentence() -> None:
    box = f"<w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent>"
    reading = read_word(
        f"<w:p>{run('Jana Dlou')}<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice>"
        f"<mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>{run('há')}"
        "<w:del><w:r><w:delText>Krátká</w:delText></w:r></w:del>"
        '<w:r><w:tab/><w:instrText>HYPERLINK "mailto:jana@example.org"</w:instrText></w:r>'
        f"{run('Brno')}</w:p>"
    )
    assert reading.parts == {
        "": "Jana Dlouhá\tBrno\n",
        "text box": "Boxed\n",
        "tracked deletions": "Krátká\n",
        "links": "jana@example.org\n",
    }


def test_merged_word_cells_keep_the_columns() -> None:
    merged = cell(run("Both"), '<w:gridSpan w:val="2"/>')
    reading = read_word(f"<w:tbl><w:tr>{merged}{cell(run('Third'))}</w:tr></w:tbl>")
    assert reading.place_of("Third").spot == "C1"


def test_a_long_document_is_cut_at_line_ends() -> None:
    reading = read_word(f"<w:p>{run('Jana Dlouhá')}</w:p>" * 2000)
    assert len(reading.blocks) == 2
    assert reading.text == "Jana Dlouhá\n" * 2000


def test_entities_are_not_resolved(tmp_path: Path) -> None:
    outside = tmp_path / "outside.txt"
    outside.write_text("not part of the document")
    doctype = f'<!DOCTYPE d [<!ENTITY a SYSTEM "{outside.as_uri()}"><!ENTITY b "expanded">]>'
    reading = read_word(f"<w:p>{run('Hello')}{run('&a;&b;')}</w:p>", doctype)
    assert reading.text == "Hello\n"
    assert reading.unread == [(Status.UNSUPPORTED, ())]


def test_text_before_broken_markup_is_kept() -> None:
    reading = read_word(f"<w:p>{run('Hello')}</w:p>{'<w:p/>' * 20_000}</w:oops>")
    assert (reading.text, reading.unread) == ("Hello\n", [(Status.FAILED, ())])


def test_a_missing_part_is_a_gap_at_its_place() -> None:
    parts = unzipped(docx_file("Hello", footer="End"))
    del parts["word/footer1.xml"]
    [gap] = read(zip_file(parts), "letter.docx").gaps
    assert (gap.status, gap.place.part) == (Status.FAILED, "footer")


def test_a_part_that_nothing_refers_to_is_read() -> None:
    parts = {**unzipped(docx_file("Hello")), "word/embeddings/old.xlsx": xlsx_file({"S": TABLE})}
    place = read(zip_file(parts), "letter.docx").place_of("Växjö")
    assert place == Place(("word/embeddings/old.xlsx",), "S", spot="C2", hidden=True)


@pytest.mark.parametrize(
    ("text", "side", "is_gap"), [("Hello", 16, False), ("Hello", 300, True), ("", 16, True)]
)
def test_a_picture_is_a_gap_unless_it_is_a_logo(text: str, side: int, is_gap: bool) -> None:
    reading = read(docx_file(text, picture=png_file(side)), "letter.docx")
    assert reading.unread == [(Status.NEEDS_OCR, ("word/media/image1.png",))] * is_gap


def test_workbook_places() -> None:
    workbook = Workbook()
    sheet = workbook.create_sheet("Staff")
    sheet.sheet_state = "hidden"
    sheet["A1"] = "Payroll"
    for column, (header, value) in enumerate(zip(*TABLE, strict=True), 2):
        sheet.cell(3, column, header)
        sheet.cell(14, column, value)
    sheet["B14"].comment = Comment("On leave", "Petr Malý")
    sheet.oddFooter.left.text = "Berg && Son"
    reading = read(saved(workbook), "book.xlsx")
    assert reading.place_of("Växjö") == Place(sheet="Staff", spot="D14", hidden=True)
    assert reading.block_with("Växjö").headers == ("", *TABLE[0])
    assert reading.place_of("On leave") == Place(sheet="Staff", part="comments", hidden=True)
    assert reading.parts["footer"] == "Berg & Son\n"
    assert reading.parts["sheet names"] == "Sheet\nStaff\n"
    assert reading.gaps == []


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (8403091234, "General", "8403091234"),
        (4111111111111111, "0", "4111111111111111"),
        (12345672, "000000000", "012345672"),
        (501011234, r"000000\/0000", "050101/1234"),
        (2025550143, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(202) 555-0143"),
        (0.1 + 0.2, "General", "0.3"),
        (date(1984, 3, 9), "d.m.yyyy", "9.3.1984"),
        (date(1984, 3, 9), r"[$-409]mm\/dd\/yy;@", "03/09/84"),
        (date(1984, 3, 9), "d mmmm yyyy", "1984-03-09"),
        (date(1984, 3, 9), "yyyy", "1984-03-09"),
        (datetime(1984, 3, 9, 14, 30), "d.m.yyyy h:mm", "9.3.1984 14:30"),
        (True, "General", "TRUE"),
        ("two\nlines\there", "@", "two lines here"),
    ],
)
def test_cell_values(value: object, number_format: str, shown: str) -> None:
    reading = read_cell(value, number_format, at="C5")
    assert reading.blocks[0].text == f"\t\t{shown}\n"
    assert reading.place_of(shown).spot == "C5"


def test_presentation_places() -> None:
    reading = read(pptx_file("Welcome", "Team", notes="Thank Jiří", table=TABLE), "talk.pptx")
    assert reading.parts == {
        "slide 1": "Welcome\n",
        "slide 2": "Team\n",
        "slide 2 table 1": "Name\tPhone\tTown\nÅsa Öberg\t\tVäxjö\n",
        "slide 2 notes": "Thank Jiří\n",
    }
    assert reading.gaps == []


def test_a_chart_and_the_workbook_behind_it() -> None:
    presentation = Presentation()
    data = CategoryChartData()
    data.categories = ["Åsa Öberg"]
    data.add_series("Sick days", [12])
    slide = presentation.slides.add_slide(presentation.slide_layouts.get_by_name("Blank"))
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 100, 100, data)
    reading = read(saved(presentation), "talk.pptx")
    assert reading.parts["slide 1 chart"] == "Sick days\nÅsa Öberg\n"
    assert reading.block_with("Åsa Öberg\t12").place.members[0].endswith(".xlsx")


def test_new_documents_are_empty() -> None:
    for data in (docx_file(), xlsx_file({"Sheet1": []}), pptx_file()):
        reading = read(data, "new")
        assert (reading.blocks, reading.gaps) == ([], [])


def test_hidden_and_deleted_words_are_marked() -> None:
    def formatted(text: str, properties: str) -> str:
        return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"

    switched_off = formatted("Jana", '<w:vanish w:val="0"/>')
    reading = read_word(
        f"<w:p><w:pPr><w:rPr><w:vanish/><w:del/></w:rPr></w:pPr>{run('Dear ')}"
        f"{formatted('secret', '<w:vanish/>')}{switched_off}"
        f"<w:moveFrom>{run('moved')}</w:moveFrom></w:p>"
    )
    assert [(block.place, block.text) for block in reading.blocks] == [
        (Place(), "Dear Jana\n"),
        (Place(part="hidden text", hidden=True), "secret\n"),
        (Place(part="tracked deletions", hidden=True), "moved\n"),
    ]


def test_hidden_rows_and_columns_are_marked_and_stay_in_their_table() -> None:
    workbook = Workbook()
    for row in (*TABLE, ("Jiří Malý", "602 123 456", "Brno")):
        workbook.active.append(row)
    workbook.active.row_dimensions[2].hidden = True
    workbook.active.column_dimensions["B"].hidden = True
    reading = read(saved(workbook), "book.xlsx")
    assert "Jiří Malý\t602 123 456\tBrno" in reading.block_with("Växjö").text
    hidden = [reading.place_of(text).hidden for text in ("Växjö", "Jiří", "602", "Brno")]
    assert hidden == [True, False, True, False]


def test_a_hidden_slide_hides_its_notes() -> None:
    parts = unzipped(pptx_file("Welcome", "Reserve", notes="Thank Jiří"))
    slide = parts["ppt/slides/slide2.xml"].replace(b"<p:sld ", b'<p:sld show="0" ')
    reading = read(zip_file({**parts, "ppt/slides/slide2.xml": slide}), "talk.pptx")
    assert [block.place.hidden for block in reading.blocks] == [False, True, True]


def test_properties() -> None:
    workbook = Workbook()
    workbook.custom_doc_props.append(StringProperty("Client", "Jiří Malý"))
    for data, text in (
        (saved(Document(), title="Lease", author="Åsa"), "title: Lease\nauthor: Åsa\n"),
        (saved(Presentation(), comments="For Åsa"), "comments: For Åsa\n"),
        (saved(workbook), "Client: Jiří Malý\n"),
    ):
        assert [(block.place, block.text) for block in read(data, "a").blocks] == [
            (PROPERTIES, text)
        ]


def test_embedded_objects_macros_and_thumbnails_leave_no_gap() -> None:
    parts = {
        **unzipped(docx_file("Hello")),
        "docProps/thumbnail.png": png_file(300),
        "word/vbaProject.bin": packed(macro_streams('password = "Tulip-77"')),
        "word/embeddings/oleObject1.bin": packed(package_streams("účty.txt", b"Jana")),
        "word/embeddings/oleObject2.bin": packed({"Package": xlsx_file({"S": TABLE})}),
        "word/embeddings/oleObject3.bin": packed({"Equation Native": b"x"}),
    }
    reading = read(zip_file(parts), "letter.docm")
    assert reading.parts["macros"] == 'password = "Tulip-77"\n'
    assert reading.place_of("Jana").members == ("word/embeddings/oleObject1.bin", "účty.txt")
    assert reading.place_of("Växjö").members == ("word/embeddings/oleObject2.bin", "content")
    assert reading.gaps == []
