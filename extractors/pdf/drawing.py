"""What a page draws besides letters: pictures, filled shapes and ruled lines."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.pdf.view import Matrix, in_view, then
from extractors.text.layout import Box

MAX_RULE_WIDTH = 3.5  # points
MIN_RULE_LENGTH = 5
MAX_RULED_SEGMENTS = 1000  # a longer path is a map or a chart
MAX_FORM_DEPTH = 15
MIN_OPACITY = 64

Handle = Any  # of a page object


class Shape(NamedTuple):
    box: Box
    order: int  # in which objects are painted
    shade: int | None  # from 0 for black to 255 for white; a picture has none
    handle: Handle


class Ink(NamedTuple):
    order: int
    shade: int | None  # invisible text has none


@dataclass(slots=True)
class Drawing:
    pictures: list[Shape] = field(default_factory=list)
    fills: list[Shape] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    inks: dict[int, Ink] = field(default_factory=dict)  # by a text object's address
    texts: list[Handle] = field(default_factory=list)
    paths: list[Handle] = field(default_factory=list)


def page_drawing(page: pdfium.PdfPage, view: Matrix) -> Drawing:
    count = raw.FPDFPage_CountObjects(page)
    return _drawing((raw.FPDFPage_GetObject(page.raw, index) for index in range(count)), view)


def annotation_drawing(annotation: object, view: Matrix) -> Drawing:
    count = raw.FPDFAnnot_GetObjectCount(annotation)
    return _drawing((raw.FPDFAnnot_GetObject(annotation, index) for index in range(count)), view)


def _drawing(top: Iterator[Handle], view: Matrix) -> Drawing:
    drawing = Drawing()
    for order, (handle, kind, matrix) in enumerate(_leaves(top, view, MAX_FORM_DEPTH)):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            drawing.texts.append(handle)
            drawing.inks[address(handle)] = Ink(order, _text_shade(handle))
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawing.pictures.append(Shape(_bounds(handle, matrix), order, None, handle))
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            drawing.paths.append(handle)
            _add_path(drawing, handle, matrix, order)
    return drawing


def address(handle: Handle) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def _leaves(
    handles: Iterator[Handle], matrix: Matrix, depth: int
) -> Iterator[tuple[Handle, int, Matrix]]:
    for handle in handles:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield handle, kind, matrix
        elif depth:
            count = raw.FPDFFormObj_CountObjects(handle)
            inner = (raw.FPDFFormObj_GetObject(handle, index) for index in range(count))
            yield from _leaves(inner, then(_own_matrix(handle), matrix), depth - 1)


def _add_path(drawing: Drawing, path: Handle, matrix: Matrix, order: int) -> None:
    box = _bounds(path, matrix)
    if _is_rule(box):
        drawing.rules.append(box)
    if min(box.width, box.height) <= MAX_RULE_WIDTH:
        return
    is_filled, is_stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, is_filled, is_stroked)
    shade = _shade(raw.FPDFPageObj_GetFillColor, path) if is_filled.value else None
    if shade is not None:
        drawing.fills.append(Shape(box, order, shade, path))
    if is_stroked.value:
        drawing.rules += filter(_is_rule, _straight_lines(path, then(_own_matrix(path), matrix)))


def _is_rule(box: Box) -> bool:
    thickness, length = sorted((box.width, box.height))
    return thickness <= MAX_RULE_WIDTH and length >= MIN_RULE_LENGTH


def _straight_lines(path: Handle, matrix: Matrix) -> Iterator[Box]:
    count = raw.FPDFPath_CountSegments(path)
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(count if count <= MAX_RULED_SEGMENTS else 0):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        start = x.value, y.value
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
            yield in_view(matrix, *start, x.value, y.value)


def _text_shade(text: Handle) -> int | None:
    mode = raw.FPDFTextObj_GetTextRenderMode(text)
    if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
        return None
    is_outline = mode == raw.FPDF_TEXTRENDERMODE_STROKE
    return _shade(
        raw.FPDFPageObj_GetStrokeColor if is_outline else raw.FPDFPageObj_GetFillColor, text
    )


def _shade(getter: Any, handle: Handle) -> int | None:
    red, green, blue, opacity = (
        ctypes.c_uint(),
        ctypes.c_uint(),
        ctypes.c_uint(),
        ctypes.c_uint(255),
    )
    getter(handle, red, green, blue, opacity)
    shade = (3 * red.value + 6 * green.value + blue.value) // 10
    return shade if opacity.value >= MIN_OPACITY else None


def _bounds(handle: Handle, matrix: Matrix) -> Box:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
    return in_view(matrix, left.value, bottom.value, right.value, top.value)


def _own_matrix(handle: Handle) -> Matrix:
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, own)
    return own.a, own.b, own.c, own.d, own.e, own.f
