"""What a page draws: pictures, filled shapes, ruled lines, and the ink of its words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from extractors.pdf.boxes import NO_BOXES, Boxes
from extractors.pdf.bulk import (
    Address,
    Floats,
    Integers,
    address_of,
    outputs,
    page_object,
    results,
)
from extractors.pdf.view import Matrix
from extractors.pdf.words import Words
from extractors.text.layout import Box

MAX_RULE_WIDTH = 3.5  # points
MIN_RULE_LENGTH = 5
MAX_RULED_SEGMENTS = 1000  # a longer path is a map or a chart
PATHS_AT_ONCE = 200  # bounds the memory for their segments
MAX_FORM_DEPTH = 15
MIN_OPACITY = 64
NO_SHADE = -1  # of invisible paint; others go from 0 for black to 255 for white

_KINDS = raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH


class Picture(NamedTuple):
    box: Box
    order: int  # in which objects are painted
    address: Address

    @property
    def handle(self) -> Any:
        return page_object(self.address)


class Paints(NamedTuple):
    orders: Integers
    shades: Integers


_NO_PAINTS = Paints(np.arange(0), np.arange(0))


@dataclass(slots=True)
class Drawing:
    texts: dict[Address, int]  # the text objects, each with its order
    pictures: list[Picture] = field(default_factory=list)
    paths: list[Address] = field(default_factory=list)
    rules: Boxes = NO_BOXES
    fills: Boxes = NO_BOXES
    fill_paints: Paints = _NO_PAINTS


def page_drawing(page: pdfium.PdfPage, view: Matrix) -> Drawing:
    indexes = np.arange(raw.FPDFPage_CountObjects(page))
    return _drawing(results(raw.FPDFPage_GetObject, address_of(page.raw), indexes), view)


def annotation_drawing(annotation: object, view: Matrix) -> Drawing:
    indexes = np.arange(raw.FPDFAnnot_GetObjectCount(annotation))
    return _drawing(results(raw.FPDFAnnot_GetObject, address_of(annotation), indexes), view)


def word_inks(text_page: pdfium.PdfTextPage, words: Words, drawing: Drawing) -> Paints:
    found = results(raw.FPDFText_GetTextObject, address_of(text_page.raw), words.positions)
    texts = np.fromiter(sorted(set(found.tolist())), np.intp)
    modes = results(raw.FPDFTextObj_GetTextRenderMode, texts)
    shades = _shades(raw.FPDFPageObj_GetFillColor, texts)
    if (is_outline := modes == raw.FPDF_TEXTRENDERMODE_STROKE).any():
        shades[is_outline] = _shades(raw.FPDFPageObj_GetStrokeColor, texts[is_outline])
    shades[modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE] = NO_SHADE
    orders = np.array([drawing.texts.get(text, 0) for text in texts.tolist()], np.intp)
    numbers = texts.searchsorted(found)
    return Paints(orders[numbers], shades[numbers])


def _drawing(top: Integers, view: Matrix) -> Drawing:
    runs = zip(*_leaves(top, np.array(view, float), MAX_FORM_DEPTH), strict=True)
    objects, kinds, matrices = (np.concatenate(each, axis=-1) for each in runs)
    texts, pictures, paths = ((kinds == kind).nonzero()[0] for kind in _KINDS)
    drawing = Drawing(dict(zip(objects[texts].tolist(), texts.tolist(), strict=True)))
    if len(pictures):
        boxes = _bounds(objects[pictures], matrices[:, pictures])
        drawing.pictures += map(Picture, boxes, pictures.tolist(), objects[pictures].tolist())
    if len(paths):
        _add_paths(drawing, objects[paths], paths, matrices[:, paths])
    return drawing


def _add_paths(drawing: Drawing, paths: Integers, orders: Integers, matrices: Floats) -> None:
    boxes = _bounds(paths, matrices)
    drawing.paths, drawing.rules = paths.tolist(), _rules(boxes)
    [wide] = (np.minimum(boxes.width, boxes.height) > MAX_RULE_WIDTH).nonzero()
    filled, stroked = (wide[is_so != 0] for is_so in outputs(raw.FPDFPath_GetDrawMode, paths[wide]))
    if len(filled):
        shades = _shades(raw.FPDFPageObj_GetFillColor, paths[filled])
        seen = filled[shades != NO_SHADE]
        drawing.fills, drawing.fill_paints = (
            boxes[seen],
            Paints(orders[seen], shades[shades != NO_SHADE]),
        )
    batches = (stroked[at : at + PATHS_AT_ONCE] for at in range(0, len(stroked), PATHS_AT_ONCE))
    lines = (_rules(_straight_lines(paths[each], matrices[:, each])) for each in batches)
    drawing.rules = Boxes.joined([drawing.rules, *lines])


def _leaves(objects: Integers, matrix: Floats, depth: int) -> Iterator[tuple[NDArray[Any], ...]]:
    """Runs of objects with their kinds and matrices, in order. A form is followed by its own."""
    kinds = results(raw.FPDFPageObj_GetType, objects)
    matrices = matrix[:, None].repeat(len(objects), axis=1)
    forms, start = np.flatnonzero(kinds == raw.FPDF_PAGEOBJ_FORM), 0
    if depth and len(forms):
        counts = results(raw.FPDFFormObj_CountObjects, objects[forms])
        own = _within(objects[forms], matrices[:, forms]).T
        for end, count, inner_matrix in zip(forms.tolist(), counts, own, strict=True):
            yield objects[start:end], kinds[start:end], matrices[:, start:end]
            inner = results(raw.FPDFFormObj_GetObject, int(objects[end]), np.arange(count))
            yield from _leaves(inner, inner_matrix, depth - 1)
            start = end
    yield objects[start:], kinds[start:], matrices[:, start:]


def _rules(boxes: Boxes) -> Boxes:
    sides = boxes.width, boxes.height
    return boxes[(np.minimum(*sides) <= MAX_RULE_WIDTH) & (np.maximum(*sides) >= MIN_RULE_LENGTH)]


def _straight_lines(paths: Integers, matrices: Floats) -> Boxes:
    counts = results(raw.FPDFPath_CountSegments, paths)
    counts[counts > MAX_RULED_SEGMENTS] = 0
    owners = np.arange(len(paths)).repeat(counts)
    indexes = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
    segments = results(raw.FPDFPath_GetPathSegment, paths[owners], indexes)
    is_line = results(raw.FPDFPathSegment_GetType, segments) == raw.FPDF_SEGMENT_LINETO
    ends = np.flatnonzero(is_line & (indexes > 0))
    x, y = outputs(raw.FPDFPathSegment_GetPoint, segments)
    own = _within(paths, matrices)[:, owners[ends]]
    return Boxes.in_view(own, [x[ends - 1], y[ends - 1], x[ends], y[ends]])


def _shades(getter: Any, objects: Integers) -> Integers:
    """An object that has no colour is black."""
    red, green, blue, opacity = outputs(getter, objects, default=256)
    shades = np.where(opacity > 255, 0, (3 * red + 6 * green + blue) // 10).astype(np.intp)
    return np.where(opacity >= MIN_OPACITY, shades, NO_SHADE)


def _bounds(objects: Integers, matrices: Floats) -> Boxes:
    return Boxes.in_view(matrices, outputs(raw.FPDFPageObj_GetBounds, objects))


def _within(objects: Integers, matrices: Floats) -> Floats:
    """The matrices for what lies within these forms or paths: their own, and then those given."""
    [own] = outputs(raw.FPDFPageObj_GetMatrix, objects)
    a, b, c, d, e, f = (own[term] for term in "abcdef")
    x, y, shift = matrices.reshape(3, 2, -1)
    return np.concatenate([a * x + b * y, c * x + d * y, e * x + f * y + shift])
