"""Files to read from, made of data that a decompressor gives piece by piece."""

import io
from collections.abc import Callable, Iterator
from typing import IO, TYPE_CHECKING
from zlib import crc32

from extractors.failures import damaged

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK_BYTES = 1 << 18


def stream_of(chunks: Iterator[bytes]) -> IO[bytes]:
    """
    >>> stream_of(iter([b"Ja", b"na"])).read()
    b'Jana'
    """
    return io.BufferedReader(_Chunks(chunks))


def checked_chunks(read: Callable[[int], bytes], size: int, crc: int | None) -> Iterator[bytes]:
    """Exactly `size` bytes with that checksum, from a `read` that gives none only at its end."""
    checksum = 0
    while size and (chunk := read(min(size, CHUNK_BYTES))):
        size -= len(chunk)
        checksum = crc32(chunk, checksum)
        yield chunk
    if size or crc not in (None, checksum):
        raise damaged()


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._current = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if size := self._current.readinto(buffer):
            return size
        self._current = io.BytesIO(next(self._chunks, b""))
        return self._current.readinto(buffer)
