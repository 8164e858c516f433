"""7z archives. py7zr reads the list and decompresses; left to itself it unpacks all at once."""
# ruff: noqa: N999 (a reader is named after its format)

from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import IO, Any, BinaryIO, cast

from py7zr import SevenZipFile
from py7zr.exceptions import PasswordRequired, UnsupportedCompressionMethodError

from extractors.archives.streams import CHUNK_BYTES, checked_chunks, stream_of
from extractors.archives.zip_entries import is_finder_metadata, unsupported_method
from extractors.failures import encrypted
from extractors.source import Member, Source


def read(source: Source) -> Iterator[Member]:
    try:
        archive = SevenZipFile(cast(BinaryIO, source.file))
    except PasswordRequired as error:  # even for the names
        raise encrypted() from error
    with archive:
        if not (streams := archive.header.main_streams):
            return
        sizes = iter(streams.packinfo.packsizes)
        start = archive.afterheader + streams.packinfo.packpos
        for folder in streams.unpackinfo.folders:
            size = sum(next(sizes) for _ in folder.packed_indices)
            yield from _SolidBlock(source, folder, start, size).members()
            folder.decompressor = None  # frees its dictionary
            start += size


class _SolidBlock:
    """Files that were compressed as one stream, and so can only be unpacked in order."""

    def __init__(self, source: Source, folder: Any, start: int, size: int) -> None:
        self._source = source
        self._folder = folder
        self._packed_size = size
        self._position = 0
        source.file.seek(start)

    def members(self) -> Iterator[Member]:
        entries = list(self._folder.files or ())
        offsets = accumulate((entry.uncompressed for entry in entries), initial=0)
        for entry, offset in zip(entries, offsets, strict=False):
            if not entry.is_symlink and not is_finder_metadata(entry.filename):
                yield Member(entry.filename, entry.uncompressed, partial(self._open, entry, offset))

    def _open(self, entry: Any, offset: int) -> IO[bytes]:
        passed_over = offset - self._position
        self._source.budget.spend_bytes(passed_over)
        for _ in checked_chunks(self._read, passed_over, crc=None):
            pass
        return stream_of(checked_chunks(self._read, entry.uncompressed, entry.crc32))

    def _read(self, most: int) -> bytes:
        file, decompressor = self._source.file, self._decompressor()
        # It reads a block at every call. A smaller one than it gives out cannot pile up.
        decompressor.block_size = max(min(most, CHUNK_BYTES) // 64, 64)
        while True:
            before = file.tell()
            if (chunk := decompressor.decompress(file, most)) or file.tell() == before:
                self._position += len(chunk)
                return bytes(chunk)

    def _decompressor(self) -> Any:
        try:
            return self._folder.get_decompressor(self._packed_size)
        except PasswordRequired as error:
            raise encrypted() from error
        except UnsupportedCompressionMethodError as error:
            raise unsupported_method() from error
