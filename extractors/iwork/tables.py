"""The cells of a table. A text cell holds a key into one of the table's lists of strings."""

import struct
from collections.abc import Iterator
from decimal import Decimal

from extractors.binary import u32
from extractors.blocks import Status
from extractors.failures import UnreadableError
from extractors.iwork.dates import date_text
from extractors.iwork.objects import Message, Objects
from extractors.limits import MAX_COLUMNS, Budget
from extractors.tables.cells import cell_text

_COLUMNS, _STORE = 7, 4  # of a table's model
_TILES, _TILE_ROWS, _STRINGS, _RICH_TEXTS = (3, 1), (3, 2), 4, 17  # of its store
_TILE_NUMBER, _TILE = 1, 2
_USUAL_TILE_ROWS = 256
_ROWS = 5  # of a tile
_INDEX, _OLD_CELLS, _OLD_OFFSETS, _CELLS, _OFFSETS, _HAS_WIDE_OFFSETS = 1, 3, 4, 6, 7, 8  # of a row
_ENTRIES, _SEGMENTS = 3, 4  # of a list
_KEY, _STRING, _RICH_TEXT = 1, 3, 9  # of an entry
_STORAGE, _TEXT = 1, 3
_NO_CELL = 0xFFFF

# A cell has flags that tell which of these follow its header, in this order: flag, name, bytes.
_FIELDS = (
    (0x1, "decimal", 16),
    (0x2, "double", 8),
    (0x4, "seconds", 8),
    (0x8, "string", 4),
    (0x10, "rich text", 4),
)
_FIELDS_BEFORE_2019 = (
    *((flag, "", 4) for flag in (0x2, 0x4, 0x8, 0x80, 0x100, 0x400, 0x800)),
    (0x200, "rich text", 4),
    *((flag, "", 4) for flag in (0x1000, 0x2000)),
    (0x10, "string", 4),
    (0x20, "double", 8),
    (0x40, "seconds", 8),
)
_HEADER_BYTES = 12
_TEXT_CELL, _DATE_CELL, _BOOLEAN_CELL, _RICH_TEXT_CELL = 3, 5, 6, 9
_DECIMAL_BIAS, _MANTISSA_BITS = 6176, 113


class Table:
    def __init__(self, model: Message, objects: Objects, budget: Budget) -> None:
        self._objects, self._budget = objects, budget
        self._store = Message(model.data(_STORE))
        self._columns = min(model.number(_COLUMNS), MAX_COLUMNS)
        self._strings = {
            entry.number(_KEY): "".join(entry.texts(_STRING)) for entry in self._entries(_STRINGS)
        }
        self._storages = {
            entry.number(_KEY): storage
            for entry in self._entries(_RICH_TEXTS)
            for payload in entry.references(_RICH_TEXT)
            for storage in objects[payload].message.references(_STORAGE)
        }
        self.storages_read: set[int] = set()
        self._keys_read: set[int] = set()

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Give each stored row with its index."""
        tile_rows = self._store.number(*_TILE_ROWS) or _USUAL_TILE_ROWS
        for tile in self._store.messages(*_TILES):
            [identifier] = tile.references(_TILE)
            for data in self._objects[identifier].message.values(_ROWS):
                cells = self._cells(row := Message(data))
                # Any number of cells may point to one long text.
                self._budget.spend_bytes(len(data) + sum(map(len, cells)))
                yield tile.number(_TILE_NUMBER) * tile_rows + row.number(_INDEX), cells

    def unused_strings(self) -> list[str]:
        """Give those that none of the rows read so far has shown."""
        return [text for key, text in self._strings.items() if key not in self._keys_read]

    def _entries(self, field: int) -> Iterator[Message]:
        for identifier in filter(None, self._store.references(field)):
            whole = self._objects[identifier].message
            yield from whole.messages(_ENTRIES)
            for segment in dict.fromkeys(whole.references(_SEGMENTS)):
                yield from self._objects[segment].message.messages(_ENTRIES)

    def _cells(self, row: Message) -> list[str]:
        cells, offsets = row.data(_CELLS), row.data(_OFFSETS)
        unit = 4 if row.number(_HAS_WIDE_OFFSETS) else 1
        if not offsets:
            cells, offsets, unit = row.data(_OLD_CELLS), row.data(_OLD_OFFSETS), 1
        return [
            "" if offset == _NO_CELL else self._cell(cells, unit * offset)
            for [offset] in struct.iter_unpack("<H", offsets[: 2 * self._columns])
        ]

    def _cell(self, cells: bytes, start: int) -> str:
        type, fields = _cell_fields(cells, start)
        if type == _TEXT_CELL and "string" in fields:
            self._keys_read.add(key := u32(fields["string"]))
            return self._strings.get(key, "")
        if type == _RICH_TEXT_CELL and "rich text" in fields:
            self.storages_read.add(storage := self._storages[u32(fields["rich text"])])
            return "".join(self._objects[storage].message.texts(_TEXT))
        if type == _DATE_CELL and "seconds" in fields:
            return date_text(*struct.unpack("<d", fields["seconds"]))
        if "decimal" in fields:
            return _decimal(fields["decimal"])
        if "double" in fields:
            [number] = struct.unpack("<d", fields["double"])
            return cell_text(bool(number) if type == _BOOLEAN_CELL else number)
        return ""


def _cell_fields(cells: bytes, start: int) -> tuple[int, dict[str, bytes]]:
    """Give the type of the cell that starts there, and its fields by name."""
    version = cells[start]
    if not 2 <= version <= 5:
        raise UnreadableError(Status.UNSUPPORTED, "the table's cells are in an unknown format")
    flags = u32(cells, start + (8 if version == 5 else 4))
    fields, position = {}, start + _HEADER_BYTES
    for flag, name, size in _FIELDS if version == 5 else _FIELDS_BEFORE_2019:
        if flags & flag:
            fields[name] = cells[position : position + size]
            position += size
    return cells[start + (1 if version >= 4 else 2)], fields


def _decimal(data: bytes) -> str:
    """Read an IEEE 754 decimal128, which keeps all the digits of a card number.

    >>> _decimal((6175 << 113 | 1250).to_bytes(16, "little"))
    '125'
    """
    high, mantissa = divmod(int.from_bytes(data, "little"), 1 << _MANTISSA_BITS)
    is_negative, exponent = divmod(high, 1 << 14)
    number = Decimal(-mantissa if is_negative else mantissa).scaleb(exponent - _DECIMAL_BIAS)
    return f"{number.normalize():f}" if number == number.to_integral() else cell_text(float(number))
