"""The parts of a page that only OCR can read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from ctypes import c_float, c_uint
from dataclasses import replace
from math import prod
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.blocks import Block, Gap, Place, Status
from extractors.limits import MAX_PIXELS, too_large
from extractors.pdf.drawing import NO_SHADE, Drawing, Paints, Picture
from extractors.pdf.getters import get_bytes
from extractors.pdf.view import leave_out, left_out, render, whole
from extractors.pdf.words import Words
from extractors.pictures.reading import NEEDS_OCR, is_decoration_size
from extractors.pictures.writing import is_too_small_for_writing, may_show_writing
from extractors.text.layout import Box, around
from extractors.text.lines import prose_blocks

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_STAMP_CHARACTERS = 100  # a scanner's banner or a page number, printed over a scan
MIN_OUTLINED_TEXT_PATHS = 50  # some print drivers draw every letter as a shape
MAX_UNMAPPED_SHARE = 0.3
MAX_REGIONS = 12
UNCROPPED_SIDE = 20_000  # points
MAX_COLOUR_PIXELS = 4
TILE_GAP = 2  # points
SCREEN_SCALE = 2  # pixels a point at which a picture's size on the page is judged
PAGE_SCALE = 3.5  # pixels a point, or 250 an inch

_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")


class Region(NamedTuple):
    box: Box
    scale: float  # pixels a point
    pictures: list[Picture]
    is_stamp: bool = False


def without_oversized(drawing: Drawing, place: Place) -> Iterator[Gap]:
    """Rendering would decode them."""
    oversized = [shape for shape in drawing.pictures if _pixels(shape) > MAX_PIXELS]
    if oversized:
        leave_out(shape.address for shape in oversized)
        drawing.pictures = [shape for shape in drawing.pictures if _pixels(shape) <= MAX_PIXELS]
        yield Gap(Status.TOO_LARGE, too_large("pixels", MAX_PIXELS).reason, place)


def is_unmapped(characters: str) -> bool:
    """Whether the fonts do not say which letters they draw."""
    return len(_UNMAPPED.findall(characters)) > MAX_UNMAPPED_SHARE * len(characters)


def unread_regions(
    page: pdfium.PdfPage,
    drawing: Drawing,
    words: Words,
    inks: Paints,
    seen: set[int],
) -> list[Region]:
    """The pictures that may show text, have no OCR layer and were not `seen` on an earlier page."""
    large, doubtful = [], []
    for region in _regions(drawing.pictures):
        if _has_ocr_layer(region, words, inks):
            doubtful += _regions([each for each in region.pictures if _is_bare(each, words)])
        elif _is_small(region) or not _touch(region.box, whole(page)):
            doubtful.append(region)
        else:
            large.append(region)
    written = [
        region
        for region in _unseen(filter(_has_room_for_writing, doubtful), seen)
        if _may_show_writing(page, drawing, region)
    ]
    is_outlined = len(drawing.paths) >= MIN_OUTLINED_TEXT_PATHS
    if not words and (is_outlined or (drawing.pictures and not large and not written)):
        return [whole_page(page), *(region for region in written if region.scale > PAGE_SCALE)]
    large = _unseen(large, seen)
    return (large if len(large) <= MAX_REGIONS else [_merged(large)]) + written


def stamp_regions(
    page: pdfium.PdfPage, drawing: Drawing, stamps: Iterable[tuple[Box, Drawing]]
) -> list[Region]:
    """Those with text, which PDFium can draw but does not give, or a picture that may show some."""
    regions = []
    for box, own in stamps:
        if min(box.width, box.height) > 0:
            scale = (sum(map(_pixels, own.pictures)) / (box.width * box.height)) ** 0.5
            region = Region(box, PAGE_SCALE if own.texts else scale, [], is_stamp=True)
            if own.texts or not _is_small(region) or _may_show_writing(page, drawing, region):
                regions.append(region)
    return regions


def whole_page(page: pdfium.PdfPage) -> Region:
    return Region(whole(page), PAGE_SCALE, [])


def read_region(
    page: pdfium.PdfPage, drawing: Drawing, region: Region, place: Place, ocr: bool
) -> Iterator[Block | Gap]:
    if not ocr:
        yield Gap(Status.NEEDS_OCR, NEEDS_OCR.reason, place)
        return
    from extractors.pictures.ocr import read_text

    is_off_page = not _touch(region.box, whole(page))
    text = read_text(_rendered(page, drawing, region))
    yield from prose_blocks([text], replace(place, hidden=is_off_page))


def _rendered(page: pdfium.PdfPage, drawing: Drawing, region: Region) -> "Image":
    from extractors.pictures.bitmaps import SHARP_SHORT_SIDE

    others = []
    if region.pictures or region.is_stamp:  # the text is read, and a shape may cover the picture
        own = {shape.order for shape in region.pictures}
        others = [*drawing.texts, *drawing.paths]
        others += (shape.address for shape in drawing.pictures if shape.order not in own)
    if len(region.pictures) == 1:  # of several, one might then cover another
        _uncrop(region.pictures[0])
    most = 1.25 * SHARP_SHORT_SIDE / min(region.box.width, region.box.height)
    scale = min(max([region.scale, *map(_sharpest_scale, region.pictures)]), most)
    with left_out(others):
        return render(page, region.box, scale, annotations=region.is_stamp)


def _uncrop(picture: Picture) -> None:
    """Cropping only hides a part. PDFium cannot remove the outline, so it is made very large."""
    outline = raw.FPDFPageObj_GetClipPath(picture.handle)
    if raw.FPDFClipPath_CountPaths(outline) > 0:
        corners = list(_corners(outline, raw.FPDFClipPath_CountPaths(outline) - 1))
        xs, ys = zip(*corners, strict=True)
        if max(max(xs) - min(xs), max(ys) - min(ys)) < UNCROPPED_SIDE:
            factor = UNCROPPED_SIDE / max(max(xs) - min(xs), max(ys) - min(ys), 1)
            x, y = ((1 - factor) * (min(each) + max(each)) / 2 for each in (xs, ys))
            raw.FPDFPageObj_TransformClipPath(picture.handle, factor, 0, 0, factor, x, y)


def _corners(outline: object, path: int) -> Iterator[tuple[float, float]]:
    x, y = c_float(), c_float()
    for index in range(raw.FPDFClipPath_CountPathSegments(outline, path)):
        raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(outline, path, index), x, y)
        yield x.value, y.value


def _regions(pictures: Sequence[Picture]) -> list[Region]:
    """Scanners cut a page into strips or layers, which are drawn one after the other."""
    regions: list[Region] = []
    for picture in pictures:
        box = picture.box
        if min(box.width, box.height) <= 0:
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


def _unseen(regions: Iterable[Region], seen: set[int]) -> list[Region]:
    fresh = {key: region for region in regions if (key := _checksum(region)) not in seen}
    seen.update(fresh)
    return list(fresh.values())


def _is_small(region: Region) -> bool:
    """Whether it has few pixels or is shown as small as a logo. Its pixels then decide."""
    scale = min(region.scale, SCREEN_SCALE)
    return is_decoration_size(region.box.width * scale, region.box.height * scale)


def _has_room_for_writing(region: Region) -> bool:
    scale = SCREEN_SCALE if any(map(_is_colour_only, region.pictures)) else region.scale
    width, height = (
        side * max(scale, region.scale) for side in (region.box.width, region.box.height)
    )
    return not is_too_small_for_writing(round(width), round(height))


def _may_show_writing(page: pdfium.PdfPage, drawing: Drawing, region: Region) -> bool:
    return _has_room_for_writing(region) and may_show_writing(_rendered(page, drawing, region))


def _is_bare(picture: Picture, words: Words) -> bool:
    """Whether no word lies on it, as when it was pasted into a scan after the scan's OCR."""
    return not words.boxes.are_in(picture.box).any()


