"""Pictures: their text, by OCR, and what their files say about them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import count, groupby, takewhile
from operator import itemgetter

from PIL.Image import Image

from extractors.blocks import PROPERTIES, WHOLE_FILE, Block, Gap, Place, Status
from extractors.failures import guarded, salvaging
from extractors.limits import MAX_MARKUP_BYTES, too_large
from extractors.pictures import bitmaps, metafiles
from extractors.pictures.properties import property_lines
from extractors.pictures.writing import is_too_small_for_writing, may_show_writing
from extractors.source import Source
from extractors.text.decoding import OPENING_BYTES
from extractors.text.lines import prose_blocks

MAX_RULE_SIDE = 11
MAX_FRAMES_READ = 30
MAX_ICON_SIDE = 256
MAX_LOGO_SIDE = 400
MAX_LOGO_PIXELS = 40_000

NEEDS_OCR = Gap(Status.NEEDS_OCR, "a picture may hold text")
UNREAD_DRAWING = Gap(Status.UNSUPPORTED, "a part of a drawing cannot be read")


def read(source: Source, inline: bool) -> Iterator[Block | Gap]:
    """The properties of an `inline` picture are left out: they credit clip art and stock photos."""
    source.file.seek(0)
    head = source.file.read(OPENING_BYTES)
    if metafiles.is_metafile(head):
        return _read_drawing(source)
    if bitmaps.is_heic(head) and not source.ocr:  # its decoder comes with the OCR extra
        return iter([NEEDS_OCR])
    return _read_bitmap(source, inline)


def _read_bitmap(source: Source, inline: bool) -> Iterator[Block | Gap]:
    picture = bitmaps.open_picture(source.file)
    if not inline:
        yield from guarded(_read_properties(picture), PROPERTIES)
    if not source.ocr:
        bitmaps.check_size(*picture.size)
        yield NEEDS_OCR
        return
    if bitmaps.is_animation(picture):
        yield from prose_blocks(_animation_lines(picture), WHOLE_FILE)
        return
    for page in count():
        if not bitmaps.turn_to(picture, page):
            break
        place = Place(part=f"page {page + 1}") if bitmaps.has_pages(picture) else WHOLE_FILE
        yield from guarded(_read_page(picture, place), place)


def _animation_lines(picture: Image) -> Iterator[str]:
    """Each line once. Of the later frames, OCR reads those that are new and may show writing."""
    frames_read: set[int] = set()
    known_lines: set[str] = set()
    for frame in takewhile(partial(bitmaps.turn_to, picture), count()):
        grey = bitmaps.grey_page(picture)
        checksum = hash(grey.tobytes())
        if checksum not in frames_read and (frame == 0 or may_show_writing(grey)):
            if len(frames_read) == MAX_FRAMES_READ:
                raise too_large("frames with writing", MAX_FRAMES_READ)
            frames_read.add(checksum)
            lines = _text(grey).splitlines()
            yield from (line for line in lines if line not in known_lines)
            known_lines.update(lines)


def is_decoration(source: Source) -> bool:
    """Whether the picture is small and shows no writing. A damaged one may show anything."""
    try:
        picture = bitmaps.open_picture(source.file)
        for _ in takewhile(partial(bitmaps.turn_to, picture), count()):
            if not is_too_small_for_writing(*picture.size) and (
                not is_decoration_size(*picture.size)
                or may_show_writing(bitmaps.grey_page(picture))
            ):
                return False
    except Exception:
        return False
    finally:
        source.file.seek(0)
    return True


def is_decoration_size(width: float, height: float) -> bool:
    """Whether a picture is as small as an icon, a logo or a rule.

    >>> is_decoration_size(64, 64), is_decoration_size(300, 90), is_decoration_size(320, 200)
    (True, True, False)
    """
    short, long = sorted((width, height))
    is_logo = long <= MAX_LOGO_SIDE and short * long <= MAX_LOGO_PIXELS
    return short <= MAX_RULE_SIDE or long <= MAX_ICON_SIDE or is_logo


def _read_properties(picture: Image) -> Iterator[Block]:
    with bitmaps.quietly():
        lines = property_lines(picture)
    yield from prose_blocks(lines, PROPERTIES)


def _read_page(picture: Image, place: Place) -> Iterator[Block]:
    yield from prose_blocks([_text(bitmaps.grey_page(picture))], place)


def _text(grey: Image) -> str:
    from extractors.pictures.ocr import read_text  # it needs the ocr extra

    return read_text(grey)


def _read_drawing(source: Source) -> Iterator[Block | Gap]:
    with salvaging(metafiles.contents(source.read_whole(MAX_MARKUP_BYTES))) as intact:
        drawn = list(intact)
        rows = groupby((item for item in drawn if isinstance(item, tuple)), itemgetter(0))
        lines = (" ".join(text.strip() for _, text in row) for _, row in rows)
        yield from prose_blocks(lines, WHOLE_FILE)
        if None in drawn:
            yield UNREAD_DRAWING
        for data in dict.fromkeys(item for item in drawn if isinstance(item, bytes)):
            bitmap = replace(source, file=BytesIO(data), size=len(data))
            if not is_decoration(bitmap):
                source.budget.spend_member()
                yield from guarded(_read_bitmap(bitmap, inline=True), WHOLE_FILE)
