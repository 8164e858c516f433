"""A new PDF of pictures, with invisible text over them so that it can be searched."""

import ctypes
import math
from collections.abc import Iterable
from contextlib import closing
from io import BytesIO
from typing import BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from extractors.rewriting.pages.lettering import BASELINE, FONT, FONT_SIZE, Lettering, font

JPEG_QUALITY = 80
MEASURING_SIZE = 200

Page = tuple[tuple[float, float], Image.Image, list[Lettering]]  # with its size in points


def write_pdf(pages: Iterable[Page], out: BinaryIO) -> None:
    with closing(pdfium.PdfDocument.new()) as document:
        data = (ctypes.c_uint8 * len(FONT)).from_buffer_copy(FONT)
        letters = raw.FPDFText_LoadFont(document, data, len(FONT), raw.FPDF_FONT_TRUETYPE, True)
        try:
            for size, picture, letterings in pages:
                with closing(document.new_page(*size)) as page:
                    _add_picture(document, page, picture)
                    for lettering in letterings:
                        _add_text(document, page, letters, lettering)
                    page.gen_content()
            saved = BytesIO()  # a failing write would be lost in C
            document.save(saved, flags=raw.FPDF_SUBSET_NEW_FONTS)
        finally:
            raw.FPDFFont_Close(letters)
    out.write(saved.getbuffer())


def _add_picture(document: pdfium.PdfDocument, page: pdfium.PdfPage, picture: Image.Image) -> None:
    data = BytesIO()
    picture.save(data, "JPEG", quality=JPEG_QUALITY)
    image = pdfium.PdfImage.new(document)
    image.load_jpeg(data, inline=True)
    image.set_matrix(pdfium.PdfMatrix().scale(*page.get_size()))
    page.insert_obj(image)


def _add_text(
    document: pdfium.PdfDocument, page: pdfium.PdfPage, letters: object, lettering: Lettering
) -> None:
    text, outline = "".join(filter(str.isprintable, lettering.text)), lettering.outline
    length = font(MEASURING_SIZE).getlength(text) / MEASURING_SIZE
    size = FONT_SIZE * outline.height
    if not (length and size and outline.width):
        return
    item = raw.FPDFPageObj_CreateTextObj(document, letters, size)
    wide = ctypes.create_string_buffer(f"{text} \0".encode("utf-16-le"))
    raw.FPDFText_SetText(item, ctypes.cast(wide, raw.FPDF_WIDESTRING))
    raw.FPDFTextObj_SetTextRenderMode(item, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
    stretch = outline.width / (length * size)
    cos, sin = math.cos(outline.angle), math.sin(outline.angle)
    rise = BASELINE * outline.height
    x, y = outline.bottom_left
    origin = x - rise * sin, page.get_height() - y + rise * cos
    raw.FPDFPageObj_Transform(item, stretch * cos, stretch * sin, -sin, cos, *origin)
    raw.FPDFPage_InsertObject(page, item)
