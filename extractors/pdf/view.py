"""A page as it is shown: turned so that its text is upright, with the origin at the top left."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from statistics import mode
from typing import TYPE_CHECKING

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.pdf.bulk import Address, results
from extractors.text.layout import Box

if TYPE_CHECKING:
    from PIL.Image import Image

ANGLE_SAMPLES = 9
MAX_RENDERED_PIXELS = 16_000_000

Matrix = tuple[float, float, float, float, float, float]


def turn_upright(page: pdfium.PdfPage, text_page: pdfium.PdfTextPage) -> None:
    """Only the copy in memory is turned."""
    count = text_page.count_chars()
    if count:
        samples = range(0, count, count // ANGLE_SAMPLES + 1)
        angles = (raw.FPDFText_GetCharAngle(text_page.raw, index) for index in samples)
        raw.FPDFPage_SetRotation(page, mode(-round(angle / (math.pi / 2)) % 4 for angle in angles))


def view_matrix(page: pdfium.PdfPage) -> Matrix:
    shown = raw.FS_RECTF()
    raw.FPDF_GetPageBoundingBox(page, shown)
    left, top, right, bottom = shown.left, shown.top, shown.right, shown.bottom
    by_rotation: list[Matrix] = [
        (1, 0, 0, -1, -left, top),
        (0, 1, 1, 0, -bottom, -left),
        (-1, 0, 0, 1, right, -bottom),
        (0, -1, -1, 0, top, right),
    ]
    return by_rotation[int(raw.FPDFPage_GetRotation(page))]


def in_view(matrix: Matrix, x0: float, y0: float, x1: float, y1: float) -> Box:
    """The box between two opposite corners."""
    a, b, c, d, e, f = matrix
    x0, y0, x1, y1 = a * x0 + c * y0, b * x0 + d * y0, a * x1 + c * y1, b * x1 + d * y1
    if x0 > x1:
        x0, x1 = x1, x0
    if y0 > y1:
        y0, y1 = y1, y0
    return Box(x0 + e, y0 + f, x1 + e, y1 + f)


def whole(page: pdfium.PdfPage) -> Box:
    return Box(0, 0, *page.get_size())


def leave_out(objects: Iterable[Address]) -> None:
    """Of what is rendered from now on."""
    results(raw.FPDFPageObj_SetIsActive, np.fromiter(objects, np.intp), False)


@contextmanager
def left_out(objects: Sequence[Address]) -> Iterator[None]:
    """Leaves them out of what is rendered within the block."""
    leave_out(objects)
    try:
        yield
    finally:
        results(raw.FPDFPageObj_SetIsActive, np.array(objects, np.intp), True)


def render(page: pdfium.PdfPage, box: Box, scale: float, *, annotations: bool) -> "Image":
    """A part of the page in grey, at `scale` pixels a point or as many as are allowed."""
    scale = min(scale, math.sqrt(MAX_RENDERED_PIXELS / ((box.width + 1) * (box.height + 1))))
    width, height = math.ceil(box.width * scale) or 1, math.ceil(box.height * scale) or 1
    bitmap = pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_Gray)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
    matrix = raw.FS_MATRIX(scale, 0, 0, scale, -box.left * scale, -box.top * scale)
    flags = raw.FPDF_ANNOT if annotations else 0
    raw.FPDF_RenderPageBitmapWithMatrix(
        bitmap, page, matrix, raw.FS_RECTF(0, 0, width, height), flags
    )
    picture: Image = bitmap.to_pil()
    return picture
