"""Picture files to grey pages that are the right way up, by Pillow."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from extractors.blocks import Status
from extractors.failures import UnreadableError
from extractors.limits import MAX_PIXELS, too_large
from extractors.text.decoding import OPENING_BYTES

MAX_PAGES = 10_000
SHARP_SHORT_SIDE = 2000  # OCR gains nothing from more
LIGHT_INK = 200

# Named, because for some others Pillow starts a program or draws through the system.
FORMATS = (
    *("JPEG", "PNG", "TIFF", "GIF", "BMP", "DIB", "WEBP", "AVIF", "JPEG2000"),
    *("ICO", "PPM", "PCX", "PSD"),
)
ANIMATED_FORMATS = ("GIF", "PNG", "WEBP", "AVIF", "HEIF")
SIGNATURES = (b"\xff\xd8", b"\x89PNG", b"II*\0", b"MM\0*", b"GIF8", b"BM")  # damaged, if refused


@contextmanager
def quietly() -> Iterator[None]:
    """Pillow's warnings about odd files may quote them."""
    with warnings.catch_warnings(action="ignore"):
        try:
            yield
        except Image.DecompressionBombError as error:
            raise too_large("pixels", MAX_PIXELS) from error


def is_heic(head: bytes) -> bool:
    return head.startswith((b"ftyphei", b"ftypmif1"), 4)


def open_picture(file: IO[bytes]) -> Image.Image:
    """Reads the header alone."""
    file.seek(0)
    head = file.read(OPENING_BYTES)
    formats: tuple[str, ...] = FORMATS
    if is_heic(head):
        import pi_heif

        pi_heif.register_heif_opener(decode_threads=1)
        formats = ("HEIF", "AVIF")
    try:
        with quietly():
            return Image.open(file, formats=formats)
    except UnidentifiedImageError as error:
        if head.startswith(SIGNATURES) or is_heic(head):
            raise
        raise UnreadableError(
            Status.UNSUPPORTED, "the picture's format is not supported"
        ) from error


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise too_large("pixels", MAX_PIXELS)


def has_pages(picture: Image.Image) -> bool:
    return picture.format == "TIFF" and getattr(picture, "is_animated", False)


def is_animation(picture: Image.Image) -> bool:
    """A JPEG's further pictures are its previews, and a PSD's are the layers of its first."""
    return picture.format in ANIMATED_FORMATS and getattr(picture, "is_animated", False)


def turn_to(picture: Image.Image, page: int) -> bool:
    """Go to a page or frame, counted from 0, if there is one."""
    if not has_pages(picture) and not is_animation(picture):
        return page == 0
    try:
        with quietly():
            picture.seek(page)
    except EOFError:
        return False
    if page >= MAX_PAGES:
        raise too_large("pages", MAX_PAGES)
    return True


def grey_page(picture: Image.Image) -> Image.Image:
    check_size(*picture.size)
    with quietly():
        picture.draft("L", (SHARP_SHORT_SIDE, SHARP_SHORT_SIDE))  # spares decoding all of a JPEG
        ImageOps.exif_transpose(picture, in_place=True)
        grey = _grey(picture)
    return _with_square_pixels(grey.reduce(max(min(grey.size) // SHARP_SHORT_SIDE, 1)), picture)


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):  # converting would clip it at 255
        deep = picture.convert("F")
        scale = 255 / (max(deep.getextrema()) or 1)  # type: ignore[operator]
        return deep.point(lambda value: value * scale).convert("L")
    if picture.mode == "LAB":
        return picture.getchannel("L")
    if not picture.has_transparency_data:
        return picture.convert("L")
    ink, opacity = picture.convert("LA").split()
    darkest, _ = ImageStat.Stat(ink, opacity).extrema[0]
    paper = Image.new("L", picture.size, 0 if darkest > LIGHT_INK else 255)
    return Image.composite(ink, paper, opacity)


def _with_square_pixels(grey: Image.Image, original: Image.Image) -> Image.Image:
    """A fax has half as many dots an inch down as across."""
    across, down = original.info.get("dpi", (1, 1))
    is_fax = original.mode == "1" and 1.5 * down < across < 2.5 * down
    return grey.resize((grey.width, 2 * grey.height)) if is_fax else grey
