"""Writes a OneNote section of one page."""

import struct
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from uuid import UUID

HEADER_BYTES = 1024
GUID = bytes(range(16))
PAGE, OUTLINE, TEXT, INK, TABLE, ROW, CELL, ATTACHMENT = 0xB, 0xC, 0xE, 0x14, 0x22, 0x23, 0x24, 0x35


class Item(NamedTuple):
    type: int
    children: Iterable["Item | str"] = ()
    data: Mapping[int, bytes] = {}
    file: bytes = b""


def wide(text: str) -> bytes:
    return text.encode("utf-16-le")


def node(type: int, body: bytes = b"", base_type: int = 0) -> bytes:
    return struct.pack("<I", type | (len(body) + 4) << 10 | base_type << 27 | 1 << 31) + body


class Writer:
    def __init__(self) -> None:
        self.data = bytearray(HEADER_BYTES)
        self.stored_files: list[bytes] = []
        self.last = 0

    def chunk(self, data: bytes) -> bytes:
        self.data += data
        return struct.pack("<QI", len(self.data) - len(data), len(data))

    def node_list(self, nodes: list[bytes]) -> bytes:
        """Each two nodes have a fragment."""
        following = self.node_list(nodes[2:]) if nodes[2:] else b"\xff" * 8 + bytes(4)
        start = struct.pack("<Q8x", 0xA4567AB1F5F7F4C4)
        end = following + struct.pack("<Q", 0x8BC215C38233BA4B)
        return self.chunk(start + b"".join(nodes[:2]) + node(0xFF) + end)

    def declare(self, item: Item | str, nodes: list[bytes]) -> bytes:
        """Give the item's compact identifier."""
        if isinstance(item, str):
            item = Item(TEXT, data={0x1C22: wide(item)})
        identifiers = [self.declare(child, nodes) for child in item.children]
        properties = {0x24001C20: struct.pack("<I", len(identifiers))}
        if item.file:
            identifiers.append(self.store(item.file, nodes))
            properties[0x20001D9B] = b""
        for number, data in item.data.items():
            properties[0x1C000000 | number] = struct.pack("<I", len(data)) + data
        content = b"".join(
            [
                struct.pack("<I", len(identifiers) | 1 << 31),
                *identifiers,
                struct.pack(f"<H{len(properties)}I", len(properties), *properties),
                *properties.values(),
            ]
        )
        identifier = self.identifier(nodes)
        body = self.chunk(content) + identifier + struct.pack("<I2x", 0x60000 | item.type)
        nodes.append(node(0xA4, body, 1))
        return identifier

    def identifier(self, nodes: list[bytes]) -> bytes:
        self.last += 1
        if self.last % 256 == 1 or not nodes:
            nodes.append(node(0x24, struct.pack("<II12x", self.last >> 8, self.last >> 8)))
        return struct.pack("<I", self.last)

    def store(self, data: bytes, nodes: list[bytes]) -> bytes:
        guid = UUID(int=0xABCDEF + len(self.stored_files))
        stored = self.chunk(struct.pack("<16xQ12x", len(data)) + data)
        self.stored_files.append(node(0x94, stored + guid.bytes_le, 1))
        identifier, reference = self.identifier(nodes), f"<ifndf>{{{str(guid).upper()}}}"
        body = identifier + struct.pack("<IBI", 0x80036, 1, len(reference)) + wide(reference)
        nodes.append(node(0x72, body + bytes(4)))
        return identifier

    def revision(self, content: list[Item | str]) -> list[bytes]:
        nodes: list[bytes] = []
        [page] = struct.unpack("<I", self.declare(Item(PAGE, [Item(OUTLINE, content)]), nodes))
        group = node(0xB0, self.node_list(nodes) + bytes(20), 2)
        root = node(0x5A, struct.pack("<I12xII", page >> 8, page & 0xFF, 1))
        return [node(0x1E, bytes(46)), group, root, node(0x1C)]


def onenote_file(*revisions: list[Item | str], is_locked: bool = False) -> bytes:
    writer = Writer()
    nodes = [each for content in revisions for each in writer.revision(content)]
    nodes[1:1] = [node(0x7C, writer.chunk(bytes(16)), 1)] * is_locked
    manifests = writer.node_list([node(0x10, writer.node_list(nodes), 2)])
    files = node(0x90, writer.node_list(writer.stored_files), 2)
    root = writer.node_list([node(0x08, manifests + GUID + bytes(4), 2), files])
    writer.data[:16] = UUID("7b5c52e4-d88c-4da7-aeb1-5378d02996d3").bytes_le
    writer.data[48:65] = UUID("109add3f-911b-49f5-a5d0-1791edc8aed8").bytes_le + b"\x2a"
    writer.data[172:184] = root
    return bytes(writer.data)


def table(rows: list[list[str]]) -> Item:
    return Item(TABLE, [Item(ROW, [Item(CELL, [text]) for text in row]) for row in rows])


def sample(text: str) -> bytes:
    return onenote_file([text])
