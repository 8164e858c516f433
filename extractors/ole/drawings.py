"""Pictures and shape texts, which Word, Excel and PowerPoint keep in the same records.

Each program nests these records in its own way, so they are found by their headers.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from functools import partial
from io import BytesIO

from extractors.binary import string, u16, u32
from extractors.blocks import WHOLE_FILE, Block, PartKind
from extractors.limits import MAX_IN_MEMORY_BYTES
from extractors.ole.hyperlinks import HYPERLINK_CLASS, hyperlink_text
from extractors.source import Member
from extractors.text.stories import DESCRIPTIONS, PROMPTS, TEXT_BOX, Aside, aside_blocks

# A header's first four bytes name the kind. The fifth bit tells that a second checksum follows.
_PICTURE = re.compile(
    rb"(?:[\xa0\xb0\x20\x30][\x46\x6e][\x1d\x2a]|[\x00\x10]\x6e\x1e|[\x80\x90]\x7a\x1f"
    rb"|[\x40\x50]\x6e\x29|[\x40\x50]\x3d\x1a|[\x60\x70]\x21\x1b|[\x20\x30]\x54\x1c)\xf0"
)
_METAFILES = (0xF01A, 0xF01B, 0xF01C)
_BITMAP = 0xF01F
_HEADER_BYTES = 8
_CHECKSUM_BYTES = 16
_METAFILE_HEADER = struct.Struct("<I28xBx")  # size when unpacked; 0 if it is packed
_OPTIONS_TYPE = re.compile(rb"\x0b\xf0")
_OPTION = struct.Struct("<HI")
_HAS_DATA = 0x8000
_TEXT_OPTIONS = {0x0C0: TEXT_BOX, 0x381: DESCRIPTIONS, 0x38D: PROMPTS}
_LINK_OPTION = 0x382


def pictures(*streams: bytes) -> Iterator[Member]:
    records = (record for stream in streams for record in _picture_records(stream))
    for number, (kind, body) in enumerate(records, 1):
        yield Member(f"picture {number}", None, partial(_picture_file, kind, body), inline=True)


def bitmap_file(bitmap: bytes) -> bytes:
    """A BMP file from what follows its header. An offset of 0 lets the pixels follow."""
    return b"BM" + struct.pack("<I8x", 14 + len(bitmap)) + bitmap


def shape_blocks(stream: bytes) -> Iterator[Block]:
    return aside_blocks(shape_texts(stream), WHOLE_FILE)


def shape_texts(stream: bytes) -> Iterator[Aside]:
    """WordArt, watermarks, and the descriptions, links and tooltips of shapes."""
    end = 0
    for found in _OPTIONS_TYPE.finditer(stream, 2, len(stream) - 4):
        start = found.start() - 2
        count, version = divmod(u16(stream, start), 16)
        size = u32(stream, start + 4)
        if start >= end and version == 3 and count * _OPTION.size <= size < len(stream) - start - 7:
            end = start + _HEADER_BYTES + size
            yield from _option_texts(stream[start + _HEADER_BYTES : end], count)


def _option_texts(body: bytes, count: int) -> list[Aside]:
    texts = []
    position = count * _OPTION.size
    for option, size in _OPTION.iter_unpack(body[:position]):
        if option & _HAS_DATA:
            if label := _TEXT_OPTIONS.get(option & 0x3FFF):
                texts.append((label, string(body[position : position + size])))
            elif option & 0x3FFF == _LINK_OPTION and body.startswith(HYPERLINK_CLASS, position):
                texts.append((PartKind.LINKS, hyperlink_text(body[position : position + size])))
            position += size
    return texts if position <= len(body) else []


def _picture_records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    position = 0
    while found := _PICTURE.search(stream, position, len(stream) - 4):
        start = found.start() + _HEADER_BYTES
        end = start + u32(stream, found.end())
        if end <= len(stream):
            checksums = 2 if found[0][0] & 0x10 else 1
            yield u16(found[0], 2), stream[start + checksums * _CHECKSUM_BYTES : end]
        position = end if end <= len(stream) else found.end()


def _picture_file(kind: int, body: bytes) -> BytesIO:
    if kind not in _METAFILES:
        return BytesIO(bitmap_file(body[1:]) if kind == _BITMAP else body[1:])
    size, is_plain = _METAFILE_HEADER.unpack_from(body)
    data = body[_METAFILE_HEADER.size :]
    return BytesIO(data if is_plain else inflated(data, size))


def inflated(data: bytes, size: int) -> bytes:
    """Unpack no more than the declared size, and one byte past the most that is ever read."""
    return zlib.decompressobj().decompress(data, min(size, MAX_IN_MEMORY_BYTES) + 1)
