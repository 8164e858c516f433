"""The objects in an IWA file: Protocol Buffers messages, compressed with Snappy.

Apple publishes no schema, so a field is known by its number alone.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from cramjam import snappy
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from extractors.binary import Cursor
from extractors.failures import damaged
from extractors.limits import MAX_IN_MEMORY_BYTES, Budget, too_many_bytes

_IDENTIFIER, _MESSAGE_INFOS = 1, 2  # of the header before each object
_TYPE, _LENGTH = 1, 3  # of one of its messages


class Message:
    """A path of field numbers leads into nested messages, and into each of a repeated one.

    >>> message = Message(b"\\x08\\x07\\x12\\x06\\x0a\\x04Brno")
    >>> message.number(1), message.texts(2, 1), message.texts(3)
    (7, ['Brno'], [])
    """

    def __init__(self, data: bytes) -> None:
        self._fields: dict[int, list[Any]] = {}
        for field in UnknownFieldSet(Empty.FromString(data)):
            self._fields.setdefault(field.field_number, []).append(field.data)

    def values(self, number: int, *inner: int) -> list[Any]:
        found = self._fields.get(number, [])
        return [each for data in found for each in Message(data).values(*inner)] if inner else found

    def messages(self, *path: int) -> list["Message"]:
        return list(map(Message, self.values(*path)))

    def texts(self, *path: int) -> list[str]:
        return [data.decode(errors="replace") for data in self.values(*path)]

    def references(self, *path: int) -> list[int]:
        """Give the identifiers of the objects that a field points to."""
        return self.values(*path, 1)

    def number(self, *path: int) -> int:
        return int(next(iter(self.values(*path)), 0))

    def data(self, *path: int) -> bytes:
        return b"".join(self.values(*path))


class Object(NamedTuple):
    type: int
    data: bytes

    @property
    def message(self) -> Message:
        return Message(self.data)


Objects = dict[int, Object]  # by identifier


def objects_in(packed: bytes, budget: Budget) -> Iterator[tuple[int, Object]]:
    stream = Cursor(_unpacked(packed, budget))
    while stream.remaining:
        header = Message(stream.take(_varint(stream)))
        first, *_patches = (
            Object(info.number(_TYPE), stream.take(info.number(_LENGTH)))
            for info in header.messages(_MESSAGE_INFOS)
        )
        yield header.number(_IDENTIFIER), first


def _unpacked(packed: bytes, budget: Budget) -> bytes:
    """Each chunk has a zero and three bytes of length before it, and no checksum."""
    chunks, unpacked = Cursor(packed), bytearray()
    while chunks.remaining:
        if chunks.u8():
            raise damaged()
        chunk = chunks.take(int.from_bytes(chunks.take(3), "little"))
        budget.spend_bytes(size := snappy.decompress_raw_len(chunk))
        if len(unpacked) + size > MAX_IN_MEMORY_BYTES:
            raise too_many_bytes(MAX_IN_MEMORY_BYTES)
        unpacked += bytes(snappy.decompress_raw(chunk))
    return bytes(unpacked)


def _varint(stream: Cursor) -> int:
    number = 0
    for shift in range(0, 64, 7):
        number |= ((byte := stream.u8()) & 0x7F) << shift
        if byte < 0x80:
            break
    return number
