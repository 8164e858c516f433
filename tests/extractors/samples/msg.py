"""Outlook's items. Their properties are given by number."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from struct import pack

from extractors.ole.packing import packed
from tests.extractors.samples.ole import wide

Value = str | bytes | int | datetime
Item = Mapping[int, Value]

SUBJECT, BODY, RICH_BODY, HTML_BODY, FILE_NAME, FILE = 0x37, 0x1000, 0x1009, 0x1013, 0x3707, 0x3701


def typed(value: Value) -> tuple[int, bytes]:
    match value:
        case str():
            return 0x1F, wide(value)
        case bytes():
            return 0x102, value
        case int():
            return 0x03, pack("<I", value)
    return 0x40, pack("<Q", int((value - datetime(1601, 1, 1)).total_seconds()) * 10**7)


def recipient(name: str, address: str, role: int = 1) -> Item:
    return {0x3001: name, 0x3003: address, 0x0C15: role}


def attached_file(name: str, content: bytes) -> Item:
    return {0x3705: 1, FILE_NAME: name, FILE: content}


def streams(item: Item, header_bytes: int = 8) -> dict:
    fixed, variable = bytes(header_bytes), {}
    for number, value in item.items():
        kind, data = typed(value)
        if isinstance(value, str | bytes):
            variable[f"__substg1.0_{number:04X}{kind:04X}"] = data
            data = pack("<I", len(data))
        fixed += pack("<HHI8s", kind, number, 6, data)
    return {"__properties_version1.0": fixed, **variable}


def msg_streams(item: Item, recipients: Sequence[Item] = (), attachments: Sequence[Item] = ()):
    tree = streams(item, header_bytes=32)
    for kind, children in (("recip", recipients), ("attach", attachments)):
        for index, child in enumerate(children):
            tree[f"__{kind}_version1.0_#{index:08X}"] = streams(child)
    return tree


def sample(text: str) -> bytes:
    return packed(msg_streams({SUBJECT: "Hello", BODY: text}))
