"""Entries of a ZIP container, be it an archive or an Office document."""

import re
from bz2 import BZ2Decompressor
from collections.abc import Iterator
from functools import partial
from lzma import FORMAT_ALONE, LZMADecompressor
from typing import IO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, ZipFile, ZipInfo

from extractors.archives.streams import CHUNK_BYTES, checked_chunks, stream_of
from extractors.blocks import Status
from extractors.failures import UnreadableError, encrypted
from extractors.limits import MAX_IN_MEMORY_BYTES
from extractors.source import Member

_FINDER_METADATA = re.compile(r"^__MACOSX/(.*/)?\._[^/]*$|(^|/)\.DS_Store$")
_ENCRYPTED_FLAG = 0x1
_LZMA_VERSION_BYTES, _LZMA_PROPERTIES_BYTES = 4, 5
_LZMA_UNKNOWN_SIZE = b"\xff" * 8


def open_entry(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise encrypted()
    if entry.compress_type in (ZIP_STORED, ZIP_DEFLATED):
        return archive.open(entry)
    if entry.compress_type in (ZIP_BZIP2, ZIP_LZMA):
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
    return Member(entry.filename, entry.file_size, opener, inline, hidden)


def _bounded_chunks(archive: ZipFile, entry: ZipInfo) -> Iterator[bytes]:
    """zipfile would unpack bzip2 and LZMA without any bound, so it hands them over as they are."""
    as_stored = ZipInfo(entry.orig_filename)
    as_stored.header_offset = entry.header_offset
    as_stored.file_size = as_stored.compress_size = entry.compress_size
    with archive.open(as_stored) as packed:
        decompressor = _lzma(packed) if entry.compress_type == ZIP_LZMA else BZ2Decompressor()

        def read(most: int) -> bytes:
            while True:
                is_hungry = decompressor.needs_input
                data = packed.read(CHUNK_BYTES) if is_hungry else b""
                if (chunk := decompressor.decompress(data, most)) or (is_hungry and not data):
                    return chunk

        yield from checked_chunks(read, entry.file_size, entry.CRC)


def _lzma(packed: IO[bytes]) -> LZMADecompressor:
    packed.read(_LZMA_VERSION_BYTES)
    decompressor = LZMADecompressor(FORMAT_ALONE, memlimit=MAX_IN_MEMORY_BYTES)
    decompressor.decompress(packed.read(_LZMA_PROPERTIES_BYTES) + _LZMA_UNKNOWN_SIZE)
    return decompressor
