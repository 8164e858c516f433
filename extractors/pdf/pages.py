"""Everything on the pages of a PDF."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

import pypdfium2 as pdfium

from extractors.blocks import Place
from extractors.failures import guarded
from extractors.pdf import scans
from extractors.pdf.annotations import covers, opened_annotations, read_annotations, stamps
from extractors.pdf.drawing import page_drawing, word_inks
from extractors.pdf.grids import ruled_tables
from extractors.pdf.hiding import hidden_words
from extractors.pdf.page_text import Headers, page_blocks
from extractors.pdf.view import turn_upright, view_matrix
from extractors.pdf.words import page_characters, page_words
from extractors.source import Piece


@dataclass(slots=True)
class _Earlier:
    """What the pages so far have shown."""

    pictures: set[int]
    headers: Headers = field(default_factory=dict)


def read_pages(
    pages: Iterable[tuple[pdfium.PdfDocument, int]], ocr: bool, pictures: set[int]
) -> Iterator[Piece]:
    """`pictures` has the checksums of those already read, and gains the others."""
    earlier = _Earlier(pictures)
    for document, index in pages:
        place = Place(part=f"page {index + 1}")
        yield from guarded(_read_page(document, index, place, earlier, ocr), place)


def _read_page(
    document: pdfium.PdfDocument, index: int, place: Place, earlier: _Earlier, ocr: bool
) -> Iterator[Piece]:
    with (
        closing(document[index]) as page,
        closing(page.get_textpage()) as text_page,
        opened_annotations(page) as annotations,
    ):
        turn_upright(page, text_page)
        view = view_matrix(page)
        characters = page_characters(text_page)
        words = page_words(text_page, characters, view)
        drawing = page_drawing(page, view)
        stamped = list(stamps(annotations, view))
        for each in (drawing, *(own for _, own in stamped)):
            yield from scans.without_oversized(each, place)
        inks = word_inks(text_page, words, drawing)
        words.hidden = hidden_words(page, words, inks, drawing, covers(annotations, view))
        tables, running = ruled_tables(drawing.rules, words)
        yield from page_blocks(running, tables, place, earlier.headers)
        yield from read_annotations(document, annotations, words, view, place)
        if scans.is_unmapped(characters):
            regions = [scans.whole_page(page)]
        else:
            regions = scans.unread_regions(page, drawing, words, inks, earlier.pictures)
        regions += scans.stamp_regions(page, drawing, stamped)
        for region in regions if ocr else regions[:1]:
            yield from scans.read_region(page, drawing, region, place, ocr)
