from collections.abc import Mapping
from struct import pack

from tests.extractors.samples.msg import BODY, FILE_NAME, Item, typed
from tests.extractors.samples.ole import sized


def tnef_file(item: Item, attachments: Mapping[str, bytes] | None = None) -> bytes:
    data = b"\x78\x9f\x3e\x22\1\0" + _attribute(1, 0x89006, pack("<I", 0x10000))
    data += _attribute(1, 0x69003, _properties(item))
    for name, content in (attachments or {}).items():
        data += _attribute(2, 0x69002, bytes(14)) + _attribute(2, 0x18010, b"SHORT~1\0")
        data += _attribute(2, 0x6800F, content)
        data += _attribute(2, 0x69005, _properties({FILE_NAME: name}))
    return data


def _attribute(level: int, name: int, content: bytes) -> bytes:
    return pack("<BI", level, name) + sized(content) + pack("<H", sum(content) % 0x10000)


def _properties(item: Item) -> bytes:
    listing = pack("<I", len(item))
    for number, value in item.items():
        kind, data = typed(value)
        if isinstance(value, str | bytes):
            data = pack("<I", 1) + sized(data) + bytes(-len(data) % 4)
        listing += pack("<HH", kind, number) + data
    return listing


def sample(text: str) -> bytes:
    return tnef_file({BODY: text})
