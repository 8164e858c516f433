"""A hyperlink as Office's binary formats keep it for a cell or a shape."""

from uuid import UUID

from extractors.binary import WESTERN, Cursor, string
from extractors.blocks import Status
from extractors.failures import UnreadableError
from extractors.text.links import link_text

HYPERLINK_CLASS = UUID("79eac9d0-baf9-11ce-8c82-00aa004ba90b").bytes_le

_URL_CLASS = UUID("79eac9e0-baf9-11ce-8c82-00aa004ba90b").bytes_le
_FILE_CLASS = UUID("00000303-0000-0000-c000-000000000046").bytes_le
_HAS_TARGET, _HAS_LOCATION, _HAS_LABEL, _HAS_FRAME, _TARGET_IS_TEXT = 0x1, 0x8, 0x10, 0x80, 0x100


def hyperlink_text(data: bytes) -> str:
    cursor = Cursor(data, len(HYPERLINK_CLASS) + 4)
    flags = cursor.u32()
    for part in (_HAS_LABEL, _HAS_FRAME):  # the label repeats the cell
        if flags & part:
            cursor.wide(cursor.u32())
    target = ""
    if flags & _HAS_TARGET:
        target = cursor.wide(cursor.u32()) if flags & _TARGET_IS_TEXT else _target(cursor)
    return link_text(f"{target}#{cursor.wide(cursor.u32())}" if flags & _HAS_LOCATION else target)


def _target(cursor: Cursor) -> str:
    kind = cursor.take(len(_URL_CLASS))
    if kind == _URL_CLASS:
        return string(cursor.take(cursor.u32()))
    if kind != _FILE_CLASS:
        raise UnreadableError(Status.UNSUPPORTED, "a link is of a kind that is not read")
    cursor.take(2)  # how many folders up the path starts
    narrow = cursor.take(cursor.u32())
    cursor.take(24)
    wide = cursor.take(cursor.u32())  # only where the narrow path falls short
    return string(wide[6:]) if wide else string(narrow, WESTERN)
