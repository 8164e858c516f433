"""The parts of a page that only OCR can read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from ctypes import c_uint
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.blocks import Block, Gap, Place, Status
from extractors.limits import too_large
from extractors.pdf.drawing import Drawing, Ink, Shape
from extractors.pdf.getters import get_bytes
from extractors.pdf.view import leave_out, render, whole
from extractors.pdf.words import Word
from extractors.pictures.reading import MAX_PIXELS, NEEDS_OCR, is_decoration_size
from extractors.text.layout import Box, around
from extractors.text.lines import prose_blocks

MAX_STAMP_CHARACTERS = 100  # a scanner's banner or a page number, printed over a scan
MIN_OUTLINED_TEXT_PATHS = 50  # some print drivers draw every letter as a shape
MAX_UNMAPPED_SHARE = 0.3
MAX_REGIONS = 12
TILE_GAP = 2  # points
SCREEN_SCALE = 2  # pixels a point at which a picture's size on the page is judged
PAGE_SCALE = 3.5  # pixels a point, or 250 an inch

_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")


class Region(NamedTuple):
    box: Box
    scale: float  # pixels a point
    pictures: list[Shape]
    is_stamp: bool = False


def without_oversized(drawing: Drawing, place: Place) -> Iterator[Gap]:
    """Rendering would decode them."""
    oversized = [shape for shape in drawing.pictures if _pixels(shape) > MAX_PIXELS]
    if oversized:
        leave_out(shape.handle for shape in oversized)
        drawing.pictures = [shape for shape in drawing.pictures if _pixels(shape) <= MAX_PIXELS]
        yield Gap(Status.TOO_LARGE, too_large("pixels", MAX_PIXELS).reason, place)


def is_unmapped(characters: str) -> bool:
    """Whether the fonts do not say which letters they draw."""
    return len(_UNMAPPED.findall(characters)) > MAX_UNMAPPED_SHARE * len(characters)


def unread_regions(
    page: pdfium.PdfPage,
    drawing: Drawing,
    words: Sequence[Word],
    inks: Sequence[Ink],
    seen: set[int],
) -> list[Region]:
    """The sizeable pictures that have no OCR layer and were not `seen` on an earlier page."""
    regions = [
        region
        for region in _regions(drawing.pictures, whole(page))
        if not _is_decoration(region) and not _has_ocr_layer(region, words, inks)
    ]
    if not words and (
        len(drawing.paths) >= MIN_OUTLINED_TEXT_PATHS or (drawing.pictures and not regions)
    ):
        return [whole_page(page)]
    fresh = {key: region for region in regions if (key := _checksum(region)) not in seen}
    seen.update(fresh)
    regions = list(fresh.values())
    return regions if len(regions) <= MAX_REGIONS else [_merged(regions)]


def stamp_regions(stamps: Iterable[tuple[Box, Drawing]]) -> list[Region]:
    """Those with a sizeable picture or with text, which PDFium can draw but does not give."""
    regions = []
    for box, drawing in stamps:
        if min(box.width, box.height) > 0:
            scale = (sum(map(_pixels, drawing.pictures)) / (box.width * box.height)) ** 0.5
            region = Region(box, PAGE_SCALE if drawing.texts else scale, [], is_stamp=True)
            regions += [region] if drawing.texts or not _is_decoration(region) else []
    return regions


def whole_page(page: pdfium.PdfPage) -> Region:
    return Region(whole(page), PAGE_SCALE, [])


def read_region(
    page: pdfium.PdfPage, drawing: Drawing, region: Region, place: Place, ocr: bool
) -> Iterator[Block | Gap]:
    if not ocr:
        yield Gap(Status.NEEDS_OCR, NEEDS_OCR.reason, place)
        return
    from extractors.pictures.bitmaps import SHARP_SHORT_SIDE
    from extractors.pictures.ocr import read_text

    if region.pictures or region.is_stamp:  # the text is read, and a shape may cover the picture
        leave_out([*drawing.texts, *drawing.paths])
    if region.is_stamp:
        leave_out(shape.handle for shape in drawing.pictures)
    scale = min(region.scale, 1.25 * SHARP_SHORT_SIDE / min(region.box.width, region.box.height))
    picture = render(page, region.box, scale, annotations=region.is_stamp)
    yield from prose_blocks([read_text(picture)], place)


def _regions(pictures: Sequence[Shape], shown: Box) -> list[Region]:
    """Scanners cut a page into strips or layers, which are drawn one after the other."""
    regions: list[Region] = []
    for picture in pictures:
        box = picture.box
        if min(box.width, box.height) <= 0 or not _touch(box, shown):
            continue
        scale = (_pixels(picture) / (box.width * box.height)) ** 0.5
        if regions and _touch(regions[-1].box, box):
            last = regions[-1]
            last.pictures.append(picture)
            regions[-1] = Region(around([last.box, box]), max(last.scale, scale), last.pictures)
        else:
            regions.append(Region(box, scale, [picture]))
    return regions


def _merged(regions: Sequence[Region]) -> Region:
    boxes, scales, pictures = zip(*regions, strict=True)
    return Region(around(boxes), max(scales), [shape for shapes in pictures for shape in shapes])


def _touch(one: Box, other: Box) -> bool:
    both = around([one, other])
    return (
        both.width <= one.width + other.width + TILE_GAP
        and both.height <= one.height + other.height + TILE_GAP
    )


def _is_decoration(region: Region) -> bool:
    """It has few pixels, or is shown as small as a logo."""
    scale = min(region.scale, SCREEN_SCALE)
    return is_decoration_size(region.box.width * scale, region.box.height * scale)


def _has_ocr_layer(region: Region, words: Sequence[Word], inks: Sequence[Ink]) -> bool:
    order = region.pictures[0].order
    layer = (
        word.text
        for word, ink in zip(words, inks, strict=True)
        if (ink.shade is None or ink.order < order) and region.box.holds(word.box.x, word.box.y)
    )
    return sum(map(len, layer)) > MAX_STAMP_CHARACTERS


def _pixels(picture: Shape) -> int:
    width, height = c_uint(), c_uint()
    raw.FPDFImageObj_GetImagePixelSize(picture.handle, width, height)
    return width.value * height.value


def _checksum(region: Region) -> int:
    data = (get_bytes(raw.FPDFImageObj_GetImageDataRaw, shape.handle) for shape in region.pictures)
    return hash(tuple(map(hash, data)))
