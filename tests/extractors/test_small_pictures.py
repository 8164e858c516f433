"""A small picture is judged by its pixels."""

import zlib
from importlib.util import find_spec
from io import BytesIO

import pytest
from fpdf import FPDF, TextMode
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from extractors import Block, Status, extract
from extractors.pictures.writing import may_show_writing
from tests.extractors.pdf_syntax import document, packed, page, printed, stream
from tests.extractors.reading import quick, read
from tests.extractors.test_pdf_layout import stamped_pdf
from tests.extractors.test_pictures import encoded
from tests.files import docx_file

NUMBER = "640823-3234"
GAP = [Status.NEEDS_OCR]

needs_ocr = pytest.mark.skipif(not find_spec("rapidocr"), reason="needs the ocr extra")


def written(text=NUMBER, size=(200, 60), font_size=20):
    picture = Image.new("L", size, 255)
    ImageDraw.Draw(picture).text((4, size[1] / 2), text, font_size=font_size, anchor="lm")
    return picture


def logo(side=200):
    picture = written("ACME", (side, side), side // 4)
    ImageDraw.Draw(picture).ellipse((0, 0, side - 1, side - 1), width=side // 20)
    return picture


def letter():
    pdf = FPDF(unit="pt")
    pdf.add_page()
    pdf.set_font("Helvetica", size=11)
    pdf.text(50, 50, "Dear tenant")
    return pdf


def letter_with(picture, **position):
    pdf = letter()
    pdf.image(picture, **{"x": 50, "y": 100} | position)
    return bytes(pdf.output())


def statuses(data):
    return [gap.status for gap in read(data, "a").gaps]


def recognised(data):
    items = list(extract(BytesIO(data), "a", ocr=True).items)
    assert all(isinstance(item, Block) for item in items), items
    return [(item.text.strip(), item.place.hidden) for item in items]


@quick
@given(st.integers(10**8, 10**9 - 1), st.integers(11, 80), st.booleans(), st.integers(0, 3))
def test_nine_legible_digits_are_writing(number, font_size, is_light, turns):
    picture = written(str(number), (7 * font_size, font_size), font_size)
    picture = ImageOps.invert(picture) if is_light else picture
    assert may_show_writing(picture.rotate(90 * turns, expand=True))


@pytest.mark.parametrize(
    ("picture", "gaps"),
    [(written(), GAP), (written(size=(600, 10), font_size=11), GAP), (logo(), []), (logo(48), [])],
    ids=["snippet", "strip", "logo", "icon"],
)
def test_a_small_picture_is_a_gap_only_if_it_shows_writing(picture, gaps):
    assert statuses(docx_file("Hello", picture=encoded(picture, "PNG"))) == gaps
    assert statuses(letter_with(picture, w=60)) == gaps


def test_a_stamp_is_judged_likewise():
    assert (statuses(stamped_pdf(written())), statuses(stamped_pdf(logo()))) == (GAP, [])


def test_a_squeezed_picture_is_judged_by_all_its_pixels():
    assert statuses(letter_with(written(size=(900, 14), font_size=12), w=30, h=30)) == GAP


@pytest.mark.parametrize("width", [2, 40, 120])
def test_how_small_a_sharp_picture_is_shown_does_not_matter(width):
    assert statuses(letter_with(written(size=(900, 300), font_size=40), w=width)) == GAP
    assert statuses(letter_with(logo(900), w=width)) == []


@pytest.mark.parametrize(("shown", "gaps"), [(written(), GAP), (logo(), [])], ids=["ID", "logo"])
def test_a_picture_that_is_all_in_its_mask_is_judged_by_that(shown, gaps):
    grey = b"/Subtype/Image/BitsPerComponent 8/ColorSpace/DeviceGray/Width %d/Height %d"
    objects = {
        3: page(resources=b"/XObject<</X 5 0 R>>"),
        4: packed(printed("Dear tenant") + b" %d 0 0 %d 50 50 cm /X Do" % shown.size),
        5: packed(bytes(4), grey % (2, 2) + b"/SMask 6 0 R"),
        6: packed(ImageOps.invert(shown).tobytes(), grey % shown.size),
    }
    assert statuses(document(objects)) == gaps


def animation(*frames):
    return encoded(frames[0], "GIF", save_all=True, append_images=frames[1:])


def test_writing_in_a_later_frame_of_a_small_animation_is_a_gap():
    assert statuses(docx_file("Hello", picture=animation(written(""), written()))) == GAP


@pytest.mark.parametrize(("pasted", "gaps"), [(written(), GAP), (logo(), [])], ids=["ID", "logo"])
def test_a_scans_text_layer_does_not_cover_a_picture_pasted_on_it(pasted, gaps):
    pdf = letter()
    pdf.image(Image.new("L", (600, 800), 250), x=0, y=0, w=595)
    pdf.text_mode = TextMode.INVISIBLE
    for row in range(6):
        pdf.text(50, 100 + 20 * row, "The rent is due on the first of the month")
    pdf.image(pasted, x=50, y=400, w=200)
    assert statuses(bytes(pdf.output())) == gaps


@needs_ocr
def test_ocr_reads_a_picture_that_is_tiny_or_off_the_page():
    assert recognised(letter_with(written(), w=5))[1:] == [(NUMBER, False)]
    assert recognised(letter_with(written(), x=900, w=200))[1:] == [(NUMBER, True)]


@needs_ocr
@pytest.mark.parametrize("width", [100, 400])
def test_ocr_reads_what_was_cropped_away(width):
    pdf = letter()
    with pdf.rect_clip(40 + width, 100, 10, 10):
        pdf.image(written(size=(400, 200)), x=50, y=100, w=width)
    assert recognised(bytes(pdf.output()))[1:] == [(NUMBER, False)]


@needs_ocr
def test_ocr_reads_every_frame_of_an_animation_once():
    frames = written("Welcome"), written(), written("Welcome"), written()
    assert recognised(animation(*frames)) == [(f"Welcome\n{NUMBER}", False)]


@needs_ocr
def test_a_picture_that_cannot_be_decoded_is_not_blank():
    data = letter_with(written(size=(600, 300)), w=400)
    start = data.index(b"stream\n", data.index(b"/Subtype /Image")) + 40
    *_, gap = extract(
        BytesIO(data[:start] + b"\xff" * 40 + data[start + 40 :]), "a", ocr=True
    ).items
    assert (gap.status, gap.place.part) == (Status.FAILED, "page 1")


@needs_ocr
@pytest.mark.parametrize(("kept", "gaps"), [(None, []), (700, [Status.FAILED])])
def test_a_jpeg_in_a_pdf_is_damaged_only_if_it_is_cut(kept, gaps):
    entries = b"/Subtype/Image/BitsPerComponent 8/ColorSpace/DeviceGray/Width 200/Height 60"
    entries += b"/Filter[/FlateDecode/DCTDecode]/DecodeParms[null<</Quality 65>>]"
    objects = {
        3: page(resources=b"/XObject<</X 5 0 R>>"),
        4: packed(printed("Dear tenant") + b" 200 0 0 60 50 50 cm /X Do"),
        5: stream(zlib.compress(encoded(written(), "JPEG")[:kept]), entries),
    }
    items = extract(BytesIO(document(objects)), "a", ocr=True).items
    assert [item.status for item in items if not isinstance(item, Block)] == gaps
