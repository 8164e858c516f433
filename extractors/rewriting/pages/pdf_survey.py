"""What a PDF page shows: its words, and the pictures and shapes that may be words too."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from ctypes import c_float
from dataclasses import dataclass, field, replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.blocks import Gap, Place, Status
from extractors.pdf import scans
from extractors.pdf.drawing import Drawing, Handle, page_drawing
from extractors.pdf.grids import Table, ruled_tables
from extractors.pdf.hiding import mark_hidden, word_inks
from extractors.pdf.labels import labelled_order
from extractors.pdf.page_text import Headers, fragment_of, page_blocks
from extractors.pdf.view import leave_out, render, turn_upright, view_matrix, whole
from extractors.pdf.words import Word, page_characters, page_words, phrases_of
from extractors.pictures.bitmaps import SHARP_SHORT_SIDE
from extractors.rewriting.gaps import left_out
from extractors.rewriting.pages.recognised import Recognised, recognise
from extractors.rewriting.passages import Passage, Slot
from extractors.text.layout import Box, around

MAX_PLAIN_SEGMENTS = 20  # a box with round corners has 17
MAX_LETTER_SIDE = 30  # points
MAX_BOX_SEGMENTS = 6

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(slots=True)
class Survey:
    words: list[tuple[Word, Slot]] = field(default_factory=list)
    recognised: Recognised = field(default_factory=Recognised)
    passages: list[Passage] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    is_text_unread: bool = False  # its fonts do not say which letters they draw
    is_layer_shown: bool = False  # its words are the invisible layer of a scan that is left out


def survey_page(page: pdfium.PdfPage, place: Place, headers: Headers, ocr: bool) -> Survey:
    survey = Survey()
    with closing(page.get_textpage()) as text_page:
        turn_upright(page, text_page)
        view = view_matrix(page)
        characters = _SURROGATE.sub("\ufffd", page_characters(text_page))
        words = list(page_words(text_page, characters, view))
        drawing = page_drawing(page, view)
        survey.gaps += scans.without_oversized(drawing, place)
        inks = word_inks(text_page, words, drawing)
    mark_hidden(page, words, inks, drawing, [])
    if any(word.hidden for word in words):
        survey.gaps.append(left_out("hidden text", replace(place, hidden=True)))
    survey.is_text_unread = scans.is_unmapped(characters)
    shown = [(word, ink) for word, ink in zip(words, inks, strict=True) if not word.hidden]
    words = [word for word, ink in shown if ink.shade is not None]
    if not ocr and len(shown) > 2 * len(words):
        words, survey.is_layer_shown = [word for word, _ in shown], True
    readable = [] if survey.is_text_unread else [word for word in words if _is_readable(word)]
    if len(readable) < len(words) and not (ocr and survey.is_text_unread):
        survey.gaps.append(left_out("text in a font that cannot be read", place))
    survey.words = [(word, Slot(word.text)) for word in readable]
    survey.passages += _passages(survey.words, drawing, place, headers)
    if ocr:
        survey.recognised = _recognise(page, drawing, survey.is_text_unread)
        survey.passages.append(survey.recognised.passage(place))
        survey.gaps += survey.recognised.gaps(place)
    elif drawing.pictures or any(map(may_be_writing, drawing.paths)):
        survey.gaps.append(left_out("a picture", place, Status.NEEDS_OCR))
    return survey


def may_be_writing(path: Handle) -> bool:
    """Letters drawn as shapes, or a signature: many curves, or many corners in a letter's room."""
    count = raw.FPDFPath_CountSegments(path)
    if count <= MAX_BOX_SEGMENTS:
        return False
    segments = (raw.FPDFPath_GetPathSegment(path, index) for index in range(count))
    kinds = [raw.FPDFPathSegment_GetType(segment) for segment in segments]
    is_boxes = count <= MAX_BOX_SEGMENTS * kinds.count(raw.FPDF_SEGMENT_MOVETO)
    if is_boxes and raw.FPDF_SEGMENT_BEZIERTO not in kinds:
        return False
    left, bottom, right, top = (c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(path, left, bottom, right, top)
    side = max(right.value - left.value, top.value - bottom.value)
    return bool(count > MAX_PLAIN_SEGMENTS or side < MAX_LETTER_SIDE)


def _is_readable(word: Word) -> bool:
    """A single sign is a bullet or a tick."""
    return len(word.text) == 1 or not scans.is_unmapped(word.text)


def _passages(
    words: Sequence[tuple[Word, Slot]], drawing: Drawing, place: Place, headers: Headers
) -> Iterator[Passage]:
    slots = {word.index: slot for word, slot in words}
    loose = {word.index: word for word, _ in words}
    tables: list[Table] = list(ruled_tables(drawing.rules, list(loose.values())))
    cells = [[cell for row in table.rows for cell in row] for table in tables]
    for word in (word for own in cells for cell in own for word in cell):
        del loose[word.index]

    def in_order(some: list[Word]) -> list[Slot]:
        phrases = phrases_of(some)
        order = labelled_order([fragment_of(phrase) for phrase in phrases])
        return [slots[word.index] for index, _ in order for word in phrases[index]]

    running = list(loose.values())
    yield Passage(list(page_blocks(running, [], place, headers)), in_order(running))
    for table, own in zip(tables, cells, strict=True):
        blocks = page_blocks([], [table], place, headers)
        yield Passage(list(blocks), [slot for cell in own for slot in in_order(cell)])


def _recognise(page: pdfium.PdfPage, drawing: Drawing, with_text: bool) -> Recognised:
    """All that is not text, as it is going to be shown."""
    if with_text or any(map(may_be_writing, drawing.paths)):
        area = whole(page)
    elif drawing.pictures:
        area = _on_page(around(shape.box for shape in drawing.pictures), whole(page))
    else:
        return Recognised()
    if min(area.width, area.height) < 1:
        return Recognised()
    leave_out([] if with_text else drawing.texts)
    scale = min(scans.PAGE_SCALE, 1.25 * SHARP_SHORT_SIDE / min(area.width, area.height))
    picture = render(page, area, scale, annotations=False)
    return recognise(picture, area.width / picture.width, (area.left, area.top))


def _on_page(box: Box, page: Box) -> Box:
    return Box(*map(max, box[:2], page[:2]), *map(min, box[2:], page[2:]))
