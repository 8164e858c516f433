"""The revision store of a OneNote section, as [MS-ONESTORE] describes it: pages and files."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from struct import unpack_from
from typing import NamedTuple
from uuid import UUID

from extractors.binary import Cursor
from extractors.failures import damaged, encrypted
from extractors.limits import Budget

_ROOT_LIST_OFFSET = 172
_FRAGMENT_START = bytes.fromhex("c4f4f7f5b17a56a4")
_FRAGMENT_HEADER_BYTES, _FRAGMENT_END_BYTES = 16, 20
_FILE_HEADER_BYTES = 36
# The sizes of a reference's offset and length, by their formats. Formats 2 and 3 count 8 bytes.
_OFFSET_BYTES, _LENGTH_BYTES = (8, 4, 2, 4), (4, 8, 1, 2)
_POINTS_TO_LIST = 2

# Types of nodes.
_SPACE, _REVISIONS, _REVISION_IN_CONTEXT = 0x008, (0x01B, 0x01E), 0x01F
_GUID, _ROOT, _KEY, _STORED_FILE, _FRAGMENT_END = 0x024, 0x05A, 0x07C, 0x094, 0x0FF
_OBJECTS, _FILE_OBJECTS = (0x0A4, 0x0A5, 0x0C4, 0x0C5), {0x072: 1, 0x073: 4}  # and a count's size
_CONTEXT_OFFSET, _CONTENT_ROLE = 46, 1

# Types of properties.
_FIXED_BYTES = {0x1: 0, 0x2: 0, 0x3: 1, 0x4: 2, 0x5: 4, 0x6: 8, 0xA: 0, 0xB: 4, 0xC: 0, 0xD: 4}
_BYTES, _OBJECT_ID, _OBJECT_IDS, _SETS, _SET = 0x7, 0x8, 0x9, 0x10, 0x11
_NO_SPACE_IDS, _HAS_MORE_IDS, _COUNT = 1 << 31, 1 << 30, 0xFFFFFF

Identifier = tuple[bytes, int]  # a GUID and a number


@dataclass(slots=True, eq=False)
class Object:
    """Its properties are known by their numbers."""

    type: int
    data: dict[int, bytes] = field(default_factory=dict)
    children: dict[int, list[Identifier]] = field(default_factory=dict)
    file: str = ""  # where a picture or an attachment is stored


@dataclass(slots=True)
class Space:
    """A page, or the section itself."""

    root: Identifier | None = None
    latest: dict[Identifier, Object] = field(default_factory=dict)
    of_all_revisions: list[Object] = field(default_factory=list)


class _Node(NamedTuple):
    type: int
    body: Cursor
    target: bytes  # what it points to


class Store:
    def __init__(self, data: bytes, budget: Budget) -> None:
        self._data, self._budget = data, budget
        self.files: dict[str, bytes] = {}  # by the references that objects have to them

    def spaces(self) -> Iterator[Space]:
        """Give each space as soon as it starts. It is whole when the next one has been given."""
        space, is_history = Space(), False
        guids: dict[int, bytes] = {}
        for type, body, target in self._nodes(self._fragment_at(_ROOT_LIST_OFFSET, self._data)):
            if type == _SPACE:
                yield (space := Space())
            elif type in _REVISIONS:
                is_history = False
            elif type == _REVISION_IN_CONTEXT:
                body.take(_CONTEXT_OFFSET)
                is_history = any(body.take(16))
            elif type == _GUID:
                index = body.u32()
                guids[index] = body.take(16)
            elif type == _ROOT:
                root = body.take(16), body.u32()
                space.root = root if body.u32() == _CONTENT_ROLE and not is_history else space.root
            elif type == _KEY:
                raise encrypted()
            elif type == _STORED_FILE:
                size = int.from_bytes(target[16:24], "little")
                reference = f"<ifndf>{{{UUID(bytes_le=body.take(16))}}}"
                self.files[reference] = Cursor(target, _FILE_HEADER_BYTES).take(size)
            elif type in _OBJECTS or type in _FILE_OBJECTS:
                identifier, found = _identifier(body.u32(), guids), Object(body.u32() & 0xFFFF)
                if type in _FILE_OBJECTS:
                    body.take(_FILE_OBJECTS[type])
                    found.file = body.wide(body.u32()).lower()
                else:
                    _read_object(Cursor(target), guids, found)
                space.of_all_revisions.append(found)
                if not is_history:
                    space.latest[identifier] = found

    def _nodes(self, fragment: bytes) -> Iterator[_Node]:
        """Give the nodes of a list, each followed by those of the list that it points to."""
        while fragment:
            if not fragment.startswith(_FRAGMENT_START):
                raise damaged()
            nodes = Cursor(fragment[_FRAGMENT_HEADER_BYTES:-_FRAGMENT_END_BYTES])
            while nodes.remaining >= 4:
                header = nodes.u32()
                type, size, base_type = header & 0x3FF, header >> 10 & 0x1FFF, header >> 27 & 0xF
                if type in (0, _FRAGMENT_END):
                    break
                body = Cursor(nodes.take(size - 4))
                target = self._target(body, header) if base_type else b""
                yield _Node(type, body, target)
                if base_type == _POINTS_TO_LIST:
                    yield from self._nodes(target)
            fragment = self._fragment_at(len(fragment) - _FRAGMENT_END_BYTES, fragment)

    def _fragment_at(self, position: int, holder: bytes) -> bytes:
        return self._chunk(*unpack_from("<QI", holder, position))

    def _target(self, body: Cursor, header: int) -> bytes:
        offset = _number(body, header >> 23 & 3, _OFFSET_BYTES)
        return self._chunk(offset, _number(body, header >> 25 & 3, _LENGTH_BYTES))

    def _chunk(self, offset: int, length: int) -> bytes:
        self._budget.spend_bytes(length)  # which also ends a list that leads back to itself
        return Cursor(self._data, offset).take(length) if length else b""


def _number(body: Cursor, format: int, sizes: tuple[int, ...]) -> int:
    return int.from_bytes(body.take(sizes[format]), "little") * (8 if format >= 2 else 1)


def _identifier(compact: int, guids: dict[int, bytes]) -> Identifier:
    return guids.get(compact >> 8, b""), compact & 0xFF


def _read_object(data: Cursor, guids: dict[int, bytes], found: Object) -> None:
    """The identifiers of objects, spaces and contexts stand before the properties that use them."""
    header = data.u32()
    identifiers = iter([_identifier(data.u32(), guids) for _ in range(header & _COUNT)])
    if not header & _NO_SPACE_IDS:
        data.take(4 * ((header := data.u32()) & _COUNT))
        if header & _HAS_MORE_IDS:
            data.take(4 * (data.u32() & _COUNT))
    _read_properties(data, identifiers, found)


def _read_properties(data: Cursor, identifiers: Iterator[Identifier], found: Object) -> None:
    for key in [data.u32() for _ in range(data.u16())]:
        number, type = key & 0x3FFFFFF, key >> 26 & 0x1F
        if type == _BYTES:
            found.data.setdefault(number, data.take(data.u32()))
        elif type in (_OBJECT_ID, _OBJECT_IDS):
            count = data.u32() if type == _OBJECT_IDS else 1
            found.children[number] = list(islice(identifiers, count))
        elif type in (_SET, _SETS):
            count = data.u32() if type == _SETS else 1
            data.take(4 if type == _SETS and count else 0)
            for _ in range(count):
                _read_properties(data, identifiers, found)
        else:
            data.take(_FIXED_BYTES[type])
