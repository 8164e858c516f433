"""Pages, Numbers and Keynote, in both generations."""

import gzip
import sys
from datetime import date

import pytest

from extractors import PROPERTIES, Place, Status
from tests.extractors.reading import read
from tests.extractors.samples.iwork import NOTE, iwa, message, numbers_file, storage, to
from tests.extractors.samples.iwork_xml import iwork_xml
from tests.files import pdf_file, png_file, zip_file

HEADER = ["Name", "Born", "Note", "Card"]
LETTER = {"Index/Document.iwa": iwa({1: storage("Dear Åsa Öberg,\ufffcyour rent is due.")})}


@pytest.mark.parametrize("version", [3, 4, 5])
def test_a_table_is_read_cell_by_cell(version: int) -> None:
    others = [[f"Guest {number}", None, "paid", number] for number in range(300)]
    last = ["Jiří Malý", date(1984, 3, 9), None, 4539148803436467]
    reading = read(numbers_file([HEADER, *others, last], version), "staff.numbers")
    assert "Jiří Malý\t1984-03-09\t\t4539148803436467\n" in reading.text
    assert reading.place_of("1984") == Place(sheet="Staff: Table 1", spot="B302")
    assert (reading.block_with("Malý").headers, reading.gaps) == (tuple(HEADER), [])


def test_a_string_that_no_cell_shows_is_hidden() -> None:
    assert read(numbers_file([HEADER], unused="Olga Brandt"), "a").place_of("Olga").hidden


def test_cells_of_an_unknown_version_give_their_strings_and_a_gap() -> None:
    reading = read(numbers_file([["Olga Brandt"]], version=6), "staff.numbers")
    assert "Olga Brandt" in reading.text
    assert [(gap.status, gap.place.sheet) for gap in reading.gaps] == [
        (Status.UNSUPPORTED, "Staff: Table 1")
    ]


def test_slides_have_their_numbers_and_notes() -> None:
    show = {
        2: (2, message((3, message((2, to(11)), (2, to(10)))))),
        10: (4, message((2, to(20)), (4, 1))),
        11: (4, message((2, to(30)))),
    }
    parts = {
        "Document": show,
        "Slide": {20: (5, b""), 21: storage("Leavers", kind=3)},
        "Slide-7": {30: (5, b""), 31: storage("Ask Olga", NOTE), 32: (3056, message((1, "Why?")))},
    }
    reading = read(zip_file({f"Index/{name}.iwa": iwa(each) for name, each in parts.items()}), "a")
    assert reading.place_of("Leavers") == Place(part="slide 2", hidden=True)
    assert reading.place_of("Ask Olga") == Place(part="slide 1 notes")
    assert reading.place_of("Why?") == Place(part="slide 1 comments")


@pytest.mark.parametrize("folder", ["", "Letter.pages/"])
@pytest.mark.parametrize("content", [LETTER, {"Index.zip": zip_file(LETTER)}], ids=list)
def test_embedded_files_are_members_and_thumbnails_are_not(folder: str, content: dict) -> None:
    parts = {
        **content,
        "Metadata/DocumentIdentifier": "3E28",
        "preview.jpg": png_file(600),
        "Data/lease-12.pdf": pdf_file("Olga Brandt"),
        "Data/st-anne-14.png": png_file(600),
    }
    reading = read(zip_file({folder + name: data for name, data in parts.items()}), "a.pages")
    assert "Dear Åsa Öberg,\nyour rent is due." in reading.text
    assert reading.place_of("Olga Brandt").members == (f"{folder}Data/lease-12.pdf",)
    assert reading.unread == [(Status.NEEDS_OCR, (f"{folder}Data/st-anne-14.png",))]


def test_an_archive_with_more_than_a_document_loses_no_member() -> None:
    parts = {"a.pages/Metadata/DocumentIdentifier": "3E28", "thumbs/id.png": png_file(600)}
    assert read(zip_file(parts), "a.zip").unread == [(Status.NEEDS_OCR, ("thumbs/id.png",))]


def test_a_damaged_part_costs_only_itself() -> None:
    reading = read(zip_file({**LETTER, "Index/Annotations.iwa": b"\0\7\0\0\xff"}), "a.pages")
    assert ("Åsa Öberg" in reading.text, reading.unread) == (True, [(Status.FAILED, ())])


def test_a_document_with_a_password_is_encrypted() -> None:
    parts = {"Index/Document.iwa": bytes(range(1, 99)), ".iwpv2": bytes(104)}
    assert read(zip_file(parts), "a.pages").unread == [(Status.ENCRYPTED, ())]


def test_the_missing_extra_is_named(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(sys.modules, "cramjam", None)
    for module in ("document", "objects", "tables"):
        monkeypatch.delitem(sys.modules, f"extractors.iwork.{module}", raising=False)
    [gap] = read(zip_file(LETTER), "a.pages").gaps
    assert gap.reason.endswith("install drivesift[iwork]")


def test_the_xml_of_pages() -> None:
    xml = iwork_xml(
        "sl:document",
        """<sf:metadata><sf:authors><sf:string sfa:string="Petr Malý"/></sf:authors></sf:metadata>
        <sf:font><sf:string sfa:string="Gill Sans"/></sf:font>
        <sf:p>Dear <sf:ghost-text>Lorem</sf:ghost-text><sf:span>Åsa</sf:span> Öberg,<sf:lnbr/>see
        <sf:link href="mailto:olga@mail.example">this</sf:link></sf:p>""",
    )
    parts = {"buildVersionHistory.plist": "", "index.xml.gz": gzip.compress(xml)}
    reading = read(zip_file(parts), "a.pages")
    assert (reading.format, reading.gaps) == ("iwork", [])
    assert reading.parts == {
        PROPERTIES.part: "authors: Petr Malý\n",
        "": "Dear Åsa Öberg,\nsee\nthis\n",
        "links": "mailto:olga@mail.example\n",
    }


def test_the_xml_of_numbers() -> None:
    header = "".join(f'<sf:t><sf:ct sfa:s="{name}"/></sf:t>' for name in HEADER)
    cells = """<sf:t><sf:ct><sf:so><sf:p>Jiří <sf:span>Malý</sf:span></sf:p></sf:so></sf:ct></sf:t>
        <sf:d sf:cell-date="-86400"/><sf:n sf:ct="2" sf:v="4539148803436467"/>
        <sf:f sf:ct="256"><sf:fo sf:fs="=1+1"/><sf:r><sf:rn sf:v="2.5"/></sf:r></sf:f>"""
    xml = iwork_xml(
        "ls:document",
        f"""<ls:workspace ls:workspace-name="Staff"><sf:tabular-model sf:name="Pay">
        <sf:grid sf:numcols="4"><sf:datasource>{header}{cells}</sf:datasource></sf:grid>
        </sf:tabular-model></ls:workspace>""",
    )
    reading = read(xml, "index.xml")
    assert "Jiří Malý\t2000-12-31\t\t4539148803436467\n" in reading.text
    assert reading.place_of("2.5") == Place(sheet="Staff: Pay", spot="D3")


def test_cut_xml_gives_what_it_has_and_a_gap() -> None:
    xml = iwork_xml("key:presentation", "<key:slide><sf:p>Olga Brandt</sf:p></key:slide>")
    reading = read(xml[:-9], "index.apxl")
    assert (reading.parts, reading.unread) == ({"slide 1": "Olga Brandt\n"}, [(Status.FAILED, ())])
