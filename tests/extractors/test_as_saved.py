"""What office programs put in their files beside what a person typed."""

from base64 import b64encode
from struct import pack

import pytest
from openpyxl import Workbook
from xlwt import Workbook as OldWorkbook

from extractors import Place, Status
from extractors.ole.packing import packed
from tests.extractors.opendocument import package, paragraph, part, row, table
from tests.extractors.reading import read
from tests.extractors.samples import wordml
from tests.extractors.samples.rtf import rtf_file
from tests.extractors.samples.spreadsheetml import workbook
from tests.extractors.samples.xls import record, xls_streams
from tests.files import docx_file, png_file, saved, unzipped, xlsx_file, zip_file

DELETED = Place(part="tracked deletions", hidden=True)
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def related(parts: dict[str, bytes], listing: str, **targets: str) -> dict[str, bytes]:
    """With a relation of each kind, which is also its id."""
    added = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return parts | {listing: parts[listing].replace(b"</Rel", added.encode() + b"</Rel")}


def test_a_new_spreadsheet_has_no_text() -> None:
    footer = "<text:p>Page <text:page-number>1</text:page-number></text:p>"
    master = f"<style:master-page><style:footer>{footer}</style:footer></style:master-page>"
    styles = part("document-styles", f"<office:master-styles>{master}</office:master-styles>")
    book = Workbook()
    book.active.oddFooter.center.text = "Stránka &P"
    assert (
        read(package("spreadsheet", table("List1"), others={"styles.xml": styles}), "a").text == ""
    )
    assert read(saved(book), "a").text == ""
    assert read(package("spreadsheet", table("Jana")), "a").text == "Jana\n"
    assert read(package("spreadsheet", table("List1", row("Jana"))), "a").text == "Jana\nList1\n"


def test_a_picture_of_a_table_is_no_gap() -> None:
    preview = (
        f"<office:binary-data>{b64encode(b'VCLMTF' + bytes(99)).decode()}</office:binary-data>"
    )
    frame = f"<draw:frame>{table('T', row('Jana'))}<draw:image>{preview}</draw:image></draw:frame>"
    reading = read(package("presentation", f"<draw:page>{frame}</draw:page>"), "a.odp")
    assert (reading.text, reading.gaps) == ("Jana\n", [])


def test_a_drawing_that_cannot_be_read_is_a_gap() -> None:
    data = package("text", paragraph("Hello"), others={"Pictures/1.svm": b"VCLMTF" + bytes(99)})
    assert read(data, "a.odt").unread == [(Status.UNSUPPORTED, ("Pictures/1.svm",))]


@pytest.mark.parametrize(("content", "gaps"), [(xlsx_file({"A": [("Jana",)]}), 0), (bytes(99), 2)])
def test_a_preview_needs_ocr_only_if_its_object_is_unread(content: bytes, gaps: int) -> None:
    listing = "word/_rels/document.xml.rels"
    parts = related(unzipped(docx_file("Hello")), listing, image="view.png", package="object")
    markup = b'<w:object><v:imagedata r:id="image"/><o:OLEObject r:id="package"/></w:object></w:r>'
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"</w:r>", markup)
    parts |= {"word/view.png": png_file(500), "word/object": content}
    assert len(read(zip_file(parts), "a.docx").gaps) == gaps


def test_a_deletion_left_in_its_place() -> None:
    region = '<text:changed-region text:id="c"><text:deletion/></text:changed-region>'
    start, end = (f'<text:change-{mark} text:change-id="c"/>' for mark in ("start", "end"))
    markup = f"<text:tracked-changes>{region}</text:tracked-changes>"
    markup += f"<text:p>Dear {start}Jana{end}Eva</text:p>"
    assert read(package("text", markup), "a.odt").parts == {
        "": "Dear Eva\n",
        DELETED.part: "Jana\n",
    }


def test_the_change_log_of_an_xlsx() -> None:
    listing = "xl/_rels/workbook.xml.rels"
    parts = related(unzipped(xlsx_file({"A": [("Eva",)]})), listing, revisionHeaders="log.xml")
    parts["xl/log.xml"] = b"<rcc><oc><is><t>Jana</t></is></oc><nc><is><t>Eva</t></is></nc></rcc>"
    block = read(zip_file(parts), "a.xlsx").block_with("Jana")
    assert (block.text, block.place) == ("Jana\nEva\n", DELETED)


def test_the_change_log_of_an_xls() -> None:
    def change(flags: int, old: bytes) -> bytes:
        return record(0x13B, pack("<14xH12x", flags), old)

    book = OldWorkbook()
    book.add_sheet("Staff")
    log = change(3 << 3, pack("<HB", 4, 1) + "Jiří".encode("utf-16-le"))
    log += change(2 << 3, pack("<d", 7360285163)) + change(0x1100, bytes(16))
    reading = read(packed(xls_streams(book) | {"Revision Log": log}), "a.xls")
    block = reading.block_with("Jiří")
    assert (block.text, block.place) == ("Jiří\n7360285163\n", DELETED)
    assert [(gap.status, gap.place) for gap in reading.gaps] == [(Status.UNSUPPORTED, DELETED)]


def test_formats_and_hidden_cells_of_an_xml_workbook() -> None:
    styles = "".join(
        f'<Style ss:ID="{name}"><NumberFormat ss:Format="{code}"/></Style>'
        for name, code in (("Number", "000000/0000"), ("DateTime", "d.m.yyyy"))
    )
    cells = "".join(
        f'<Cell ss:StyleID="{kind}"><Data ss:Type="{kind}">{value}</Data></Cell>'
        for kind, value in (("Number", 501011234), ("DateTime", "2005-01-02T00:00:00.000"))
    )
    data = workbook(f'<Column ss:Index="2" ss:Hidden="1"/><Row>{cells}</Row>')
    reading = read(data.replace(b"<Works", f"<Styles>{styles}</Styles><Works".encode()), "a.xls")
    assert reading.place_of("050101/1234") == Place(sheet="Staff", spot="A1")
    assert reading.place_of("2.1.2005") == Place(sheet="Staff", spot="B1", hidden=True)


def test_notes_in_the_body_of_word_xml_split_no_word() -> None:
    note = b"<w:footnote><w:p><w:r><w:t>Eva</w:t></w:r></w:p></w:footnote></w:r>"
    data = wordml.sample("Dvořák").replace(b"</w:r>", note, 1)
    assert read(data, "a.xml").parts == {"": "Dvořák\n", "footnotes": "Eva\n"}


def test_rtf_gives_its_unicode_spelling_alone_and_tells_endnotes() -> None:
    title = r"{\info{\upr{\title Ji?i}{\*\ud{\title Ji\u345?i}}}}"
    reading = read(rtf_file(title + r"Hi{\*\footnote\ftnalt Eva}"), "a.rtf")
    assert reading.parts == {"": "Hi\n", "endnotes": "Eva\n", "properties": "title: Jiři\n"}
