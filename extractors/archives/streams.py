"""Files to read from, made of data that a decoder gives piece by piece."""

import io
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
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


def seekable_file_of(piece: Callable[[int], bytes], sizes: Iterable[int]) -> IO[bytes]:
    """Give a file of pieces with these sizes, each of which is fetched by number when it is read.

    >>> file = seekable_file_of([b"Ja", b"na"].__getitem__, [2, 2])
    >>> file.seek(1), file.read()
    (1, b'ana')
    """
    return io.BufferedReader(_Pieces(piece, sizes))


def checked_chunks(read: Callable[[int], bytes], size: int, crc: int | None) -> Iterator[bytes]:
    """Exactly `size` bytes with that checksum, from a `read` that gives none only at its end."""
    checksum = 0
    while size > 0 and (chunk := read(min(size, CHUNK_BYTES))):
        size -= len(chunk)
        checksum = crc32(chunk, checksum)
        yield chunk
    if size or crc not in (None, checksum):
        raise damaged()


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._current = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if size := self._current.readinto(buffer):
            return size
        self._current = io.BytesIO(next(self._chunks, b""))
        return self._current.readinto(buffer)


class _Pieces(io.RawIOBase):
    def __init__(self, piece: Callable[[int], bytes], sizes: Iterable[int]) -> None:
        self._piece, self._starts = piece, list(accumulate(sizes, initial=0))
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._starts[-1]}
        self._position = max(origin[whence] + offset, 0)
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if self._position >= self._starts[-1]:
            return 0
        number = bisect(self._starts, self._position) - 1
        piece = io.BytesIO(self._piece(number))
        piece.seek(self._position - self._starts[number])
        size = piece.readinto(buffer)
        self._position += size
        return size
