"""The blocks that a PST has freed but not yet overwritten. pypff does not give them."""

import re
from collections.abc import Iterator
from struct import Struct
from typing import IO, NamedTuple
from zlib import crc32

from extractors.binary import u16
from extractors.blocks import Status
from extractors.failures import UnreadableError
from extractors.limits import MAX_IN_MEMORY_BYTES

SLOT_BYTES = 64  # what one bit of an allocation map stands for
MAX_BLOCK_BYTES = 8192

_FIRST_MAP, _MAP_BYTES, _MAP_KIND = 0x4400, 496, 0x84
_MAPPED_BYTES = _MAP_BYTES * 8 * SLOT_BYTES
_FIRST_UNICODE_VERSION, _FIRST_4K_VERSION = 21, 36
_IS_LIST = 2  # in a block's ID: it holds the IDs of others
_PLAIN, _PERMUTED = 0, 1
# The format's fixed substitution of bytes, which it calls compressible encryption.
UNPERMUTED = bytes.fromhex(
    "47f1b4e60b6a7248854e9eebe2f89453e0bba002e85a09abdbe3bac67cc310dd"
    "39059630f53760828cc9134a6b1df3fb8f2697ca911701c4322d6e3195ffd923"
    "d1005e79dc443b1a28c5615720903d83b943be67d2464276c06d5b7eb20f1629"
    "3ca903540dda5ddff6b7c762cd8d06d3695c86d614f7a56675acb1e94521700c"
    "879f74a4224c6fbf1f56aa2eb3783350b0a392bccf191ca763cb1e4d3e4b1b9b"
    "4fe7f0eead3ab55904ea40552551e57a893868527bfc27aed7bdfa07f4cc8e5f"
    "ef359c842b15d5773449b6120a7f7188fd9d18417d93d8582ccefe24afdeb836"
    "c8a180a69998a82f0e816573e4c2a28ad4e111d0088b2af2ed9a643fc16cf9ec"
)


class _Layout(NamedTuple):
    trailer: Struct  # a block's size and signature, then its checksum and ID in either order
    listed_id: Struct
    map_start: int
    map_kind_at: int
    encoding_at: int


_UNICODE = _Layout(Struct("<HHIQ"), Struct("<Q"), 0, 496, 513)
_ANSI = _Layout(Struct("<HHII"), Struct("<I"), 4, 500, 461)


def freed_values(file: IO[bytes]) -> Iterator[bytes]:
    """The data of each freed block. Those of a long value are joined, if their list is left."""
    header = _read_at(file, 0, 564)
    layout = _UNICODE if u16(header, 10) >= _FIRST_UNICODE_VERSION else _ANSI
    if u16(header, 10) >= _FIRST_4K_VERSION:
        raise _not_searched()
    blocks = dict(_freed_blocks(file, layout))
    if blocks and header[layout.encoding_at] not in (_PLAIN, _PERMUTED):
        raise _not_searched()
    table = UNPERMUTED if header[layout.encoding_at] == _PERMUTED else None
    for number in [number for number in blocks if number & _IS_LIST]:
        listing = _read_at(file, *blocks.pop(number))
        if listing.startswith(b"\1\1") and len(listing) % layout.listed_id.size == 0:
            parts = [part for (part,) in layout.listed_id.iter_unpack(listing[8:])]
            spans = [blocks.pop(part) for part in parts if part in blocks and not part & _IS_LIST]
            if spans and sum(size for _, size in spans) <= MAX_IN_MEMORY_BYTES:
                yield b"".join(_read_at(file, *span) for span in spans).translate(table)
    yield from (_read_at(file, *span).translate(table) for span in blocks.values())


def _not_searched() -> UnreadableError:
    return UnreadableError(Status.UNSUPPORTED, "purged mail is not read in this kind of store")


def _freed_blocks(file: IO[bytes], layout: _Layout) -> Iterator[tuple[int, tuple[int, int]]]:
    """The ID, offset and size of each. A block ends in a trailer whose checksum proves it whole."""
    for offset, data in _free_stretches(file, layout):
        for end in range(SLOT_BYTES, len(data) + 1, SLOT_BYTES):
            size, _, *rest = layout.trailer.unpack_from(data, end - layout.trailer.size)
            checksum, number = rest if layout is _UNICODE else reversed(rest)
            start = (end - layout.trailer.size - size) // SLOT_BYTES * SLOT_BYTES
            is_possible = 0 < size < MAX_BLOCK_BYTES and start >= 0
            if is_possible and _checksum(data[start : start + size]) == checksum:
                yield number, (offset + start, size)


def _free_stretches(file: IO[bytes], layout: _Layout) -> Iterator[tuple[int, bytes]]:
    position = _FIRST_MAP
    while len(page := _read_at(file, position, 512)) == 512:
        if page[layout.map_kind_at] == _MAP_KIND:
            bits = "".join(f"{byte:08b}" for byte in page[layout.map_start :][:_MAP_BYTES])
            for free in re.finditer("0+", bits):
                offset = position + SLOT_BYTES * free.start()
                yield offset, _read_at(file, offset, SLOT_BYTES * len(free[0]))
        position += _MAPPED_BYTES


def _checksum(data: bytes) -> int:
    return crc32(data, 0xFFFFFFFF) ^ 0xFFFFFFFF


def _read_at(file: IO[bytes], offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(size)
