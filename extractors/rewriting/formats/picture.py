"""Pictures, as new files that have nothing of the old but pixels."""

from collections.abc import Iterator
from io import BytesIO
from itertools import count, takewhile
from typing import BinaryIO

from PIL import Image, ImageOps

from extractors.blocks import WHOLE_FILE, Place
from extractors.failures import UnreadableError
from extractors.limits import too_large
from extractors.pictures import bitmaps, metafiles
from extractors.pictures.reading import NEEDS_OCR
from extractors.rewriting.copying import Rewritten
from extractors.rewriting.edits import Editor
from extractors.rewriting.formats import extracted
from extractors.rewriting.gaps import left_out
from extractors.rewriting.pages.recognised import Recognised, recognise
from extractors.rewriting.passages import edit_passages
from extractors.source import Source
from extractors.text.decoding import OPENING_BYTES

MAX_HELD_PIXELS = 1_000_000_000  # of all pages, which Pillow needs at once to write a TIFF

_ENDINGS = {"JPEG": (".jpg", ".jpeg"), "PNG": (".png",), "TIFF": (".tif", ".tiff")}
_PHOTOGRAPHS = ("MPO", "HEIF", "AVIF")
_OPTIONS: dict[str, dict[str, object]] = {
    "JPEG": {"quality": 90},
    "PNG": {},
    "TIFF": {"compression": "tiff_adobe_deflate"},
}


def write(source: Source, out: BinaryIO, editor: Editor) -> Rewritten:
    if metafiles.is_metafile(source.file.read(OPENING_BYTES)):
        source.file.seek(0)
        return extracted.write(source, out, editor)
    if not source.ocr:
        raise UnreadableError(NEEDS_OCR.status, NEEDS_OCR.reason)
    original = bitmaps.open_picture(source.file)
    format = "JPEG" if original.format in _PHOTOGRAPHS else original.format
    format = format if format in _ENDINGS else "PNG"
    has_pages = bitmaps.has_pages(original)
    gaps = [left_out("further frames")] if getattr(original, "is_animated", 0) > has_pages else []
    pages = list(_pages(original))
    places = [Place(part=f"page {n + 1}") if has_pages else WHOLE_FILE for n in range(len(pages))]
    found = dict(zip(places, map(_recognise, pages), strict=True))
    edit_passages([lines.passage(place) for place, lines in found.items()], editor)
    for page, (place, lines) in zip(pages, found.items(), strict=True):
        lines.repaint(page)
        gaps += lines.gaps(place)
    further = {"save_all": True, "append_images": pages[1:]} if has_pages else {}
    _save(pages[0], out, format, {**_OPTIONS[format], **further})
    fits = source.name.lower().endswith(_ENDINGS[format])
    return Rewritten(None if fits else _ENDINGS[format][0], tuple(gaps))


def _pages(original: Image.Image) -> Iterator[Image.Image]:
    pixels = 0
    for _ in takewhile(lambda page: bitmaps.turn_to(original, page), count()):
        bitmaps.check_size(*original.size)
        if (pixels := pixels + original.width * original.height) > MAX_HELD_PIXELS:
            raise too_large("pixels", MAX_HELD_PIXELS)
        page = _visible(original)
        page.info = {}
        yield page


def _visible(original: Image.Image) -> Image.Image:
    """Upright and opaque, since a transparent pixel still has a colour."""
    if original.mode in ("1", "L", "LAB") or original.mode.startswith(("I", "F")):
        return bitmaps.grey_page(original).copy()
    with bitmaps.quietly():
        page = (ImageOps.exif_transpose(original) or original).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", page.size, "white"), page).convert("RGB")


def _recognise(page: Image.Image) -> Recognised:
    reduction = max(min(page.size) // bitmaps.SHARP_SHORT_SIDE, 1)
    return recognise(page.convert("L").reduce(reduction), reduction)


def _save(page: Image.Image, out: BinaryIO, format: str, options: dict[str, object]) -> None:
    """By way of memory, since Pillow reads a TIFF back as it writes."""
    data = BytesIO()
    page.save(data, format, **options)
    out.write(data.getbuffer())
