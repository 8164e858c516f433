"""Paints over text in a picture, and writes its stand-in there."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from importlib.resources import files
from io import BytesIO
from statistics import mean
from typing import NamedTuple, Self

from PIL import Image, ImageDraw, ImageFont, ImageStat

from extractors.text.layout import Box

FONT = (files(__package__) / "DejaVuSans.ttf").read_bytes()
FONT_SIZE = 0.8  # in line heights
BASELINE = 0.22  # in line heights, from the bottom
MARGIN = 0.12  # in line heights, for accents and for outlines that OCR draws too tight
EDGE = 0.18  # in line heights
DARK_PAPER = 140

Point = tuple[float, float]


class Outline(NamedTuple):
    """Where a line of text stands, at any angle. The corners are named as its reader sees them."""

    top_left: Point
    top_right: Point
    bottom_right: Point
    bottom_left: Point

    @classmethod
    def of(cls, box: Box) -> Self:
        left, top, right, bottom = box
        return cls((left, top), (right, top), (right, bottom), (left, bottom))

    @property
    def width(self) -> float:
        return math.dist(self.top_left, self.top_right)

    @property
    def height(self) -> float:
        return math.dist(self.top_left, self.bottom_left)

    @property
    def angle(self) -> float:
        """Anticlockwise, in radians."""
        (x0, y0), (x1, y1) = self[:2]
        return math.atan2(y0 - y1, x1 - x0)

    @property
    def box(self) -> Box:
        xs, ys = zip(*self, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    def scaled(self, scale: float, origin: Point = (0, 0)) -> Self:
        return type(self)(*((origin[0] + x * scale, origin[1] + y * scale) for x, y in self))

    def core(self) -> list[Point]:
        """Without the top and the bottom, where the outlines of close lines overlap."""
        pairs = zip(self, reversed(self), strict=True)
        return [(x + (x2 - x) * EDGE, y + (y2 - y) * EDGE) for (x, y), (x2, y2) in pairs]


class Lettering(NamedTuple):
    text: str
    outline: Outline


@lru_cache(maxsize=64)
def font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BytesIO(FONT), max(size, 1), layout_engine=ImageFont.Layout.BASIC)


def paint_out(picture: Image.Image, outlines: Sequence[Outline], spared: Iterable[Outline]) -> None:
    """In one colour, that of the paper. The edges give way to the cores of `spared` lines."""
    if not outlines:
        return
    painted, stencil = picture.copy(), Image.new("1", picture.size, 1)
    draw = ImageDraw.Draw(painted)
    for outline in outlines:
        paper = _paper(picture, outline)
        margin = math.ceil(2 * MARGIN * min(outline.width, outline.height))
        draw.polygon(outline, fill=paper)
        draw.line([*outline, *outline[:2]], fill=paper, width=margin, joint="curve")
    for some, is_painted in ((spared, 0), (outlines, 1)):
        for outline in some:
            ImageDraw.Draw(stencil).polygon(outline.core(), fill=is_painted)
    picture.paste(painted, mask=stencil)


def write_in(picture: Image.Image, letterings: Iterable[Lettering]) -> None:
    """Text that is wider than its outline is narrowed to fit."""
    limit = max(picture.size)
    for text, outline in letterings:
        width, height = (min(round(side), limit) for side in (outline.width, outline.height))
        if text.strip() and min(width, height) > 0:
            letters = font(round(FONT_SIZE * height))
            stencil = Image.new("L", (max(math.ceil(letters.getlength(text)), width), height))
            ImageDraw.Draw(stencil).text((0, (1 - BASELINE) * height), text, 255, letters, "ls")
            stencil = stencil.resize((width, height))
            stencil = stencil.rotate(math.degrees(outline.angle), Image.Resampling.BILINEAR, True)
            ink = "white" if mean(_paper(picture, outline)) < DARK_PAPER else "black"
            x, y = outline.box.x - stencil.width / 2, outline.box.y - stencil.height / 2
            picture.paste(ink, (round(x), round(y)), stencil)


def _paper(picture: Image.Image, outline: Outline) -> tuple[int, ...]:
    left, top, right, bottom = outline.box
    area = max(left, 0), max(top, 0), min(right, picture.width), min(bottom, picture.height)
    if area[2] - area[0] < 1 or area[3] - area[1] < 1:
        return (255,) * len(picture.getbands())
    return tuple(ImageStat.Stat(picture.crop(area)).median)
