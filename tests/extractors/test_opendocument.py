"""OpenDocument and EPUB."""

from base64 import b64encode

import pytest

from extractors import Place, Status
from tests.extractors.opendocument import body, cell, frame, package, paragraph, part, row, table
from tests.extractors.reading import read
from tests.extractors.samples.epub import epub_file
from tests.files import pdf_file, png_file

TEXT = f"""
<text:tracked-changes><text:changed-region><text:deletion>{paragraph("Deleted")}</text:deletion>
</text:changed-region></text:tracked-changes>
<office:forms><form:form><form:text form:name="Town" form:current-value="Brno"/></form:form>
</office:forms>
<text:p>Ja<office:annotation><dc:creator>Eva</dc:creator>{paragraph("Comment")}</office:annotation
>na<text:s/><text:span>Dlo</text:span>{frame("Boxed")}uhá<text:note><text:note-citation>1
</text:note-citation><text:note-body>{paragraph("Footnote")}</text:note-body></text:note
><text:span text:style-name="unseen">Styled</text:span
><text:a xlink:href="mailto:jana@example.org"/></text:p>
<text:section text:display="none">{paragraph("Section")}</text:section>
{table("T", row("Name", "Born"), row("Petr", "1984"))}
"""
HIDING_STYLES = """
<style:style style:name="unseen"><style:text-properties text:display="none"/></style:style>
<style:style style:name="ta2"><style:table-properties table:display="false"/></style:style>
<style:style style:name="dp2">
<style:drawing-page-properties presentation:visibility="hidden"/></style:style>
"""
MARGINS = f"""<office:master-styles><style:master-page><style:header>{paragraph("Top")}
</style:header><style:footer>{paragraph("Bottom")}</style:footer></style:master-page>
</office:master-styles>"""
META = """<office:meta><meta:initial-creator>Olga</meta:initial-creator>
<meta:generator>Office</meta:generator></office:meta>"""


@pytest.mark.parametrize("is_flat", [False, True])
def test_every_place_of_a_text(is_flat: bool) -> None:
    parts = {
        "styles.xml": part("document-styles", MARGINS),
        "meta.xml": part("document-meta", META),
    }
    flat = part("document", META + MARGINS + body("text", TEXT, HIDING_STYLES)).encode()
    reading = read(flat if is_flat else package("text", TEXT, HIDING_STYLES, parts), "letter")
    assert reading.parts == {
        "": "Jana Dlouhá\n",
        "table 1": "Name\tBorn\nPetr\t1984\n",
        "tracked deletions": "Deleted\n",
        "form": "Town: Brno\n",
        "comments": "Eva\nComment\n",
        "text box": "Boxed\n",
        "footnotes": "Footnote\n",
        "hidden text": "Styled\nSection\n",
        "links": "jana@example.org\n",
        "header": "Top\n",
        "footer": "Bottom\n",
        "properties": "author: Olga\n",
    }
    hidden = {block.place.part for block in reading.blocks if block.place.hidden}
    assert hidden == {"tracked deletions", "hidden text", "links", "properties"}


def test_cells_keep_their_places_through_repeats() -> None:
    commented = (
        f"<table:table-cell><office:annotation>{paragraph('Ill')}</office:annotation>"
        f"{paragraph('Jana')}</table:table-cell>"
    )
    rows = [
        row("Name", "Code", "Code 2", "Card"),
        row("", attributes='table:number-rows-repeated="3"'),
        row(
            commented,
            cell("007", 'table:number-columns-repeated="2"'),
            cell("4.11E+15", 'office:value="4111111111111111"'),
            cell("", 'table:number-columns-repeated="16000"'),
        ),
        row("", attributes='table:number-rows-repeated="1048000"'),
    ]
    reading = read(package("spreadsheet", table("Staff", *rows)), "staff")
    assert reading.block_with("Jana").text == "Jana\t007\t007\t4111111111111111\n"
    assert reading.block_with("Jana").headers == ("Name", "Code", "Code 2", "Card")
    assert reading.place_of("4111") == Place(sheet="Staff", spot="D5")
    assert (reading.place_of("Ill"), reading.gaps) == (Place(sheet="Staff", part="comments"), [])


def test_hidden_sheets_rows_and_columns() -> None:
    collapsed = 'table:visibility="collapse"'
    columns = f"<table:table-column/><table:table-column {collapsed}/>"
    rows = [row("Name", "Pay"), row("Jana", "900"), row("Petr", "800", attributes=collapsed)]
    sheets = table("Staff", columns, *rows)
    sheets += table("Old", row("Olga"), attributes='table:style-name="ta2"')
    reading = read(package("spreadsheet", sheets, HIDING_STYLES), "staff")
    hidden = {text: reading.place_of(text).hidden for text in ("Jana", "900", "Petr", "Olga")}
    assert hidden == {"Jana": False, "900": True, "Petr": True, "Olga": True}


def test_slides_with_notes_and_hidden_ones() -> None:
    notes = f"<presentation:notes>{frame('Petr')}</presentation:notes>"
    slides = f"<draw:page>{frame('Jana')}{notes}</draw:page>"
    slides += f'<draw:page draw:style-name="dp2">{frame("Olga")}</draw:page>'
    reading = read(package("presentation", slides, HIDING_STYLES), "talk")
    assert [reading.place_of(name) for name in ("Jana", "Petr", "Olga")] == [
        Place(part="slide 1"),
        Place(part="slide 1 notes"),
        Place(part="slide 2", hidden=True),
    ]


def test_embedded_documents_and_pictures() -> None:
    others = {
        "Object 1/content.xml": part("document", body("spreadsheet", table("S", row("Jana")))),
        "Object 2": pdf_file("Petr"),
        "Pictures/scan.png": png_file(600),
        "Thumbnails/thumbnail.png": png_file(600),
    }
    reading = read(package("text", paragraph("Hello"), others=others), "letter")
    assert reading.place_of("Jana") == Place(("Object 1",), "S", spot="A1")
    assert reading.place_of("Petr").members == ("Object 2",)
    assert reading.unread == [(Status.NEEDS_OCR, ("Pictures/scan.png",))]


def test_a_file_on_a_hidden_slide_stays_hidden() -> None:
    data = f"<office:binary-data>{b64encode(pdf_file('Jana')).decode()}</office:binary-data>"
    slide = f'<draw:page draw:style-name="dp2">{data}</draw:page>'
    flat = part("document", body("presentation", slide, HIDING_STYLES))
    assert read(flat.encode(), "talk").place_of("Jana").hidden


def test_a_locked_document() -> None:
    manifest = {"META-INF/manifest.xml": part("manifest", "<manifest:encryption-data/>")}
    reading = read(package("text", "", others=manifest), "letter")
    assert (reading.text, reading.unread) == ("", [(Status.ENCRYPTED, ())])


def test_a_book_is_read_in_order_with_its_strays() -> None:
    reading = read(epub_file("Jana", "Petr", others={"book/draft.txt": "Olga"}), "book")
    assert reading.text == "Jana\nPetr\ntitle: Memoirs\nOlga"
    assert reading.place_of("Petr") == Place(part="chapter 2")


@pytest.mark.parametrize(("locked", "is_read"), [("part%200.xhtml", False), ("font.otf", True)])
def test_a_book_is_locked_unless_only_its_fonts_are(locked: str, is_read: bool) -> None:
    listing = f'<encryption><CipherReference URI="book/{locked}"/></encryption>'
    reading = read(epub_file("Jana", others={"META-INF/encryption.xml": listing}), "book")
    assert bool(reading.text) == is_read
    assert reading.unread == ([] if is_read else [(Status.ENCRYPTED, ())])
