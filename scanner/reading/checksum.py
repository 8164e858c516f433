"""Hashes a file's bytes as a parser reads them, so that a checksum seldom needs a second fetch."""

import io
from collections import OrderedDict
from typing import TYPE_CHECKING, BinaryIO

from scanner.keys import Key

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

BLOCK_BYTES = 64 * 1024
CACHED_BYTES = 16 * 2**20


class ChecksumStream(io.RawIOBase):
    """Keeps the blocks that were read last, so a file that fits is fetched once in any order.

    >>> key = Key()
    >>> content = ChecksumStream(io.BytesIO(b"minutes"), key)
    >>> content.seek(3), content.read(), content.checksum() == key.fingerprint("minutes")
    (3, b'utes', True)
    """

    def __init__(self, file: BinaryIO, key: Key) -> None:
        self._file, self._hasher = file, key.hasher()
        self._blocks: OrderedDict[int, bytes] = OrderedDict()  # by offset
        self._position = 0
        self.hashed = 0  # bytes from the start
        self.fetched = 0  # bytes, wherever they are

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_CUR:
            offset, whence = self._position + offset, io.SEEK_SET
        self._position = self._file.seek(offset, whence)
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        target, skipped = memoryview(buffer).cast("B"), self._position % BLOCK_BYTES
        piece = memoryview(self._block(self._position - skipped))[skipped : skipped + len(target)]
        target[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)

    def checksum(self) -> str:
        """Give a keyed hash of all the bytes, fetching those that are not hashed yet."""
        while self.hashed % BLOCK_BYTES == 0 and self._block(self.hashed):
            pass
        return self._hasher.hexdigest()

    def _block(self, offset: int) -> bytes:
        if offset not in self._blocks:
            self._file.seek(offset)
            self._blocks[offset] = self._file.read(BLOCK_BYTES)
            self.fetched += len(self._blocks[offset])
            while block := self._blocks.get(self.hashed):
                self._hasher.update(block)
                self.hashed += len(block)
            if len(self._blocks) > CACHED_BYTES // BLOCK_BYTES + 1:  # the last may be empty
                self._blocks.popitem(last=False)
        return self._blocks[offset]
