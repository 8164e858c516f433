"""A PDF page as a picture with the edits made.

The page is rendered without its text, and text is let in only where a word stands that was read
and left as it is. Nothing is painted over, and text that was not read cannot show.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby

import pypdfium2 as pdfium
from PIL import Image, ImageDraw

from extractors.blocks import Place
from extractors.pdf import scans
from extractors.pdf.drawing import page_drawing
from extractors.pdf.view import MAX_RENDERED_PIXELS, in_view, leave_out, view_matrix
from extractors.pdf.words import LINE_END_HYPHEN, Word, phrases_of
from extractors.rewriting.pages.lettering import Lettering, Outline, write_in
from extractors.rewriting.pages.pdf_survey import Survey, may_be_writing
from extractors.text.layout import Box, around

SCALE = 2.5  # pixels a point, or 180 an inch
OVERHANG = 0.1  # of letters beyond their word's box, in line heights


def paint_page(
    page: pdfium.PdfPage, survey: Survey, place: Place, ocr: bool
) -> tuple[Image.Image, list[Lettering]]:
    """The picture, and the text that it shows with outlines in points."""
    width, height = page.get_size()
    scale = min(SCALE, math.sqrt(MAX_RENDERED_PIXELS / ((width + 1) * (height + 1))))
    drawing = page_drawing(page, view_matrix(page))
    list(scans.without_oversized(drawing, place))
    if not ocr:
        leave_out(shape.address for shape in drawing.pictures)
        leave_out(filter(may_be_writing, drawing.paths))
    stencil_boxes = _stencil_boxes(page, survey)
    picture = with_text = _render(page, scale)
    if not (ocr and survey.is_text_unread):
        leave_out(drawing.texts)
        picture = _render(page, scale)
    survey.recognised.repaint(picture, scale)
    if not survey.is_layer_shown:
        picture.paste(with_text, mask=_stencil(picture.size, scale, survey, *stencil_boxes))
    letterings = list(_letterings(survey))
    written = (each for each, is_new in letterings if is_new or survey.is_layer_shown)
    write_in(picture, (Lettering(text, outline.scaled(scale)) for text, outline in written))
    return picture, [each for each, _ in letterings] + list(survey.recognised.letterings())


def _render(page: pdfium.PdfPage, scale: float) -> Image.Image:
    bitmap = page.render(scale, draw_annots=False, may_draw_forms=False)
    picture: Image.Image = bitmap.to_pil().convert("RGB")
    return picture


def _stencil_boxes(page: pdfium.PdfPage, survey: Survey) -> tuple[list[Box], list[Box]]:
    """Those of the words that stay, and those of each letter that goes."""
    kept = [word.box for word in survey.words if survey.new_text(word) == word.text]
    edited = (word for word in survey.words if survey.new_text(word) != word.text)
    indexes = [word.position + offset for word in edited for offset in range(len(word.text))]
    view = view_matrix(page)
    with closing(page.get_textpage()) as text_page:
        return kept, [in_view(view, *text_page.get_charbox(index)) for index in indexes]


def _stencil(
    size: tuple[int, int], scale: float, survey: Survey, kept: Sequence[Box], gone: Sequence[Box]
) -> Image.Image:
    stencil = Image.new("1", size)
    draw = ImageDraw.Draw(stencil)
    for box in kept:
        draw.rectangle(_pixels(box, scale, OVERHANG * min(box.width, box.height) * scale), 1)
    for box in gone:
        draw.rectangle(_pixels(box, scale, 1), 0)
    for line, slot in survey.recognised.lines:  # lest a picture's old text come back with a word
        if slot.text != line.text:
            draw.polygon(line.outline.scaled(scale), 0)
    for outline in survey.recognised.illegible:
        draw.polygon(outline.scaled(scale), 0)
    return stencil


def _pixels(box: Box, scale: float, margin: float) -> tuple[float, ...]:
    left, top, right, bottom = (side * scale for side in box)
    return left - margin, top - margin, right + margin, bottom + margin


def _letterings(survey: Survey) -> Iterator[tuple[Lettering, bool]]:
    """Runs of words, and whether each is new. A stand-in has the room of all that it replaces."""
    words = list(survey.words)
    for phrase in phrases_of(survey.words):
        runs = groupby(words[phrase.words], lambda word: survey.new_text(word) != word.text)
        for is_new, group in runs:
            run = list(group)
            text = "".join(_spaced(word, survey.new_text(word)) for word in run).strip()
            yield Lettering(text.replace(LINE_END_HYPHEN, "-"), _outline(run)), is_new


def _spaced(word: Word, text: str) -> str:
    """What is left of a word whose start was replaced, as a comma, follows with no space."""
    is_rest = text != word.text and word.text.endswith(text)
    return text if is_rest else word.before + text


def _outline(run: Sequence[Word]) -> Outline:
    outline = Outline.of(around(word.box for word in run))
    stands_on_end = len(run[0].text) > 2 and outline.height > 2 * outline.width
    return Outline(outline[3], *outline[:3]) if stands_on_end else outline
