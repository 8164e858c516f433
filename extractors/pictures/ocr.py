"""The lines of text in a grey picture, by OCR.

Lines are found in a reduced copy, a strip at a time, since that step takes the memory. They are
then read at full resolution, which accents need.
"""

import re
from statistics import fmean

import numpy as np
from PIL import Image, ImageOps

from extractors.pictures.networks import GRID, Corners, Pixels, line_outlines, recognise
from extractors.pictures.screen import Candidate, candidates
from extractors.text.layout import Box, Fragment, reading_order, rejoined

SEARCH_SHORT_SIDE = 1088  # 130 dots an inch on A4
SEARCH_MAX_WIDTH = 2560
SEARCH_MAX_ENLARGEMENT = 1.5
STRIP_PIXELS = 600_000
STRIP_OVERLAP = 48  # half the height of the tallest line that is never cut
SEAM = 4  # pixels by which two strips may differ on where a line is
MAX_BLANK_CONTRAST = 4  # shades
MIN_SCREENED_PIXELS = 250_000  # a smaller picture is soon searched
SURE_SCORE = 0.99  # of the screen, which then needs no check
MIN_WORD_LENGTH = 2  # in line heights
MAX_CHECKED_PLACES = 60  # with more, searching the whole picture is cheaper
SAMPLE_LINES = 5  # tell which way is up
SAMPLE_HEIGHTS = 8
MIN_CONFIDENCE = 0.6
SURE_CONFIDENCE = 0.85
HOPELESS_CONFIDENCE, CLEAR_CONFIDENCE = 0.5, 0.98
UPRIGHT_CONFIDENCE = 0.95  # of the sample lines, which then need not be tried upside down

_LINE_END_HYPHEN = re.compile(r"(?<=[^\W\d])-\n([^\W\d])")
_CZECH_LETTER = re.compile("[ěščřžůĚŠČŘŽŮ]")
_SPLIT_CARON = re.compile(r"(?<=\w)[dt]['’](?!s\b)")  # the model takes it for an apostrophe


def read_text(picture: Image.Image) -> str:
    if not _may_show_text(picture):
        return ""
    _, lines = read_lines(picture)
    fragments = (fragment for fragment, _ in lines if fragment.text)
    return _LINE_END_HYPHEN.sub(rejoined, "\n".join(reading_order(fragments)))


def read_lines(picture: Image.Image) -> tuple[int, list[tuple[Fragment, Corners]]]:
    """The left turns that put the picture upright, and its lines then. Illegible ones are empty."""
    outlines = _find_lines(picture)
    if turns := _quarter_turns(picture, outlines):
        picture = picture.rotate(90 * turns, expand=True)
        outlines = _find_lines(picture)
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


def _may_show_text(picture: Image.Image) -> bool:
    """Whether OCR can read a word at any of the places that the screen points to."""
    reduced = _reduced(picture)
    if reduced.width * reduced.height < MIN_SCREENED_PIXELS:
        return True
    return any(
        each.score >= SURE_SCORE
        or number == MAX_CHECKED_PLACES
        or _is_legible(picture, reduced, each)
        for number, each in enumerate(candidates(reduced))
    )


def _is_legible(picture: Image.Image, reduced: Image.Image, candidate: Candidate) -> bool:
    box, reduction = candidate.box, candidate.reduction
    part = np.asarray(ImageOps.autocontrast(reduced.crop(box).reduce(reduction)))
    scale = np.divide(picture.size, reduced.size)
    long = (
        each
        for each in line_outlines(part)
        if max(_size(each)) >= MIN_WORD_LENGTH * min(_size(each))
    )
    words = (_cut_out(picture, (corners * reduction + box[:2]) * scale) for corners in long)
    readings = (recognise(np.rot90(word, turns)) for word in words for turns in (0, 2))
    return any(len(text) > 1 and confidence > HOPELESS_CONFIDENCE for text, confidence in readings)


def _reduced(picture: Image.Image) -> Image.Image:
    scale = min(
        SEARCH_SHORT_SIDE / min(picture.size),
        SEARCH_MAX_WIDTH / picture.width,
        SEARCH_MAX_ENLARGEMENT,
    )
    width, height = (max(round(side * scale), 1) for side in picture.size)
    return picture.resize((width, height), Image.Resampling.BILINEAR)


def _find_lines(picture: Image.Image) -> list[Corners]:
    reduced = _reduced(picture)
    shades, found = np.asarray(reduced), list[Corners]()
    strips = -(-max(reduced.width, GRID) * reduced.height // STRIP_PIXELS)
    step = -(-reduced.height // strips)
    for start in range(0, reduced.height, step):
        top = max(start - STRIP_OVERLAP, 0)
        strip = shades[top : start + step + STRIP_OVERLAP]
        rows, columns = _used(strip, axis=1), _used(strip, axis=0)
        origin = np.array([columns.start, top + rows.start], np.float32)
        above = [corners for corners in found if corners[:, 1].mean() > start - 2 * SEAM]
        for corners in (each + origin for each in line_outlines(strip[rows, columns])):
            is_own = start - SEAM <= corners[:, 1].mean() < start + step + SEAM
            if is_own and not any(_holds_middle(each, corners) for each in above):
                found.append(corners)
    return [corners * np.divide(picture.size, reduced.size, dtype=np.float32) for corners in found]


def _used(shades: Pixels, axis: int) -> slice:
    """From the first to the last row or column that is not blank, with a margin."""
    used = np.flatnonzero(np.ptp(shades, axis) > MAX_BLANK_CONTRAST)
    first, last = used[[0, -1]] if len(used) else (0, 0)
    return slice(max(first - GRID, 0), last + GRID)


def _holds_middle(outline: Corners, other: Corners) -> bool:
    middle = other.mean(axis=0)
    return bool(((outline.min(axis=0) < middle) & (middle < outline.max(axis=0))).all())


def _quarter_turns(picture: Image.Image, outlines: list[Corners]) -> int:
    """How often to turn the picture to the left, so that its longest lines read best."""
    if not outlines:
        return 0
    widths, heights = np.array([_size(corners) for corners in outlines]).T
    # Shapes count and sizes do not, since the things in a photograph are outlined as large blots.
    is_sideways = (heights / widths).sum() > (widths / heights).sum()
    lengths = heights / widths if is_sideways else widths / heights
    longest = np.argsort(-lengths)[: np.clip((lengths >= MIN_WORD_LENGTH).sum(), 1, SAMPLE_LINES)]
    lines = (_cut_out(picture, outlines[index]) for index in longest)
    samples = [line[:, : SAMPLE_HEIGHTS * len(line)] for line in lines]
    as_cut = fmean(recognise(sample)[1] for sample in samples)
    flipped = (recognise(np.rot90(sample, 2))[1] for sample in samples)
    is_upside_down = as_cut < UPRIGHT_CONFIDENCE and fmean(flipped) > as_cut
    return int(is_sideways) + 2 * is_upside_down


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
    upright = _read(line)
    if upright[1] >= SURE_CONFIDENCE:
        return upright
    flipped = _read(np.rot90(line, 2))
    return flipped if flipped[1] >= SURE_CONFIDENCE else upright


def _read(line: Pixels) -> tuple[str, float]:
    """A line that is neither clear nor hopeless is read again, in floats."""
    text, confidence = recognise(line)
    is_doubtful = HOPELESS_CONFIDENCE < confidence < CLEAR_CONFIDENCE
    return recognise(line, with_integers=False) if is_doubtful else (text, confidence)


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
