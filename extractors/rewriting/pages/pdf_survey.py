"""What a PDF page shows: its words, and the pictures and shapes that may be words too."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from ctypes import c_float
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.blocks import Gap, Place, Status
from extractors.pdf import scans
from extractors.pdf.bulk import Address, page_object
from extractors.pdf.drawing import NO_SHADE, Drawing, page_drawing, word_inks
from extractors.pdf.grids import ruled_tables
from extractors.pdf.hiding import hidden_words
from extractors.pdf.page_text import Headers, ordered, page_blocks, ruled_blocks
from extractors.pdf.view import leave_out, render, turn_upright, view_matrix, whole
from extractors.pdf.words import Phrase, Word, Words, page_characters, page_words, phrases_of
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
    words: Words
    slots: dict[int, Slot]  # by each word's position
    gaps: list[Gap]
    is_text_unread: bool  # its fonts do not say which letters they draw
    is_layer_shown: bool  # its words are the invisible layer of a scan that is left out
    recognised: Recognised = field(default_factory=Recognised)
    passages: list[Passage] = field(default_factory=list)

    def new_text(self, word: Word) -> str:
        return self.slots[word.position].text


def survey_page(page: pdfium.PdfPage, place: Place, headers: Headers, ocr: bool) -> Survey:
    with closing(page.get_textpage()) as text_page:
        turn_upright(page, text_page)
        view = view_matrix(page)
        characters = _SURROGATE.sub("\ufffd", page_characters(text_page))
        words = page_words(text_page, characters, view)
        drawing = page_drawing(page, view)
        gaps = list(scans.without_oversized(drawing, place))
        inks = word_inks(text_page, words, drawing)
    is_shown = ~hidden_words(page, words, inks, drawing, [])
    if not is_shown.all():
        gaps.append(left_out("hidden text", replace(place, hidden=True)))
    is_text_unread = scans.is_unmapped(characters)
    is_inked = is_shown & (inks.shades != NO_SHADE)
    is_layer_shown = not ocr and bool(is_shown.sum() > 2 * is_inked.sum())
    words = words[is_shown if is_layer_shown else is_inked]
    readable = words[np.fromiter(map(_is_readable, words.texts), bool) & (not is_text_unread)]
    if len(readable) < len(words) and not (ocr and is_text_unread):
        gaps.append(left_out("text in a font that cannot be read", place))
    slots = {word.position: Slot(word.text) for word in readable}
    survey = Survey(readable, slots, gaps, is_text_unread, is_layer_shown)
    survey.passages += _passages(survey, drawing, place, headers)
    if ocr:
        survey.recognised = _recognise(page, drawing, survey.is_text_unread)
        survey.passages.append(survey.recognised.passage(place))
        survey.gaps += survey.recognised.gaps(place)
    elif drawing.pictures or any(map(may_be_writing, drawing.paths)):
        survey.gaps.append(left_out("a picture", place, Status.NEEDS_OCR))
    return survey


def may_be_writing(address: Address) -> bool:
    """Letters drawn as shapes, or a signature: many curves, or many corners in a letter's room."""
    path = page_object(address)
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


def _is_readable(word: str) -> bool:
    """A single sign is a bullet or a tick."""
    return len(word) == 1 or not scans.is_unmapped(word)


def _passages(
    survey: Survey, drawing: Drawing, place: Place, headers: Headers
) -> Iterator[Passage]:
    def slots(words: Words, cells: Iterable[list[Phrase]]) -> list[Slot]:
        runs = (words.positions[phrase.words] for cell in cells for phrase, _ in ordered(cell))
        return [survey.slots[position] for run in runs for position in run.tolist()]

    tables, running = ruled_tables(drawing.rules, survey.words)
    blocks = page_blocks(running, [], place, headers)
    yield Passage(list(blocks), slots(running, [phrases_of(running)]))
    for table in tables:
        blocks = ruled_blocks(table, place, 1, headers)
        yield Passage(list(blocks), slots(table.words, chain(*table.rows)))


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
