"""Which words of a page cannot be seen.

Colours and the order of painting only raise a suspicion, since shapes may be hollow, clipped or
see-through. A word is hidden if the rendered page is of one shade where it stands.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.pdf.drawing import Drawing, Ink, Shape, address
from extractors.pdf.view import render
from extractors.pdf.words import Word
from extractors.text.layout import Box, around

if TYPE_CHECKING:
    from PIL.Image import Image

PAPER = 255
MIN_CONTRAST = 16
RENDER_SCALE = 1.5
MAX_SHAPES = 300  # with more, rendering is cheaper than asking what lies where

_UNKNOWN_INK = Ink(0, 0)


def word_inks(text_page: pdfium.PdfTextPage, words: Sequence[Word], drawing: Drawing) -> list[Ink]:
    objects = (raw.FPDFText_GetTextObject(text_page.raw, word.index) for word in words)
    return [drawing.inks.get(address(handle), _UNKNOWN_INK) for handle in objects]


def mark_hidden(
    page: pdfium.PdfPage,
    words: Sequence[Word],
    inks: Sequence[Ink],
    drawing: Drawing,
    covers: Sequence[Box],
) -> None:
    """`covers` are the annotations that may lie over words."""
    width, height = page.get_size()
    for word in words:
        left, top, right, bottom = word.box
        word.hidden = right < 0 or bottom < 0 or left > width or top > height
    suspects = [word for word in _suspects(words, inks, drawing, covers) if not word.hidden]
    if suspects:
        area = around(word.box for word in suspects)
        picture = render(page, area, RENDER_SCALE, annotations=True)
        for word in suspects:
            word.hidden = _is_plain(picture, area, word.box)
    for previous, word in pairwise(words):
        if word.hidden and not any(map(str.isalnum, word.text)):  # a dot has too little ink to tell
            word.hidden = previous.hidden


def _suspects(
    words: Sequence[Word], inks: Sequence[Ink], drawing: Drawing, covers: Sequence[Box]
) -> Iterator[Word]:
    shapes = sorted([*drawing.fills, *drawing.pictures], key=lambda shape: shape.order)
    if len(shapes) + len(covers) > MAX_SHAPES:
        yield from words
        return
    middles = [(word.box.x, word.box.y) for word in words] if shapes or covers else []
    tops = {index: shape for shape in shapes for index in _within(shape.box, middles)}
    covered = {index for cover in covers for index in _within(cover, middles)}
    for index, (word, ink) in enumerate(zip(words, inks, strict=True)):
        if index in covered or _may_hide(tops.get(index), ink):
            yield word


def _within(box: Box, points: Sequence[tuple[float, float]]) -> list[int]:
    left, top, right, bottom = box
    return [
        index for index, (x, y) in enumerate(points) if top <= y <= bottom and left <= x <= right
    ]


def _may_hide(top: Shape | None, ink: Ink) -> bool:
    if top and top.shade is None:  # a picture; invisible text there is its OCR layer
        return ink.shade is not None and top.order > ink.order
    if ink.shade is None or (top and top.order > ink.order):
        return True
    background = PAPER if top is None or top.shade is None else top.shade
    return abs(ink.shade - background) < MIN_CONTRAST


def _is_plain(picture: "Image", area: Box, word: Box) -> bool:
    """Judged by the word's middle, since a box drawn by hand leaves its edges showing."""
    scale = picture.width / max(area.width, 1)
    x, y = (word.x - area.left) * scale, (word.y - area.top) * scale
    across, down = max(word.width * scale * 0.35, 1), max(word.height * scale * 0.2, 1)
    darkest, lightest = picture.crop((x - across, y - down, x + across, y + down)).getextrema()
    return bool(lightest - darkest < MIN_CONTRAST)  # type: ignore[operator]
