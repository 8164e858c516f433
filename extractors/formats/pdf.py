"""PDF: pages and all that is on them, bookmarks, scripts, attachments, properties, old versions."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from io import BytesIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pikepdf import Pdf

from extractors.blocks import PROPERTIES, WHOLE_FILE, Block, Gap, PartKind, Place, Status
from extractors.failures import DAMAGED, guarded
from extractors.limits import too_large
from extractors.pdf.actions import read_unprinted
from extractors.pdf.annotations import attached
from extractors.pdf.damage import damaged_pages, has_content_on_no_page
from extractors.pdf.getters import get_bytes, get_stream
from extractors.pdf.objects import opened_objects
from extractors.pdf.opening import in_memory_if_small, is_cut_short, numbered_pages, opened
from extractors.pdf.pages import read_pages
from extractors.pdf.properties import read_properties, stored_xmp
from extractors.pdf.versions import MAX_VERSIONS, LaterVersions, earlier_sizes
from extractors.source import Piece, Source
from extractors.text.lines import prose_blocks
from extractors.xml import leaf_lines, parse, text_of

# It warns that it cannot render XFA forms, whose values are read here all the same.
logging.getLogger("pypdfium2").addHandler(logging.NullHandler())


def read(source: Source) -> Iterator[Piece]:
    source = in_memory_if_small(source)
    later, pictures = LaterVersions(), set[int]()
    with opened(source) as document, opened_objects(source) as objects:
        has_valid_table = bool(raw.FPDF_DocumentHasValidCrossReferenceTable(document))
        sizes = earlier_sizes(source, has_valid_table=has_valid_table)
        pieces = _read_latest(document, objects, source, pictures)
        yield from later.noted(pieces) if sizes else pieces
        if sizes:
            later.changed_pages(objects)
    for number, size in reversed(list(enumerate(sizes, 1))[-MAX_VERSIONS:]):
        place = Place(part=f"version {number}", hidden=True, discarded=True)
        pieces = _read_earlier(replace(source, size=size), later, pictures)
        yield from guarded(later.differences(pieces, place), place)
    if len(sizes) > MAX_VERSIONS:
        raise too_large("earlier versions", MAX_VERSIONS)


def _read_latest(
    document: pdfium.PdfDocument, objects: Pdf, source: Source, pictures: set[int]
) -> Iterator[Piece]:
    found_nothing = True
    for piece in _read_version(document, objects, source, range(len(document)), pictures):
        found_nothing = False
        yield piece
    if is_cut_short(document, source) or (found_nothing and _lost_its_content(document, objects)):
        yield Gap(Status.FAILED, DAMAGED)
    yield from guarded(read_properties(document, objects, stored_xmp(source), source), PROPERTIES)


def _read_earlier(source: Source, later: LaterVersions, pictures: set[int]) -> Iterator[Piece]:
    with opened(source) as document, opened_objects(source) as objects:
        pages = [index for index in later.changed_pages(objects) if index < len(document)]
        yield from _read_version(document, objects, source, pages, pictures)
        yield from guarded(read_properties(document, objects, (), source), PROPERTIES)


def _read_version(
    document: pdfium.PdfDocument,
    objects: Pdf,
    source: Source,
    pages: Sequence[int],
    pictures: set[int],
) -> Iterator[Piece]:
    yield from read_pages(numbered_pages(document, source, pages), source.ocr, pictures)
    yield from _guarded_prose(_xfa_values(document), Place(part="form"))
    scripts = Place(part="form", hidden=True).within(PartKind.SCRIPTS)
    yield from _guarded_prose(_xfa_scripts(document), scripts)
    bookmarks = (bookmark.get_title() for bookmark in document.get_toc())
    yield from _guarded_prose(bookmarks, Place(part="bookmarks"))
    yield from guarded(read_unprinted(objects), WHOLE_FILE)
    for index in range(document.count_attachments()):
        yield from guarded(attached(raw.FPDFDoc_GetAttachment(document, index)), WHOLE_FILE)
    damage = damaged_pages(objects, pages, len(document), with_pictures=source.ocr)
    yield from guarded(damage, WHOLE_FILE)


def _guarded_prose(lines: Iterable[str], place: Place) -> Iterator[Block | Gap]:
    return guarded(prose_blocks(lines, place), place)


def _lost_its_content(document: pdfium.PdfDocument, objects: Pdf) -> bool:
    is_blank = not any(raw.FPDFPage_CountObjects(page) for page in document)
    return is_blank and has_content_on_no_page(objects)


def _xfa_values(document: pdfium.PdfDocument) -> Iterator[str]:
    for packet in _xfa_packets(document, b"datasets", b""):  # one without a name is the whole form
        yield from leaf_lines(packet)


def _xfa_scripts(document: pdfium.PdfDocument) -> Iterator[str]:
    for packet in _xfa_packets(document, b"template"):
        yield from dict.fromkeys(text_of(script) for _, _, script in parse(packet, ["script"]))


def _xfa_packets(document: pdfium.PdfDocument, *names: bytes) -> Iterator[BytesIO]:
    for index in range(raw.FPDF_GetXFAPacketCount(document)):
        if get_bytes(raw.FPDF_GetXFAPacketName, document, index).strip(b"\0") in names:
            yield BytesIO(get_stream(raw.FPDF_GetXFAPacketContent, document, index))
