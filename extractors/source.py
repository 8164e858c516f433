"""What a format's reader is given, and what it yields."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from typing import IO, Self

from extractors.blocks import Block, Gap
from extractors.limits import MIB, Budget, too_large


@dataclass(frozen=True, slots=True)
class Source:
    file: IO[bytes]
    size: int
    encoding: str  # meaningful for textual formats only
    budget: Budget

    def read_whole(self, limit: int) -> bytes:
        if self.size > limit:
            raise too_large("MiB", limit // MIB)
        self.file.seek(0)
        return self.file.read(self.size)


@dataclass(frozen=True, slots=True)
class Member:
    """A file inside a file. Readers only hand it over, so nesting is handled in one place."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]
    inline: bool = False  # shown within the text, as a logo is

    @classmethod
    def of_bytes(cls, name: str, data: bytes, *, inline: bool = False) -> Self:
        return cls(name, len(data), lambda: BytesIO(data), inline)


Piece = Block | Gap | Member
