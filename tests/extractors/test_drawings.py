"""Visio drawings and XPS documents."""

from pathlib import Path
from uuid import UUID

import pytest
from PIL import ImageFont

import extractors.rewriting.pages
from extractors import Status
from tests.extractors.reading import read
from tests.extractors.samples.vsdx import NAMESPACES, drawing_parts, section, shape
from tests.extractors.samples.xps import document_parts, glyphs
from tests.files import png_file, zip_file

FONT = Path(extractors.rewriting.pages.__file__).with_name("DejaVuSans.ttf")


def test_shapes_are_read_page_by_page_and_within_groups() -> None:
    group = f"<Shape><Shapes>{shape('Ilse Brandt')}{shape('Buyer')}</Shapes></Shape>"
    reading = read(zip_file(drawing_parts(shape("Board"), group)), "chart")
    assert (reading.format, reading.gaps) == ("vsdx", [])
    assert (reading.parts["page 1"], reading.parts["page 2"]) == ("Board\n", "Ilse Brandt\nBuyer\n")


def test_shape_data_is_a_hidden_table_under_the_labels_of_its_master() -> None:
    master = shape("", section("Property", {"Row_1": {"Label": "Date of birth"}}))
    people = "".join(
        shape(name, section("Property", {"Row_1": {"Value": born}}), 'Master="1"')
        for name, born in [("Ilse Brandt", "1981-04-17"), ("Otto Lenz", "1975-12-02")]
    )
    block = read(zip_file(drawing_parts(people, masters=(master,))), "a.vsdx").block_with("1981")
    assert block.text == "Ilse Brandt\t1981-04-17\nOtto Lenz\t1975-12-02\n"
    assert (block.headers, block.place.hidden) == (("Text", "Date of birth"), True)


def test_what_a_drawing_keeps_beside_its_shapes_is_read() -> None:
    link = section("Hyperlink", {"Row_1": {"Address": "mailto:ilse@example.org"}})
    user = section("User", {"Owner": {"Value": "Otto Lenz"}})
    parts = drawing_parts(shape("Desk", link + user), masters=(shape("Stencil text"),))
    comments = f"<Comments {NAMESPACES}><CommentEntry>On leave</CommentEntry></Comments>"
    others = {
        "visio/comments.xml": comments,
        "visio/data/recordset1.xml": '<xml><data><row Salary="51200"/></data></xml>',
        "visio/media/image1.png": png_file(600),
    }
    reading = read(zip_file(parts | others), "a.vsdx")
    assert reading.place_of("On leave").part == "comments"
    for text in ("ilse@example.org", "Owner: Otto Lenz", "Stencil text", "51200"):
        assert reading.place_of(text).hidden
    assert reading.unread == [(Status.NEEDS_OCR, ("visio/media/image1.png",))]


def test_a_missing_page_is_a_gap() -> None:
    parts = drawing_parts(shape("One"), shape("Two"))
    del parts["visio/pages/page1.xml"]
    reading = read(zip_file(parts), "a.vsdx")
    assert [gap.place.part for gap in reading.gaps] == ["page 1"]
    assert reading.parts["page 2"] == "Two\n"


def test_runs_of_glyphs_are_put_in_reading_order() -> None:
    moved = f'<Canvas RenderTransform="2,0,0,2,0,100">{glyphs("{}{Last}", 0, 0)}</Canvas>'
    page = moved + glyphs("1981-04-17", 200, 20) + glyphs("Ilse Bra", 0, 20) + glyphs("ndt", 40, 20)
    reading = read(zip_file(document_parts(page)), "print")
    assert (reading.format, reading.text) == ("xps", "Ilse Brandt\t1981-04-17\n{Last}\n")


@pytest.mark.parametrize(("gap", "text"), [(0, "WWWWWW"), (4, "WWWWW W")])
def test_the_obfuscated_font_tells_where_a_word_ends(gap: int, text: str) -> None:
    name = UUID("0b1c2d3e-4f50-6172-8394-a5b6c7d8e9fa")
    font = bytearray(FONT.read_bytes())
    font[:32] = bytes(a ^ b for a, b in zip(font, name.bytes[::-1] * 2, strict=False))
    index = ord("W") - 29  # as in most TrueType fonts
    first = f'FontUri="/Resources/{name}.odttf" Indices="{";".join([str(index)] * 5)}"'
    end = ImageFont.truetype(FONT, 1000).getlength("W") * 5 / 100
    parts = document_parts(glyphs("WWWWW", 0, 20, first) + glyphs("W", end + gap, 20))
    reading = read(zip_file(parts | {f"Resources/{name}.odttf": bytes(font)}), "a.xps")
    assert (reading.text, reading.gaps) == (text + "\n", [])


def test_pages_are_numbered_in_order_and_may_come_in_pieces() -> None:
    parts = document_parts(*(glyphs(f"Sheet {number}", 0, 0) for number in range(1, 12)))
    page = parts.pop(name := "Documents/1/Pages/10.fpage")
    parts |= {f"{name}/[1].last.piece": page[70:], f"{name}/[0].piece": page[:70]}
    reading = read(zip_file(parts), "a.oxps")
    assert reading.parts == {f"page {number}": f"Sheet {number}\n" for number in range(1, 12)}
    assert not reading.gaps


@pytest.mark.parametrize(
    "page",
    [glyphs("", 0, 0, 'Indices="44;79;86"'), '<Path Data="M 0,0 C 1,1 2,2 3,0"/>' * 2000],
    ids=["glyphs", "paths"],
)
def test_letters_that_are_only_drawn_are_a_gap(page: str) -> None:
    assert read(zip_file(document_parts(page)), "a.xps").unread == [(Status.UNSUPPORTED, ())]


def test_a_scan_in_a_printed_document_is_a_picture() -> None:
    parts = document_parts("") | {"Resources/Images/1.png": png_file(600)}
    assert read(zip_file(parts), "a").unread == [(Status.NEEDS_OCR, ("resources/images/1.png",))]