def _has_ocr_layer(region: Region, words: Words, inks: Paints) -> bool:
    is_unseen = (inks.shades == NO_SHADE) | (inks.orders < region.pictures[0].order)
    layer = words.texts[is_unseen & words.boxes.are_in(region.box)]
    return sum(map(len, layer)) > MAX_STAMP_CHARACTERS


def _size(picture: Picture) -> tuple[int, int]:
    width, height = c_uint(), c_uint()
    raw.FPDFImageObj_GetImagePixelSize(picture.handle, width, height)
    return width.value, height.value


def _pixels(picture: Picture) -> int:
    return prod(_size(picture))


def _is_colour_only(picture: Picture) -> bool:
    """What such a picture shows is in its mask, whose size and data PDFium does not give."""
    return _pixels(picture) <= MAX_COLOUR_PIXELS


def _sharpest_scale(picture: Picture) -> float:
    """A picture that is shown squeezed has more pixels a point along one side."""
    if _is_colour_only(picture):
        return SCREEN_SCALE
    sides = zip(
        sorted(_size(picture)), sorted((picture.box.width, picture.box.height)), strict=True
    )
    return max(pixels / points for pixels, points in sides)


def _checksum(region: Region) -> int:
    data = (get_bytes(raw.FPDFImageObj_GetImageDataRaw, shape.handle) for shape in region.pictures)
    masked = (shape.box for shape in region.pictures if _is_colour_only(shape))
    return hash((*map(hash, data), *masked))
