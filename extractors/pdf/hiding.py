"""Which words of a page cannot be seen.

Colours and the order of painting only raise a suspicion, since shapes may be hollow, clipped or
see-through. A word is hidden if the rendered page is of one shade where it stands.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pypdfium2 as pdfium

from extractors.pdf.boxes import Boxes
from extractors.pdf.bulk import Mask
from extractors.pdf.drawing import NO_SHADE, Drawing, Paints
from extractors.pdf.view import render
from extractors.pdf.words import Words
from extractors.text.layout import Box, around

if TYPE_CHECKING:
    from PIL.Image import Image

PAPER = 255
MIN_CONTRAST = 16
RENDER_SCALE = 1.5
MAX_SHAPES = 300  # with more, rendering is cheaper than asking what lies where


def hidden_words(
    page: pdfium.PdfPage, words: Words, inks: Paints, drawing: Drawing, covers: Sequence[Box]
) -> Mask:
    """`covers` are the annotations that may lie over words."""
    (width, height), boxes = page.get_size(), words.boxes
    hidden: Mask = (
        (boxes.right < 0) | (boxes.bottom < 0) | (boxes.left > width) | (boxes.top > height)
    )
    is_suspect = _suspects(boxes, inks, drawing, covers) & ~hidden
    if suspects := list(boxes[is_suspect]):
        area = around(suspects)
        picture = render(page, area, RENDER_SCALE, annotations=True)
        hidden[is_suspect] = [_is_plain(picture, area, box) for box in suspects]
    for number in np.flatnonzero(hidden[1:]) + 1:
        if not any(map(str.isalnum, words.texts[number])):  # a dot has too little ink to tell
            hidden[number] = hidden[number - 1]
    return hidden


def _suspects(words: Boxes, inks: Paints, drawing: Drawing, covers: Sequence[Box]) -> Mask:
    if len(drawing.fills) + len(drawing.pictures) + len(covers) > MAX_SHAPES:
        return np.ones(len(words), bool)
    shapes = [*zip(*drawing.fill_paints, drawing.fills, strict=True)]
    shapes += ((order, NO_SHADE, box) for box, order, _ in drawing.pictures)
    orders, shades = np.full(len(words), -1), np.full(len(words), PAPER)  # of the topmost shape
    for order, shade, box in sorted(shapes):
        is_within = words.are_in(box)
        orders[is_within], shades[is_within] = order, shade
    is_under, is_invisible = orders > inks.orders, inks.shades == NO_SHADE
    may_hide: Mask = np.where(
        shades == NO_SHADE,  # a picture; invisible text there is its OCR layer
        is_under & ~is_invisible,
        is_under | is_invisible | (abs(inks.shades - shades) < MIN_CONTRAST),
    )
    for cover in covers:
        may_hide |= words.are_in(cover)
    return may_hide


def _is_plain(picture: "Image", area: Box, word: Box) -> bool:
    """Judged by the word's middle, since a box drawn by hand leaves its edges showing."""
    scale = picture.width / max(area.width, 1)
    x, y = (word.x - area.left) * scale, (word.y - area.top) * scale
    across, down = max(word.width * scale * 0.35, 1), max(word.height * scale * 0.2, 1)
    darkest, lightest = picture.crop((x - across, y - down, x + across, y + down)).getextrema()
    return bool(lightest - darkest < MIN_CONTRAST)  # type: ignore[operator]
