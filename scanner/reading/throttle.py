"""Limits the rate of reading, and tells the supervisor that a worker is making progress."""

import io
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_double
from dataclasses import dataclass, field
from multiprocessing.sharedctypes import RawValue
from typing import TYPE_CHECKING

from scanner.settings import MB
from scanner.sources.protocol import OpenFile

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

LONGEST_READ = 256 * 1024
LONGEST_SLEEP_SECONDS = 0.1
NOT_WAITING = -1
MOST_PASSES = 8  # a parser that has read a file so many times over is going round in circles


class Throttle:
    """Shares one read rate among processes. It has no lock, which a killed one would keep."""

    def __init__(self, megabytes_a_second: float) -> None:
        self._rate, self._free_at = RawValue(c_double), RawValue(c_double)
        self.set_rate(megabytes_a_second)

    def set_rate(self, megabytes_a_second: float) -> None:
        self._rate.value = megabytes_a_second * MB

    def book(self, size: int) -> float:
        """Reserve bytes, and give the time by which the rate allows them."""
        seconds = size / self._rate.value
        self._free_at.value = max(self._free_at.value, time.monotonic()) + seconds
        return self._free_at.value


@dataclass(frozen=True)
class Pace:
    """Holds the callbacks through which reading reports progress, and its limit on the rate."""

    progressed: Callable[[], None] = field(default=lambda: None)
    throttle: Throttle | None = None
    awaits: Callable[[int], None] = field(default=lambda _: None)

    @contextmanager
    def on_drive(self, offset: int = 0) -> Iterator[None]:
        """Mark calls to the drive, so that a stall in them is not blamed on the file's content."""
        self.awaits(offset)
        try:
            yield
        finally:
            self.awaits(NOT_WAITING)

    def wait_for(self, size: int) -> None:
        until = self.throttle.book(size) if self.throttle else 0
        while (left := until - time.monotonic()) > 0:
            time.sleep(min(left, LONGEST_SLEEP_SECONDS))
            self.progressed()


class PacedFile(io.RawIOBase):
    """Reads a file at the allowed rate, and reports each call to the source."""

    def __init__(self, file: OpenFile, size: int, pace: Pace) -> None:
        self._file, self._pace = file, pace
        self._progress_left = MOST_PASSES * size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with self._pace.on_drive():  # which knows where the end is
            return self._file.seek(offset, whence)

    def readinto(self, buffer: "WriteableBuffer") -> int:
        with self._pace.on_drive(self._file.tell()):
            size = self._file.readinto(memoryview(buffer)[:LONGEST_READ])
        self._pace.wait_for(size)
        self._progress_left -= size
        if size and self._progress_left >= 0:
            self._pace.progressed()
        return size
