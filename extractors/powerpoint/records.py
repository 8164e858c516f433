"""The nested records of a PPT, and which of them the last save left in use."""

from collections.abc import Iterator
from dataclasses import dataclass
from struct import Struct

from extractors.binary import Cursor
from extractors.failures import damaged

_HEADER = Struct("<HHI")
_CONTAINER_VERSION = 0xF
_TAG_DATA = 5003  # holds records, such as comments, without saying so
_DIRECTORY = 6002


@dataclass(frozen=True, slots=True)
class Record:
    kind: int
    instance: int
    is_container: bool
    view: memoryview
    offset: int  # within its container

    @property
    def body(self) -> bytes:
        return bytes(self.view)

    def children(self) -> Iterator["Record"]:
        return records(self.view) if self.is_container else iter(())

    def find(self, kind: int) -> Iterator["Record"]:
        """The records of a kind, at any depth."""
        for child in self.children():
            if child.kind == kind:
                yield child
            else:
                yield from child.find(kind)

    def body_of(self, kind: int) -> bytes:
        return next((record.body for record in self.find(kind)), b"")


def records(view: memoryview) -> Iterator[Record]:
    offset = 0
    while offset + _HEADER.size <= len(view):
        options, kind, size = _HEADER.unpack_from(view, offset)
        instance, version = divmod(options, 16)
        start = offset + _HEADER.size
        if start + size > len(view):
            raise damaged()
        is_container = version == _CONTAINER_VERSION or kind == _TAG_DATA
        yield Record(kind, instance, is_container, view[start : start + size], offset)
        offset = start + size


def current_records(top: list[Record]) -> dict[int, Record]:
    """By their numbers. Each quick save appends what changed, and a directory of it."""
    at_offset = {record.offset: record for record in top}
    current = {}
    for cursor in (Cursor(record.body) for record in top if record.kind == _DIRECTORY):
        while cursor.remaining:
            count, first = divmod(cursor.u32(), 1 << 20)
            for number in range(first, first + count):
                if record := at_offset.get(cursor.u32()):
                    current[number] = record
    return current
