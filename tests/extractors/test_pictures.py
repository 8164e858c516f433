import struct
import zlib
from io import BytesIO

import pytest
from PIL import ExifTags, Image

from extractors import PROPERTIES, Status
from extractors.text.layout import Box, Fragment, reading_order
from tests.extractors.reading import read
from tests.files import docx_file, png_file

XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:description><li>Åsa at the clinic</li></dc:description></x:xmpmeta>"""


def encoded(picture, format, **options):
    buffer = BytesIO()
    picture.save(buffer, format, **options)
    return buffer.getvalue()


def emf_file(*records):
    header = struct.pack("<2I32x", 1, 88) + b" EMF\0\0\x01\0".ljust(48, b"\0")
    return header + b"".join(records) + struct.pack("<2I12x", 14, 20)


def emf_text(text, y, options=0):
    data = text.encode("utf-16-le")
    return struct.pack("<2I32xi3I20x", 84, 76 + len(data), y, len(text), 76, options) + data


def test_a_photo_tells_its_author_description_and_position():
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "Jiří Dvořák".encode()
    exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (50.0, 30.0, 0.0), 3: "W", 4: (14.0, 15.0, 0.0)}
    reading = read(encoded(Image.new("L", (40, 40)), "JPEG", exif=exif, xmp=XMP.encode()), "a.jpg")
    [block] = reading.blocks
    assert block.place == PROPERTIES
    assert block.text.splitlines() == [
        "Author: Jiří Dvořák",
        "GPS: 50.50000, -14.25000",
        "Description: Åsa at the clinic",
    ]
    assert reading.unread == [(Status.NEEDS_OCR, ())]


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_many_pixels_are_refused_by_the_header(side, recwarn):
    data = png_file()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    data = data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    assert read(data, "a.png").unread == [(Status.TOO_LARGE, ())]
    assert not recwarn


@pytest.mark.parametrize(
    ("size", "gaps"),
    [((64, 64), 0), ((300, 90), 0), ((900, 4), 0), ((340, 214), 1), ((700, 40), 1)],
)
def test_icons_and_logos_are_passed_over_but_cards_and_snippets_are_not(size, gaps):
    document = docx_file("Hello", picture=encoded(Image.new("L", size), "PNG"))
    assert len(read(document, "a.docx").gaps) == gaps


def test_a_drawing_is_read_without_ocr():
    drawing = emf_file(emf_text("Jméno:", 10), emf_text("Růžena", 10), emf_text("Brno", 30))
    reading = read(drawing, "a.emf")
    assert (reading.text, reading.gaps) == ("Jméno: Růžena\nBrno\n", [])
    assert read(drawing[:-30], "a.emf").unread == [(Status.FAILED, ())]


def test_an_old_drawing_is_read_too():
    text = struct.pack("<IHH6s2h", 9, 0x0521, 6, b"Zwolle", 0, 0)
    drawing = b"\x01\x00\x09\x00\x00\x03".ljust(18, b"\0") + text + struct.pack("<IH", 3, 0)
    assert read(drawing, "a.wmf").text == "Zwolle\n"


def test_what_a_drawing_does_not_spell_out_is_a_gap():
    dib = encoded(Image.new("RGB", (400, 300)), "DIB")
    bitmap = struct.pack("<2I40x4I16x", 81, 80 + len(dib), 80, 40, 120, len(dib) - 40) + dib
    assert read(emf_file(bitmap), "a.emf").unread == [(Status.NEEDS_OCR, ())]
    glyphs = emf_text("abcd", 0, options=0x10)
    assert read(emf_file(glyphs), "a.emf").unread == [(Status.UNSUPPORTED, ())]


def test_prose_is_read_by_column_and_a_form_by_row():
    left = ["The tenant has agreed to", "pay the rent each month", "on the first working day"]
    right = ["and the landlord will keep", "the house in good repair", "as long as it is let"]
    fragments = [
        Fragment(text, Box(x, 12 * row, x + 180, 12 * row + 10))
        for x, lines in ((0, left), (200, right))
        for row, text in enumerate(lines, 1)
    ]
    fragments += [
        Fragment("Terms of the lease", Box(100, 0, 300, 10)),
        Fragment("Signed by the tenant:", Box(0, 80, 250, 90)),
        Fragment("Jana", Box(300, 81, 340, 91)),
    ]
    expected = ["Terms of the lease", *left, *right, "Signed by the tenant: Jana"]
    assert list(reading_order(reversed(fragments))) == expected
