"""The lines of text in a grey picture, by RapidOCR's models.

Lines are found in a reduced copy, a strip at a time, since that step takes the memory. They are
then read at full resolution, which accents need.
"""

import os
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from extractors.text.layout import Box, Fragment, reading_order, rejoined

SEARCH_SHORT_SIDE = 1088  # 130 dots an inch on A4
SEARCH_MAX_WIDTH = 2560
SEARCH_MAX_ENLARGEMENT = 1.5
STRIP_PIXELS = 600_000
STRIP_OVERLAP = 48  # half the height of the tallest line that is never cut
GRID = 32  # the detector takes multiples of this
SAMPLE_LINES = 5  # tell which way is up
SAMPLE_HEIGHTS = 8
MIN_CONFIDENCE = 0.6
SURE_CONFIDENCE = 0.85

_LINE_END_HYPHEN = re.compile(r"(?<=[^\W\d])-\n([^\W\d])")
_CZECH_LETTER = re.compile("[ěščřžůĚŠČŘŽŮ]")
_SPLIT_CARON = re.compile(r"(?<=\w)[dt]['’](?!s\b)")  # the model takes it for an apostrophe

Pixels = NDArray[np.uint8]
Corners = NDArray[np.float32]  # four of them, clockwise from the top left


def read_text(picture: Image.Image) -> str:
    _, lines = read_lines(picture)
    fragments = (fragment for fragment, _ in lines if fragment.text)
    return _LINE_END_HYPHEN.sub(rejoined, "\n".join(reading_order(fragments)))


def read_lines(picture: Image.Image) -> tuple[int, list[tuple[Fragment, Corners]]]:
    """The left turns that put the picture upright, and its lines then. Illegible ones are empty."""
    outlines = list(_find_lines(picture))
    if turns := _quarter_turns(picture, outlines):
        picture = picture.rotate(90 * turns, expand=True)
        outlines = list(_find_lines(picture))
    slope = _slope(outlines)
    readings = (_read_either_way(_cut_out(picture, corners)) for corners in outlines)
    texts = [text if confidence >= MIN_CONFIDENCE else "" for text, confidence in readings]
    if any(map(_CZECH_LETTER.search, texts)):
        texts = list(map(_with_carons, texts))
    lines = zip(texts, outlines, strict=True)
    return turns, [(Fragment(text, _levelled(corners, slope)), corners) for text, corners in lines]


def _with_carons(text: str) -> str:
    """
    >>> _with_carons("Žd’ár, Bat'a, Robert's")
    "Žďár, Baťa, Robert's"
    """
    return _SPLIT_CARON.sub(lambda found: "ď" if found[0][0] == "d" else "ť", text)


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, when onnxruntime is imported
    import cv2
    from rapidocr import RapidOCR

    cv2.setNumThreads(1)
    models = files("rapidocr") / "models"
    return RapidOCR(
        params={
            # A model that has no path would be downloaded.
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Det.limit_type": "max",
            "Det.limit_side_len": STRIP_PIXELS,  # so never reached: the strips are sized here
            "Rec.rec_img_shape": [3, 48, 96],  # short lines are padded to this
            "Global.use_cls": False,
            "Global.use_rec": False,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )


def _find_lines(picture: Image.Image) -> Iterator[Corners]:
    scale = min(
        SEARCH_SHORT_SIDE / min(picture.size),
        SEARCH_MAX_WIDTH / picture.width,
        SEARCH_MAX_ENLARGEMENT,
    )
    width, height = (max(round(side * scale), 1) for side in picture.size)
    reduced = np.asarray(picture.resize((width, height), Image.Resampling.BILINEAR))
    strips = -(-max(width, GRID) * height // STRIP_PIXELS)
    step = -(-height // strips)
    for start in range(0, height, step):
        top = max(start - STRIP_OVERLAP, 0)
        strip = reduced[top : start + step + STRIP_OVERLAP]
        padding = [(0, -side % GRID) for side in strip.shape]
        found = _engine()(_coloured(np.pad(strip, padding, constant_values=np.median(strip))))
        for corners in () if found.boxes is None else found.boxes + np.array([0, top]):
            if start <= corners[:, 1].mean() < start + step:
                yield (corners / scale).astype(np.float32)


def _quarter_turns(picture: Image.Image, outlines: list[Corners]) -> int:
    """How often to turn the picture to the left, so that its longest lines read best."""
    if not outlines:
        return 0
    widths, heights = np.array([_size(corners) for corners in outlines]).T
    is_sideways = heights.sum() > widths.sum()
    longest = np.argsort(widths / heights if is_sideways else heights / widths)[:SAMPLE_LINES]
    lines = (_cut_out(picture, outlines[index]) for index in longest)
    samples = [line[:, : SAMPLE_HEIGHTS * len(line)] for line in lines]
    as_cut, flipped = (
        sum(_recognise(np.rot90(sample, turns))[1] for sample in samples) for turns in (0, 2)
    )
    return int(is_sideways) + (2 if flipped > as_cut else 0)


def _size(corners: Corners) -> tuple[float, float]:
    width, height = np.linalg.norm(corners[[1, 3]] - corners[0], axis=1)
    return max(width, 1), max(height, 1)


def _cut_out(picture: Image.Image, corners: Corners) -> Pixels:
    """The line, straightened. One that stands on end is turned to the left."""
    width, height = map(round, _size(corners))
    quad = corners[[0, 3, 2, 1]].ravel().tolist()
    line = picture.transform((width, height), Image.Transform.QUAD, quad, Image.Resampling.BICUBIC)
    return np.rot90(np.asarray(line), int(height > 1.5 * width))


def _read_either_way(line: Pixels) -> tuple[str, float]:
    """A card may lie upside down on a page that does not."""
    upright = _recognise(line)
    if upright[1] >= SURE_CONFIDENCE:
        return upright
    flipped = _recognise(np.rot90(line, 2))
    return flipped if flipped[1] >= SURE_CONFIDENCE else upright


def _recognise(line: Pixels) -> tuple[str, float]:
    result = _engine().recognize_txt([_coloured(line)])
    return result.txts[0].strip(), result.scores[0]


def _coloured(grey: Pixels) -> Pixels:
    return np.dstack([grey] * 3)


def _slope(outlines: list[Corners]) -> float:
    """The angle at which the page was scanned. Long lines show it best."""
    edges = np.array([corners[1] - corners[0] for corners in outlines]).reshape(-1, 2)
    across, down = (edges * edges[:, :1]).sum(axis=0)
    return float(np.arctan2(down, across))


def _levelled(corners: Corners, slope: float) -> Box:
    cos, sin = np.cos(slope), np.sin(slope)
    x, y = corners.mean(axis=0) @ np.array([[cos, -sin], [sin, cos]])
    width, height = _size(corners)
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
