"""A member's bytes, unpacked once, from start to end, and never to a disk."""

import io
from collections.abc import Callable
from typing import IO, TYPE_CHECKING

from extractors.blocks import Status
from extractors.failures import UnreadableError
from extractors.limits import MAX_IN_MEMORY_BYTES, MIB, Budget, too_many_bytes

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

HEAD_BYTES = 16 * MIB
STEP_BYTES = 1 << 16  # at most this much is lost with the damage that follows it


class Unpacking(io.RawIOBase):
    """Keeps the head of packed data in memory, where a reader may seek, and streams the rest.

    A failure is held back until what was unpacked before it has been read.
    """

    def __init__(self, packed: IO[bytes], size: int | None, budget: Budget) -> None:
        self._packed = packed
        self._declared_size = size
        self._budget = budget
        self._position = self._unpacked = 0
        self.failure: Exception | None = None
        budget.spend_bytes(size or 0)
        self.head = self._unpack_to(io.BytesIO(), HEAD_BYTES + 1).getvalue()

    @property
    def is_large(self) -> bool:
        return len(self.head) > HEAD_BYTES

    @property
    def size(self) -> int:
        return self._declared_size or self._unpacked

    def whole(self, open_in_place: Callable[[], IO[bytes]] | None) -> IO[bytes]:
        """For a reader that jumps about."""
        if self.is_large and open_in_place:
            in_place = open_in_place()
            self._declared_size = in_place.seek(0, io.SEEK_END)
            return in_place
        file = io.BytesIO(self.head)
        if self.is_large and self.size <= MAX_IN_MEMORY_BYTES:
            file.seek(0, io.SEEK_END)
            self._unpack_to(file, MAX_IN_MEMORY_BYTES + 1)
        if self.size > MAX_IN_MEMORY_BYTES:
            raise too_many_bytes(MAX_IN_MEMORY_BYTES)
        return file

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        data = self.head[self._position : self._position + len(view)]
        if not data:
            if self._position < self._unpacked:
                raise UnreadableError(Status.TOO_LARGE, "too large to be read while packed")
            while self._unpacked < self._position and self._unpack(self._position - self._unpacked):
                pass
            data = self._unpack(len(view))
        view[: len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self.size}[whence]
        self._position = origin + offset
        return self._position

    def _unpack_to(self, file: io.BytesIO, size: int) -> io.BytesIO:
        while file.tell() < size and file.write(self._unpack(size - file.tell())):
            pass
        return file

    def _unpack(self, most: int) -> bytes:
        """Some more bytes; none at the end, or after a failure."""
        if self.failure:
            return b""
        try:
            # `read` would drop what it had gathered when it met the damage.
            data: bytes = getattr(self._packed, "read1", self._packed.read)(min(most, STEP_BYTES))
            paid_for = max(self._declared_size or 0, self._unpacked)
            self._budget.spend_bytes(max(self._unpacked + len(data) - paid_for, 0))
        except MemoryError:
            raise
        except Exception as error:
            self.failure = error
            return b""
        self._unpacked += len(data)
        return data
