"""Writes the objects of Pages, Numbers and Keynote."""

import struct
from datetime import date
from itertools import accumulate

from cramjam import snappy

from tests.files import zip_file

STORAGE, BODY, NOTE, CELL = 2001, 0, 4, 5
TILE_ROWS = 256


def varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def message(*fields: tuple[int, int | str | bytes]) -> bytes:
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [varint(number << 3), varint(value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [varint(number << 3 | 2), varint(len(data)), data]
    return b"".join(parts)


def to(identifier: int) -> bytes:
    return message((1, identifier))


def storage(text: str, kind: int = BODY) -> tuple[int, bytes]:
    return STORAGE, message((1, kind), (3, text))


def iwa(objects: dict[int, tuple[int, bytes]]) -> bytes:
    stream = b""
    for identifier, (type, data) in objects.items():
        header = message((1, identifier), (2, message((1, type), (3, len(data)))))
        stream += varint(len(header)) + header + data
    chunks = (
        bytes(snappy.compress_raw(stream[at : at + 4096])) for at in range(0, len(stream), 4096)
    )
    return b"".join(b"\0" + len(chunk).to_bytes(3, "little") + chunk for chunk in chunks)


def _cell(value: object, strings: dict[str, int], version: int) -> bytes:
    if isinstance(value, str):
        key = strings.setdefault(value, len(strings) + 1)
        type, flag, old_flag, data = 3, 0x8, 0x10, struct.pack("<I", key)
    elif isinstance(value, date):
        seconds = (value - date(2001, 1, 1)).total_seconds()
        type, flag, old_flag, data = 5, 0x4, 0x40, struct.pack("<d", seconds)
    elif version == 5:
        type, flag, old_flag, data = 2, 0x1, 0, (6176 << 113 | value).to_bytes(16, "little")
    else:
        type, flag, old_flag, data = 2, 0, 0x20, struct.pack("<d", value)
    if version == 5:
        return struct.pack("<BB6xI", version, type, flag) + data
    style = bytes(4)
    return struct.pack("<BBBxI4x", version, type, type, old_flag | 0x2) + style + data


def numbers_file(rows: list[list[object]], version: int = 5, unused: str = "") -> bytes:
    strings = {unused: 1}
    stored = []
    for index, row in enumerate(rows):
        cells = [b"" if value is None else _cell(value, strings, version) for value in row]
        starts = zip(cells, accumulate(map(len, cells), initial=0), strict=False)
        offsets = b"".join(struct.pack("<h", start if cell else -1) for cell, start in starts)
        first = 6 if version == 5 else 3
        fields = (1, index % TILE_ROWS), (first, b"".join(cells)), (first + 1, offsets)
        stored.append((5, message(*fields)))
    tiles = {
        100 + number: (6002, message(*stored[at : at + TILE_ROWS]))
        for number, at in enumerate(range(0, len(rows), TILE_ROWS))
    }
    listed = message(*((1, message((1, key - 100), (2, to(key)))) for key in tiles))
    entries = message(*((3, message((1, key), (3, text))) for text, key in strings.items()))
    model = message((4, message((3, listed), (4, to(5)))), (7, len(rows[0])), (8, "Table 1"))
    document = {
        2: (2, message((1, "Staff"), (2, to(3)))),
        3: (6000, message((2, to(4)))),
        4: (6001, model),
    }
    parts = {"Document": document, "Tables/DataList": {5: (6005, entries)}, "Tables/Tile": tiles}
    return zip_file({f"Index/{name}.iwa": iwa(objects) for name, objects in parts.items()})


def staff_file(people: list[dict[str, str]]) -> bytes:
    names = ["Given name", "Family name", "Date of birth", "Street", "Postcode", "Town"]
    keys = ["given", "family", "born", "street", "postcode", "town", "email", "phone"]
    rows = [
        [date.fromisoformat(person[key]) if key == "born" else person[key] for key in keys]
        for person in people
    ]
    return numbers_file([[*names, "E-mail", "Phone"], *rows])


def sample(text: str) -> bytes:
    return zip_file({"Index/Document.iwa": iwa({1: storage(text)})})
