"""Where a DOC keeps what, as its opening block tells."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from struct import unpack_from
from typing import Self

from extractors.binary import Cursor, u16
from extractors.failures import encrypted
from extractors.ole.storage import Storage

_FIRST_97_VERSION = 106
_IS_ENCRYPTED, _HAS_SECOND_TABLE = 0x100, 0x200
_STORIES = 8


class Structure(IntEnum):
    """Positions in the list of structures."""

    HEADERS = 11
    CHARACTER_PAGES = 12
    PARAGRAPH_PAGES = 13
    PIECES = 33
    COMMENT_AUTHORS = 36
    DRAWINGS = 50
    VARIABLES = 60


@dataclass(frozen=True, slots=True)
class Layout:
    stream: bytes
    table: bytes
    is_old: bool  # from Word 6 or 95, which have one stream and no Unicode

    @classmethod
    def of(cls, root: Storage) -> Self:
        stream = root.read("WordDocument")
        flags = u16(stream, 0x0A)
        if flags & _IS_ENCRYPTED:
            raise encrypted()
        if u16(stream, 2) < _FIRST_97_VERSION:
            return cls(stream, stream, is_old=True)
        table = root.read("1Table" if flags & _HAS_SECOND_TABLE else "0Table")
        return cls(stream, table, is_old=False)

    def story_lengths(self) -> tuple[int, ...]:
        return unpack_from(f"<{_STORIES}I", self.stream, 0x34 if self.is_old else 0x4C)

    def structure(self, which: Structure) -> bytes:
        start, size = unpack_from("<II", self.stream, (0x58 if self.is_old else 0x9A) + 8 * which)
        return Cursor(self.table, start).take(size)

    def comment_authors(self) -> Iterator[str]:
        cursor = Cursor(self.structure(Structure.COMMENT_AUTHORS))
        while cursor.remaining:
            yield cursor.wide(cursor.u16())

    def variables(self) -> Iterator[str]:
        """All the names come first, each with four unused bytes, and then all the values."""
        if data := self.structure(Structure.VARIABLES):
            cursor = Cursor(data, 6)
            names = []
            for _ in range(u16(data, 2)):
                names.append(cursor.wide(cursor.u16()))
                cursor.take(4)
            yield from (f"{name}: {cursor.wide(cursor.u16())}" for name in names)
