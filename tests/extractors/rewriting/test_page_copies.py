import re
import zlib
from contextlib import suppress
from io import BytesIO

import pypdfium2 as pdfium
import pytest
from fpdf import FPDF
from PIL import Image, ImageDraw

from extractors import Status, installed_extras
from extractors.failures import UnreadableError
from extractors.rewriting import Edit
from extractors.rewriting.pages.lettering import font
from tests.extractors.rewriting.copies import ORIGINALS, copy_of, reasons, text_of

needs_ocr = pytest.mark.skipif("ocr" not in installed_extras(), reason="needs the ocr extra")


def card():
    picture = Image.new("RGB", (520, 280), "lightyellow")
    for top, line in ((60, "Holder: Peter Quill"), (160, "Valid until June")):
        ImageDraw.Draw(picture).text((30, top), line, "black", font(36))
    return picture


def letter(name="Jana Dlouhá", with_card=False):
    pdf = FPDF(unit="pt", format=(400, 300))
    pdf.set_author("jdlo42")
    pdf.add_page()
    pdf.set_font("Helvetica", size=14)
    pdf.start_section("jdlo42")
    pdf.text(20, 30, "Welcome to the firm,")
    pdf.text(20, 50, name)
    pdf.text(20, 80, "jdlo42")
    pdf.rect(15, 62, 80, 26, "F")
    pdf.text_annotation(300, 20, "jdlo42")
    pdf.link(20, 20, 50, 10, "mailto:jdlo42@example.org")
    pdf.embed_file(bytes=b"jdlo42", basename="jdlo42.txt")
    if with_card:
        pdf.image(card(), 20, 100, 260)
    return bytes(pdf.output())


def raw_text(data):
    """The file and its streams, unpacked. Bytes of pictures and fonts may spell anything."""
    pieces = [re.sub(rb"(?s)stream\r?\n.*?endstream", b"", data)]
    for stream in re.findall(rb"(?s)stream\r?\n(.*?)endstream", data):
        with suppress(zlib.error):
            pieces.append(zlib.decompressobj().decompress(stream))
    return b"".join(pieces).replace(b"\0", b"").decode("latin-1")


def rendering(data):
    return pdfium.PdfDocument(data)[0].render(2).to_pil()


def test_a_pdf_keeps_only_what_its_pages_show():
    data, result = copy_of(letter(with_card=True), "letter.pdf")
    assert "jdlo42" in raw_text(letter())
    assert not ORIGINALS.search(raw_text(data))
    assert text_of(data, "letter.pdf") == "Welcome to the firm,\nEva Řezáčová\n"
    assert reasons(result) == {
        *("bookmarks", "an attachment", "a comment", "a link", "hidden text", "a picture")
    }
    assert rendering(data).crop((40, 200, 560, 480)).convert("L").getextrema()[0] > 250


def test_no_pixel_of_a_replaced_word_is_left():
    def erase(blocks):
        return ([Edit(*m.span(), "") for m in re.finditer("Jana Dlouhá", b.text)] for b in blocks)

    erased, _ = copy_of(letter(), "letter.pdf", editor=erase)
    never_there, _ = copy_of(letter(name=" "), "letter.pdf")
    assert rendering(erased).tobytes() == rendering(never_there).tobytes()


def test_a_picture_or_a_scan_gets_no_copy_without_ocr():
    for format in ("PNG", "PDF"):
        card().save(file := BytesIO(), format)
        with pytest.raises(UnreadableError) as raised:
            copy_of(file.getvalue(), f"card.{format}")
        assert raised.value.status == Status.NEEDS_OCR


@needs_ocr
def test_text_in_a_picture_of_a_pdf_is_replaced():
    data, result = copy_of(letter(with_card=True), "letter.pdf", ocr=True)
    rendering(data).save(seen := BytesIO(), "PNG")
    for text in (text_of(data, "letter.pdf"), text_of(seen.getvalue(), "seen.png", ocr=True)):
        assert "PERSON-2" in text and "Valid until June" in text
        assert not ORIGINALS.search(text)
    assert "a picture" not in reasons(result)


@needs_ocr
def test_a_photograph_lying_on_its_side_loses_the_name_and_its_exif():
    exif = Image.Exif()
    exif[0x013B] = "jdlo42"
    card().rotate(90, expand=True).save(file := BytesIO(), "JPEG", exif=exif, comment="jdlo42")
    data, result = copy_of(file.getvalue(), "card.jpg", ocr=True)
    assert b"jdlo42" not in data and result.ending is None
    assert text_of(data, "card.jpg", ocr=True) == "Holder: <PERSON-2>\nValid until June\n"
