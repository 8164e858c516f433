"""Entries of a ZIP container, be it an archive or an Office document."""

import re
import zlib
from bz2 import BZ2Decompressor
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from io import BytesIO
from itertools import count
from lzma import FORMAT_ALONE, LZMADecompressor
from struct import unpack
from typing import IO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, ZipFile, ZipInfo

from inflate64 import Inflater

from extractors.archives.streams import CHUNK_BYTES, checked_chunks, seekable_file_of, stream_of
from extractors.blocks import Status
from extractors.failures import UnreadableError, encrypted
from extractors.limits import MAX_IN_MEMORY_BYTES, MIB
from extractors.source import Member

LARGE_ENTRY_BYTES = 48 * MIB
PIECE_BYTES = MIB

_CACHED_PIECES = 16
_STEP_BYTES = 4096  # packed ones, each of which may stand for a thousand
_NAME_LENGTH_OFFSET = 26  # in an entry's own header, and that of its extra field follows
_FINDER_METADATA = re.compile(r"^__MACOSX/(.*/)?\._[^/]*$|(^|/)\.DS_Store$")
_ENCRYPTED_FLAG = 0x1
_COMMON_METHODS = (ZIP_STORED, ZIP_DEFLATED)
_ZIP_DEFLATE64 = 9
_INFLATED_AT_ONCE = 512  # packed bytes, each of which may stand for 29,000
_LZMA_VERSION_BYTES, _LZMA_PROPERTIES_BYTES = 4, 5
_LZMA_UNKNOWN_SIZE = b"\xff" * 8


def open_entry(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise encrypted()
    if entry.compress_type in _COMMON_METHODS:
        return archive.open(entry)
    if entry.compress_type in (ZIP_BZIP2, ZIP_LZMA, _ZIP_DEFLATE64):
        return stream_of(_bounded_chunks(archive, entry))
    raise unsupported_method()


def unsupported_method() -> UnreadableError:
    return UnreadableError(Status.UNSUPPORTED, "the compression method is not supported")


def is_finder_metadata(name: str) -> bool:
    """Whether macOS added the file to an archive, to keep icons and the like."""
    return _FINDER_METADATA.search(name) is not None


def as_member(
    archive: ZipFile, entry: ZipInfo, *, inline: bool = False, hidden: bool = False
) -> Member:
    opener = partial(open_entry, archive, entry)
    member = Member(entry.filename, entry.file_size, opener, inline, hidden)
    # Any other is held in memory, which is quicker.
    if entry.compress_type in _COMMON_METHODS and entry.file_size > LARGE_ENTRY_BYTES:
        return replace(member, open_in_place=partial(_open_in_place, archive, entry))
    return member


def _open_in_place(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    """Unpack an entry once, noting the inflater's state now and then, to go on from there later."""
    file = archive.fp
    assert file
    file.seek(entry.header_offset + _NAME_LENGTH_OFFSET)
    start = sum(unpack("<HH", file.read(4))) + file.tell()
    end = start + entry.compress_size
    states = {0: (start, zlib.decompressobj(-zlib.MAX_WBITS))}  # before each piece

    @lru_cache(_CACHED_PIECES)
    def piece(number: int) -> bytes:
        offset, inflater = states[number][0], states[number][1].copy()
        file.seek(offset)
        data = bytearray()
        while len(data) < PIECE_BYTES and (packed := file.read(min(end - offset, _STEP_BYTES))):
            offset += len(packed)
            data += inflater.decompress(packed) if entry.compress_type == ZIP_DEFLATED else packed
        states[number + 1] = offset, inflater
        return bytes(data)

    pieces = map(piece, count())
    checked = checked_chunks(lambda _: next(pieces), entry.file_size, entry.CRC)
    return seekable_file_of(piece, map(len, checked))


def _bounded_chunks(archive: ZipFile, entry: ZipInfo) -> Iterator[bytes]:
    """zipfile lacks Deflate64 and unpacks the others without any bound, so it only finds them."""
    as_stored = ZipInfo(entry.orig_filename)
    as_stored.header_offset = entry.header_offset
    as_stored.file_size = as_stored.compress_size = entry.compress_size
    with archive.open(as_stored) as packed:
        decompressor = _decompressor(entry.compress_type, packed)

        def read(most: int) -> bytes:
            while True:
                is_hungry = decompressor.needs_input
                data = packed.read(CHUNK_BYTES) if is_hungry else b""
                if (chunk := decompressor.decompress(data, most)) or (is_hungry and not data):
                    return chunk

        yield from checked_chunks(read, entry.file_size, entry.CRC)


class _Deflate64Decompressor:
    """Gives inflate64, whose output has no bound, the interface of the standard decompressors."""

    def __init__(self) -> None:
        self._inflater = Inflater()
        self._packed, self._unpacked = BytesIO(), BytesIO()
        self._piece = bytearray(_INFLATED_AT_ONCE)  # reused: inflate64 never frees its input
        self.needs_input = True

    def decompress(self, data: bytes, max_length: int) -> bytes:
        if data:
            self._packed = BytesIO(data)
        while not (chunk := self._unpacked.read(max_length)):
            if not (size := self._packed.readinto(self._piece)):
                break
            piece = self._piece if size == len(self._piece) else self._piece[:size]
            self._unpacked = BytesIO(self._inflater.inflate(piece))
        self.needs_input = not chunk
        return chunk


def _decompressor(
    method: int, packed: IO[bytes]
) -> BZ2Decompressor | LZMADecompressor | _Deflate64Decompressor:
    if method == _ZIP_DEFLATE64:
        return _Deflate64Decompressor()
    return _lzma(packed) if method == ZIP_LZMA else BZ2Decompressor()


def _lzma(packed: IO[bytes]) -> LZMADecompressor:
    packed.read(_LZMA_VERSION_BYTES)
    decompressor = LZMADecompressor(FORMAT_ALONE, memlimit=MAX_IN_MEMORY_BYTES)
    decompressor.decompress(packed.read(_LZMA_PROPERTIES_BYTES) + _LZMA_UNKNOWN_SIZE)
    return decompressor
