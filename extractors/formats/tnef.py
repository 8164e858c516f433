"""winmail.dat, in which Outlook wraps a mail's rich body and attachments."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

from extractors.binary import Cursor
from extractors.failures import salvaging
from extractors.limits import MAX_IN_MEMORY_BYTES
from extractors.mapi.items import ATTACHED_DATA, PLAIN_BODY, attachment, read_item
from extractors.mapi.properties import (
    BINARY,
    FIRST_NAMED,
    INTEGER,
    MANY,
    NAMED,
    NARROW_TEXT,
    USER_DEFINED,
    WIDE_TEXT,
    Entry,
    collected,
)
from extractors.source import Piece, Source

_OPENING_BYTES = 6
_ATTACHMENT_START, _ITEM_PROPERTIES, _RECIPIENTS, _ATTACHMENT_PROPERTIES = (
    0x9002,
    0x9003,
    0x9004,
    0x9005,
)
# Attributes that are older names for properties: subject, body, code page, file name and file.
_OLD_PROPERTIES = {
    0x8004: (0x0037, NARROW_TEXT),
    0x800C: (PLAIN_BODY, NARROW_TEXT),
    0x9007: (0x3FFD, INTEGER),
    0x8010: (0x3704, NARROW_TEXT),
    0x800F: (ATTACHED_DATA, BINARY),
}
_OBJECT = 0x0D
_GUID_BYTES = 16
_PUBLIC_STRINGS = bytes.fromhex("2903020000000000c000000000000046")
_FIXED_BYTES = {0x05: 8, 0x06: 8, 0x07: 8, 0x14: 8, 0x40: 8, 0x48: _GUID_BYTES}  # others have 4


def read(source: Source) -> Iterator[Piece]:
    item: list[Entry] = []
    recipients: list[list[Entry]] = []
    attachments: list[list[Entry]] = []
    with salvaging(_attributes(source.read_whole(MAX_IN_MEMORY_BYTES))) as attributes:
        for is_attachment, name, data in attributes:
            cursor = Cursor(data)
            if name == _ATTACHMENT_START:
                attachments.append([])
            entries = attachments[-1] if is_attachment else item
            if name in _OLD_PROPERTIES:
                entries.append((*_OLD_PROPERTIES[name], [data]))
            elif name in (_ITEM_PROPERTIES, _ATTACHMENT_PROPERTIES):
                entries += _entries(cursor)
            elif name == _RECIPIENTS:
                recipients += (_entries(cursor) for _ in range(cursor.u32()))
        yield from read_item(collected(item, {}), (collected(each, {}) for each in recipients))
        for number, properties in enumerate((collected(each, {}) for each in attachments), 1):
            if content := properties.raw(ATTACHED_DATA):
                yield attachment(properties, number, partial(BytesIO, content), len(content))


def _attributes(data: bytes) -> Iterator[tuple[bool, int, bytes]]:
    cursor = Cursor(data, _OPENING_BYTES)
    while cursor.remaining > len(b"\r\n"):  # mail servers may add a line end
        level, name, _ = cursor.u8(), cursor.u16(), cursor.u16()
        content, _checksum = cursor.take(cursor.u32()), cursor.u16()
        yield level == 2, name, content


def _entries(cursor: Cursor) -> list[Entry]:
    entries: list[Entry] = []
    for _ in range(cursor.u32()):
        kind, number = cursor.u16(), cursor.u16()
        if number >= FIRST_NAMED:
            is_public = cursor.take(_GUID_BYTES) == _PUBLIC_STRINGS
            is_string, name = cursor.u32(), cursor.u32()
            if not is_string:
                number = NAMED | name
            elif is_public:
                number = USER_DEFINED | len(entries)
            _padded(cursor, name if is_string else 0)
        entries.append((number, kind, list(_values(cursor, kind))))
    return entries


def _values(cursor: Cursor, kind: int) -> Iterator[bytes]:
    single = kind & ~MANY
    has_size = single in (NARROW_TEXT, WIDE_TEXT, BINARY, _OBJECT)
    for _ in range(cursor.u32() if has_size or kind & MANY else 1):
        value = _padded(cursor, cursor.u32() if has_size else _FIXED_BYTES.get(single, 4))
        yield value[_GUID_BYTES:] if single == _OBJECT else value


def _padded(cursor: Cursor, size: int) -> bytes:
    return cursor.take(size + -size % 4)[:size]
