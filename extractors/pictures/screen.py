"""Tells quickly where a picture may show text, so that OCR can pass over photographs without any.

A network of our own does this in a fifteenth of the time that OCR's detector takes. It looks for
a few characters on end, at any angle, and errs on the side of text.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image

from extractors.pictures.networks import Floats, Pixels
from extractors.pictures.sessions import open_session
from extractors.text.layout import Box

STRIDE = 16  # pixels between the places that the network judges
REACH = 32  # pixels that it sees around each
MIN_SCORE = 0.12
MIN_SIDE = 24  # pixels, of a copy that is reduced further
GRAIN = 2  # shades of detail that are not made stronger


class Candidate(NamedTuple):
    score: float
    box: Box  # in the picture
    reduction: int  # at which the text would have a size that the network knows


def candidates(grey: Image.Image) -> Iterator[Candidate]:
    """Small parts of the picture, the likeliest first. Large text is sought in reduced copies."""
    width, height = grey.size
    scores = {1: _text_scores(grey)}
    while min(grey.size) >= MIN_SIDE:
        grey = grey.reduce(2)
        scores[2 * max(scores)] = _text_scores(grey)
    while True:
        reduction, own = max(scores.items(), key=lambda each: each[1].max())
        if (score := float(own.max())) < MIN_SCORE:
            return
        row, column = divmod(int(own.argmax()), own.shape[1])
        own[max(row - 2, 0) : row + 3, max(column - 2, 0) : column + 3] = 0  # all in this part
        x, y, reach = (reduction * each for each in (column * STRIDE, row * STRIDE, 2 * REACH))
        box = Box(
            max(x - reach, 0), max(y - reach, 0), min(x + reach, width), min(y + reach, height)
        )
        yield Candidate(score, box, reduction)


def _text_scores(grey: Image.Image) -> Floats:
    """The probability of text 4 to 26 pixels high, at every `STRIDE`-th pixel."""
    detail = np.pad(relative_detail(np.asarray(grey)), (REACH, REACH + STRIDE // 2))
    scores: Floats = _session().run(None, {"x": detail[None, None]})[0][0, 0]
    return scores


def relative_detail(grey: Pixels) -> Floats:
    """Each pixel's difference from those around it, scaled so that faint text is strong too."""
    detail = cv2.subtract(grey, cv2.blur(grey, (9, 9)), dtype=cv2.CV_32F)
    return np.asarray(detail / (cv2.blur(abs(detail), (15, 15)) + GRAIN), np.float32)


@cache
def _session() -> Any:
    return open_session((files(__package__) / "screen.onnx").read_bytes())
