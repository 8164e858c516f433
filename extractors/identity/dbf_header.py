"""The header of a dBase, FoxPro or Clipper table."""

import re
import struct
from typing import NamedTuple

_OPENING = re.compile(  # a version, the month and day of the last change, and reserved bytes
    rb"[\x03-\x05\x30-\x32\x43\x63\x83\x8b\x8c\x8e\xb3\xcb\xe5\xf5\xfb].[\0-\x0c][\0-\x1f]"
    rb".{0,26}\0\0",
    re.DOTALL,
)
MAX_HEADER_BYTES = 1 << 16

_START = struct.Struct("<B3xIHH3xB13xB2x")
_FIELD = struct.Struct("<11sc4xBB14x")
_LEVEL_7_VERSIONS, _LEVEL_7_START_BYTES = (0x04, 0x8C), 68
_LEVEL_7_FIELD = struct.Struct("<32scBB13x")
_END_OF_FIELDS = (b"\r", b"\0")
_TYPES = b"CNFDLMGPBIYTVWQO0@+"


class Field(NamedTuple):
    name: bytes
    type: str
    span: slice  # within a record


class Header(NamedTuple):
    version: int
    records: int
    size: int
    record_size: int
    is_encrypted: bool
    language_driver: int
    fields: list[Field]

    @property
    def is_level_7(self) -> bool:
        return self.version in _LEVEL_7_VERSIONS


def dbf_header(head: bytes) -> Header | None:
    """Give the header, if the bytes open with a sound one. The format has no signature."""
    if len(head) < _START.size or not _OPENING.match(head):
        return None
    version, records, size, record_size, encryption, driver = _START.unpack_from(head)
    header = Header(version, records, size, record_size, encryption == 1, driver, [])
    layout, start = (
        (_LEVEL_7_FIELD, _LEVEL_7_START_BYTES) if header.is_level_7 else (_FIELD, _START.size)
    )
    offset = 1  # after the mark of deletion
    for position in range(start, min(size, len(head)) - layout.size + 1, layout.size):
        if head.startswith(_END_OF_FIELDS, position):
            break
        name, type, length, decimals = layout.unpack_from(head, position)
        if type not in _TYPES:
            return None
        long_length = length + 256 * decimals  # as Clipper and FoxPro give that of a text
        if type == b"C" and offset + long_length <= record_size:
            length = long_length
        span = slice(offset, offset + length)
        header.fields.append(Field(name.partition(b"\0")[0], type.decode(), span))
        offset += length
    return header if header.fields and offset <= record_size else None
