"""PDF, as a new file of the pages' renderings, in which nothing of the old one is an object."""

from collections.abc import Iterator
from contextlib import closing
from typing import BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.blocks import Gap, Place, Status
from extractors.failures import UnreadableError, damaged
from extractors.limits import MAX_IN_MEMORY_BYTES
from extractors.pdf.annotations import opened_annotations
from extractors.pdf.opening import is_cut_short, open_document
from extractors.pdf.page_text import Headers
from extractors.pdf.versions import earlier_sizes
from extractors.pictures.reading import NEEDS_OCR
from extractors.rewriting.copying import Rewritten
from extractors.rewriting.edits import Editor
from extractors.rewriting.gaps import left_out
from extractors.rewriting.pages.pdf_painting import paint_page
from extractors.rewriting.pages.pdf_survey import Survey, survey_page
from extractors.rewriting.pages.pdf_writing import Page, write_pdf
from extractors.rewriting.passages import edit_passages
from extractors.source import Source

# The others show all that they say, and become a part of their page.
_UNSHOWN_ANNOTATIONS = {
    raw.FPDF_ANNOT_TEXT: "a comment",
    raw.FPDF_ANNOT_POPUP: "a comment",
    raw.FPDF_ANNOT_LINK: "a link",
    raw.FPDF_ANNOT_FILEATTACHMENT: "an attachment",
}


def write(source: Source, out: BinaryIO, editor: Editor) -> Rewritten:
    with closing(open_document(source.read_whole(MAX_IN_MEMORY_BYTES))) as document:
        if is_cut_short(document, source):
            raise damaged()
        gaps = list(_lost_with_the_file(document, source))
        surveys: dict[Place, Survey] = {}
        headers: Headers = {}
        for index in range(len(document)):
            place = Place(part=f"page {index + 1}")
            gaps += _flatten(document, index, place)
            with closing(document[index]) as page:
                surveys[place] = survey_page(page, place, headers, source.ocr)
            gaps += surveys[place].gaps
        is_scan = any(gap.status == Status.NEEDS_OCR for gap in gaps)
        if is_scan and not any(survey.words for survey in surveys.values()):
            raise UnreadableError(NEEDS_OCR.status, NEEDS_OCR.reason)
        edit_passages((each for survey in surveys.values() for each in survey.passages), editor)
        write_pdf(_painted(document, surveys, source.ocr), out)
    ending = None if source.name.lower().endswith(".pdf") else ".pdf"
    return Rewritten(ending, tuple(dict.fromkeys(gaps)))


def _lost_with_the_file(document: pdfium.PdfDocument, source: Source) -> Iterator[Gap]:
    has_valid_table = bool(raw.FPDF_DocumentHasValidCrossReferenceTable(document))
    present = {
        "an earlier version": earlier_sizes(source, has_valid_table=has_valid_table),
        "bookmarks": next(document.get_toc(), None),
        "an attachment": document.count_attachments(),
        "the data of an XFA form": raw.FPDF_GetXFAPacketCount(document) > 0,
    }
    return (left_out(what) for what, found in present.items() if found)


def _flatten(document: pdfium.PdfDocument, index: int, place: Place) -> list[Gap]:
    """What form fields and stamps show becomes a part of the page, in memory only."""
    with closing(document[index]) as page:
        with opened_annotations(page) as annotations:
            kinds = [raw.FPDFAnnot_GetSubtype(annotation) for annotation in annotations]
        for number, kind in reversed(list(enumerate(kinds))):
            if kind in _UNSHOWN_ANNOTATIONS:
                raw.FPDFPage_RemoveAnnot(page, number)
        # Flattening takes a page that inherits its size for US Letter, and cuts off the rest.
        shown = page.get_bbox()
        page.set_mediabox(*shown)
        page.set_cropbox(*shown)
        if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_FAIL:
            raise damaged()  # a box drawn over a word would be lifted
    lost = (_UNSHOWN_ANNOTATIONS[kind] for kind in kinds if kind in _UNSHOWN_ANNOTATIONS)
    return [left_out(what, place) for what in lost]


def _painted(
    document: pdfium.PdfDocument, surveys: dict[Place, Survey], ocr: bool
) -> Iterator[Page]:
    for index, (place, survey) in enumerate(surveys.items()):
        with closing(document[index]) as page:
            yield page.get_size(), *paint_page(page, survey, place, ocr)
