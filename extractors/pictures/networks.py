"""PaddleOCR's two networks: one finds lines of text, and one reads them."""

from collections.abc import Iterator
from functools import cache
from math import prod
from typing import Any

import cv2
import numpy as np
from cv2.typing import RotatedRect
from numpy.typing import NDArray

from extractors.pictures.sessions import paddle_session

GRID = 32  # the detector takes multiples of this
MIN_PIXEL_PROBABILITY, MIN_LINE_PROBABILITY = 0.3, 0.5
MIN_CORE_HEIGHT = 3  # pixels; the detector marks only the core of a line
LINE_MARGIN = 1.6  # around a core, in units of its area over its perimeter
LINE_HEIGHT, MIN_LINE_WIDTH = 48, 96  # the recogniser's

Pixels = NDArray[np.uint8]
Floats = NDArray[np.float32]
Corners = Floats  # four of them, clockwise from the top left


def line_outlines(grey: Pixels) -> Iterator[Corners]:
    """The outline of all that looks like a line of text."""
    height, width = grey.shape
    padding = [(0, -height % GRID), (0, -width % GRID)]
    padded = np.pad(grey, padding, constant_values=np.median(grey))
    [chances] = _run(paddle_session("det", with_integers=False), padded)  # they gain nothing here
    cores = cv2.dilate((chances > MIN_PIXEL_PROBABILITY).astype(np.uint8), np.ones((2, 2)))
    for contour in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        middle, sides, angle = core = cv2.minAreaRect(contour)
        if min(sides) >= MIN_CORE_HEIGHT and _mean_within(chances, core) >= MIN_LINE_PROBABILITY:
            margins = LINE_MARGIN * prod(sides) / sum(sides)
            corners = cv2.boxPoints((middle, [side + margins for side in sides], angle))
            yield _clockwise(np.rint(corners).clip(0, [width, height]).astype(np.float32))


def _mean_within(values: Floats, rectangle: RotatedRect) -> float:
    points = cv2.boxPoints(rectangle).astype(np.int32).clip(0)
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    part = values[top : bottom + 1, left : right + 1]
    mask = cv2.fillPoly(np.zeros(part.shape, np.uint8), [points - (left, top)], 1)
    return cv2.mean(part, mask)[0]


def _clockwise(corners: Corners) -> Corners:
    left, right = corners[corners[:, 0].argsort()].reshape(2, 2, 2)
    return np.concatenate([left[left[:, 1].argsort()], right[right[:, 1].argsort()]])[[0, 2, 3, 1]]


def recognise(line: Pixels, *, with_integers: bool = True) -> tuple[str, float]:
    """The text of an upright line, and the mean probability of its characters.

    Integers take three fifths of the time of floats, and differ only on doubtful characters.
    """
    width = -(-LINE_HEIGHT * line.shape[1] // line.shape[0])
    padding = [(0, 0), (0, max(MIN_LINE_WIDTH - width, 0))]
    scaled = np.pad(cv2.resize(line, (width, LINE_HEIGHT)), padding, constant_values=128)
    steps = _run(paddle_session("rec", with_integers=with_integers), scaled.astype(np.uint8))
    best = steps.argmax(axis=1)
    # A character may be given for several steps on end, and number 0 stands between two alike.
    starts = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    text = "".join(map(_alphabet().__getitem__, best[starts]))
    return text.strip(), float(steps[starts, best[starts]].mean()) if text else 0


@cache
def _alphabet() -> list[str]:
    metadata = paddle_session("rec", with_integers=True).get_modelmeta().custom_metadata_map
    return ["", *metadata["character"].splitlines(), " "]


def _run(session: Any, grey: Pixels) -> Floats:
    colours = np.stack([grey.astype(np.float32) / 127.5 - 1] * 3)
    output: Floats = session.run(None, {"x": colours[None]})[0][0]
    return output
