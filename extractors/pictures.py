"""Pictures: their text, by OCR, and what their files say about them."""

from collections.abc import Iterator

from extractors.blocks import Block, Gap, Status
from extractors.source import Source

MIN_TEXT_PIXELS = 12  # a thinner picture is a rule or a spacer
MAX_ICON_SIDE = 256
MAX_LOGO_SIDE = 400
MAX_LOGO_PIXELS = 40_000

NEEDS_OCR = Gap(Status.NEEDS_OCR, "a picture may hold text")


def read(source: Source, inline: bool) -> Iterator[Block | Gap]:
    yield NEEDS_OCR


def is_decoration(source: Source) -> bool:
    """Whether the picture is an icon or a logo. One that cannot be measured is not."""
    from PIL import Image

    source.file.seek(0)
    try:
        return is_decoration_size(*Image.open(source.file).size)
    except Exception:
        return False


def is_decoration_size(width: float, height: float) -> bool:
    """
    >>> is_decoration_size(64, 64), is_decoration_size(300, 90), is_decoration_size(320, 200)
    (True, True, False)
    """
    short, long = sorted((width, height))
    is_logo = long <= MAX_LOGO_SIDE and short * long <= MAX_LOGO_PIXELS
    return short < MIN_TEXT_PIXELS or long <= MAX_ICON_SIDE or is_logo
