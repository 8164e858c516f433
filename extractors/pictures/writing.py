"""Whether a picture's pixels may show a line of writing as long as an ID. It needs no OCR.

A row of pixels through such a line crosses at least one stroke for each character, and the rows
next to it cross the same strokes. Icons, rules and short names in logos have too few strokes,
and in noise or a photograph's grain no two rows are alike.
"""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL.Image import Image

MIN_CHARACTERS = 8  # as in the shortest IDs
FEW_STROKES, MIN_STROKES, MANY_STROKES = 5, 9, 14
MAX_FINE_PITCH = 7  # pixels from stroke to stroke
MIN_HEIGHT = 5  # pixels; smaller digits are illegible
MIN_LENGTH = 49  # pixels; nine legible digits and their margin need more than an icon has
MIN_ROWS = 3  # those between the top and bottom bars of such digits
MIN_EDGE = 10  # shades between a stroke and its ground
EDGE_SHARE = 0.15  # of the picture's own range of shades
MIN_LIKENESS, MIN_FINE_LIKENESS = 0.3, 0.15  # the correlation of the edges in neighbouring rows
MAX_PIXELS = 4_000_000

Shades = NDArray[np.int16]
Edges = NDArray[np.int8]  # 1 where the next pixel is lighter, -1 where it is darker


def is_too_small_for_writing(width: float, height: float) -> bool:
    """
    >>> is_too_small_for_writing(32, 32), is_too_small_for_writing(900, 4)
    (True, True)
    >>> is_too_small_for_writing(90, 8)
    False
    """
    return min(width, height) < MIN_HEIGHT or max(width, height) < MIN_LENGTH


def may_show_writing(grey: "Image") -> bool:
    """Upright or on end. Large, blurred letters have sharp edges only in a reduced copy."""
    is_reduced = False
    while not is_too_small_for_writing(*grey.size):
        if grey.width * grey.height <= MAX_PIXELS:
            shades = np.asarray(grey, np.int16)
            for edges, strokes in chain(_busy_bands(shades), _busy_bands(shades.T)):
                if _is_line(edges, strokes) or (not is_reduced and _is_fine_print(edges, strokes)):
                    return True
        grey, is_reduced = grey.reduce(2), True
    return False


def _busy_bands(shades: Shades) -> Iterator[tuple[Edges, int]]:
    """Runs of rows that cross strokes, some of them many, with the most that any row crosses."""
    steps = np.diff(shades, axis=1)
    least = max(MIN_EDGE, EDGE_SHARE * int(np.ptp(shades)))
    edges = (steps > least).astype(np.int8) - (steps < -least)
    rows, columns = np.nonzero(edges)
    signs = edges[rows, columns]
    turns = rows[1:][signs[1:] != signs[:-1]]  # from darker to lighter, or back
    strokes = (np.bincount(turns, minlength=len(shades)) + 1) // 2
    borders = np.flatnonzero(np.diff(strokes >= FEW_STROKES, prepend=False, append=False))
    for top, bottom in borders.reshape(-1, 2):
        if np.count_nonzero(strokes[top:bottom] >= MIN_STROKES) >= MIN_ROWS:
            yield edges[top:bottom], int(strokes[top:bottom].max())


def _is_line(edges: Edges, strokes: int) -> bool:
    """The characters of a slanted line cannot be counted, so many strokes will do instead."""
    is_long = strokes >= MANY_STROKES or _characters(edges) >= MIN_CHARACTERS
    return is_long and _likeness(edges) >= MIN_LIKENESS


def _is_fine_print(edges: Edges, strokes: int) -> bool:
    """Its characters run together, and its strokes shift from row to row."""
    used = np.flatnonzero(edges.any(axis=0))
    is_dense = bool(used[-1] - used[0] <= MAX_FINE_PITCH * strokes)
    return is_dense and _likeness(edges) >= MIN_FINE_LIKENESS


def _likeness(edges: Edges) -> float:
    return float((edges[1:] * edges[:-1]).sum() / np.count_nonzero(edges[1:]))


def _characters(edges: Edges) -> int:
    """The marks, dark or light, that have an empty column between them."""
    last_edge = np.maximum.accumulate(np.abs(edges) * np.arange(edges.shape[1]), axis=1)
    tones = np.take_along_axis(edges, last_edge, axis=1)
    inked = ((tones == tone).any(axis=0) for tone in (-1, 1))
    return max(int(np.count_nonzero(columns[1:] & ~columns[:-1])) for columns in inked)
