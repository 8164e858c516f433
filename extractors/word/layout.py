"""Where a DOC keeps what, as its opening block tells."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from struct import unpack_from
from typing import Self

from extractors.binary import Cursor, encoding_of, u16
from extractors.failures import encrypted
from extractors.ole.storage import Storage
from extractors.word.fields import string_table

_FIRST_97_VERSION = 106
_IS_ENCRYPTED, _HAS_SECOND_TABLE = 0x100, 0x200
_STORIES = 8
_LINKED_FILES = (1, 8, 9)  # among the associated strings: template, mail merge data and its header
_MACINTOSH = 256
# By the low byte of a document's language. Western languages are left out.
_LANGUAGE_CODE_PAGES = {
    **dict.fromkeys((0x05, 0x0E, 0x15, 0x18, 0x1A, 0x1B, 0x1C, 0x24), 1250),
    **dict.fromkeys((0x02, 0x19, 0x22, 0x23, 0x2F), 1251),
    **dict.fromkeys((0x25, 0x26, 0x27), 1257),
    0x08: 1253,
    0x1F: 1254,
    0x0D: 1255,
    0x01: 1256,
    0x11: 932,
    0x12: 949,
}


class Structure(IntEnum):
    """Positions in the list of structures."""

    HEADERS = 11
    CHARACTER_PAGES = 12
    PARAGRAPH_PAGES = 13
    ASSOCIATED_STRINGS = 32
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

    def old_encoding(self, declared: str | None) -> str:
        """The encoding of an old document's text, given that of its properties if they name one."""
        if u16(self.stream, 0x14) == _MACINTOSH and not (declared or "").startswith("mac"):
            return "mac-roman"
        if declared and not declared.startswith("utf"):
            return declared
        return encoding_of(_LANGUAGE_CODE_PAGES.get(self.stream[0x06], 1252))

    def story_lengths(self) -> tuple[int, ...]:
        return unpack_from(f"<{_STORIES}I", self.stream, 0x34 if self.is_old else 0x4C)

    def structure(self, which: Structure) -> bytes:
        start, size = unpack_from("<II", self.stream, (0x58 if self.is_old else 0x9A) + 8 * which)
        return Cursor(self.table, start).take(size)

    def comment_authors(self) -> Iterator[str]:
        cursor = Cursor(self.structure(Structure.COMMENT_AUTHORS))
        while cursor.remaining:
            yield cursor.wide(cursor.u16())

    def linked_files(self) -> list[str]:
        data = self.structure(Structure.ASSOCIATED_STRINGS)
        strings = enumerate(string_table(Cursor(data))) if data else ()
        return [text for index, text in strings if index in _LINKED_FILES]

    def variables(self) -> Iterator[str]:
        """All the names come first, each with four unused bytes, and then all the values."""
        if data := self.structure(Structure.VARIABLES):
            cursor = Cursor(data, 6)
            names = []
            for _ in range(u16(data, 2)):
                names.append(cursor.wide(cursor.u16()))
                cursor.take(4)
            yield from (f"{name}: {cursor.wide(cursor.u16())}" for name in names)
