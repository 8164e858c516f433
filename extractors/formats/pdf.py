"""PDF: pages with their tables, pictures and annotations; bookmarks, attachments and properties."""

import logging
from collections.abc import Iterator
from io import BytesIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.blocks import PROPERTIES, WHOLE_FILE, Gap, Place, Status
from extractors.failures import DAMAGED, guarded
from extractors.pdf.annotations import attached
from extractors.pdf.getters import get_bytes, get_stream
from extractors.pdf.opening import is_cut_short, numbered_pages, opened
from extractors.pdf.pages import read_pages
from extractors.pdf.properties import read_properties
from extractors.source import Piece, Source
from extractors.text.lines import prose_blocks
from extractors.xml import leaf_lines

MAX_BLANK_BYTES = 4000

# It warns that it cannot render XFA forms, whose values are read here all the same.
logging.getLogger("pypdfium2").addHandler(logging.NullHandler())


def read(source: Source) -> Iterator[Piece]:
    with opened(source) as document:
        found_nothing = True
        for piece in _read_document(document, source):
            found_nothing = False
            yield piece
        if is_cut_short(document, source) or (
            found_nothing and _lost_its_content(document, source)
        ):
            yield Gap(Status.FAILED, DAMAGED)
        yield from guarded(read_properties(document, source), PROPERTIES)


def _read_document(document: pdfium.PdfDocument, source: Source) -> Iterator[Piece]:
    yield from read_pages(numbered_pages(document, source), source.ocr)
    bookmarks = (bookmark.get_title() for bookmark in document.get_toc())
    for part, lines in (("form", _xfa_values(document)), ("bookmarks", bookmarks)):
        yield from guarded(prose_blocks(lines, Place(part=part)), Place(part=part))
    for index in range(document.count_attachments()):
        yield from guarded(attached(raw.FPDFDoc_GetAttachment(document, index)), WHOLE_FILE)


def _lost_its_content(document: pdfium.PdfDocument, source: Source) -> bool:
    """PDFium shows a page that it cannot decode as blank, but blank pages take no room."""
    is_blank = not any(raw.FPDFPage_CountObjects(page) for page in document)
    return is_blank and source.size > MAX_BLANK_BYTES


def _xfa_values(document: pdfium.PdfDocument) -> Iterator[str]:
    for index in range(raw.FPDF_GetXFAPacketCount(document)):
        name = get_bytes(raw.FPDF_GetXFAPacketName, document, index).strip(b"\0")
        if name in (b"datasets", b""):  # without a name, the one packet is the whole form
            yield from leaf_lines(
                BytesIO(get_stream(raw.FPDF_GetXFAPacketContent, document, index))
            )
