"""An unencrypted Unicode PST with one folder. Each value must be under 3,580 bytes."""

from collections.abc import Sequence
from itertools import accumulate
from struct import pack, pack_into
from zlib import crc32

from tests.extractors.samples.msg import BODY, SUBJECT, Item, typed

Message = tuple[Item, Sequence[Item], Sequence[Item]]  # with its recipients and attachments

_NAME, _ROW_ID = 0x3001, 0x67F2
_STORE, _ROOT, _FOLDER, _FIRST_MESSAGE = 0x21, 0x122, 0x8022, 0x200004
_ATTACHMENTS, _RECIPIENTS, _FIRST_ATTACHMENT = 0x671, 0x692, 0x8005


class _Heap(list[bytes]):
    def add(self, data: bytes) -> int:
        if data:
            self.append(data)
        return len(self) << 5 if data else 0

    def cell(self, value: object) -> bytes:
        _, data = typed(value)
        return data if isinstance(value, int) else pack("<I", self.add(data))

    def index(self, key_bytes: int, entries: list[bytes]) -> int:
        return self.add(
            pack("<4BI", 0xB5, key_bytes, 8 - key_bytes, 0, self.add(b"".join(entries)))
        )

    def finished(self, kind: int, root: int) -> bytes:
        borders = list(accumulate(map(len, self), initial=12))
        listing = pack(f"<{len(borders) + 2}H", len(self), 0, *borders)
        return pack("<HBBI4x", borders[-1], 0xEC, kind, root) + b"".join(self) + listing


def property_heap(item: Item) -> bytes:
    heap = _Heap()
    entries = [pack("<HH", key, typed(item[key])[0]) + heap.cell(item[key]) for key in sorted(item)]
    return heap.finished(0xBC, heap.index(2, entries))


def _table_heap(rows: Sequence[Item]) -> bytes:
    heap = _Heap()
    columns = rows[0] if rows else {_ROW_ID: 0}
    width = 4 * len(columns)
    cells = b"".join(b"".join(heap.cell(row[key]) for key in columns) + b"\xff" for row in rows)
    index = heap.index(4, [pack("<II", row[_ROW_ID], i) for i, row in enumerate(rows)])
    header = pack("<BB4HII4x", 0x7C, len(columns), *[width] * 3, width + 1, index, heap.add(cells))
    for i, (key, value) in enumerate(columns.items()):
        header += pack("<HHHBB", typed(value)[0], key, 4 * i, 4, i)
    return heap.finished(0x7C, heap.add(header))


def _checksum(data: bytes) -> int:
    return crc32(data, 0xFFFFFFFF) ^ 0xFFFFFFFF


class _Store:
    def __init__(self) -> None:
        self.data = bytearray(1024)
        self.blocks: list[bytes] = []
        self.nodes: dict[int, bytes] = {}

    def block(self, content: bytes, is_internal: bool = False) -> int:
        number = 4 * (len(self.blocks) + 1) + 2 * is_internal
        self.blocks.append(pack("<QQHH4x", number, len(self.data), len(content), 2))
        self.data += content + bytes(-(len(content) + 16) % 64)
        self.data += pack("<HHIQ", len(content), 0, _checksum(content), number)
        return number

    def node(self, number: int, parent: int, heap: bytes, inner: dict | None = None) -> None:
        entries = [pack("<3Q", key, self.block(inner[key]), 0) for key in sorted(inner or ())]
        listing = pack("<BBH4x", 2, 0, len(entries)) + b"".join(entries)
        inner_block = self.block(listing, is_internal=True) if entries else 0
        self.nodes[number] = pack("<3QI4x", number, self.block(heap), inner_block, parent)

    def folder(self, number: int, name: str, folders: list[int], messages: list[int]) -> None:
        self.node(number, _ROOT, property_heap({_NAME: name}))
        for offset, children in ((11, folders), (12, messages)):
            self.node(number + offset, 0, _table_heap([{_ROW_ID: child} for child in children]))

    def tree(self, kind: int, entries: list[bytes], level: int = 0) -> bytes:
        """Write the pages of an index, and tell where its top is."""
        size, pages = len(entries[0]), []
        for start in range(0, len(entries), 488 // size):
            own = entries[start : start + 488 // size]
            self.data += bytes(-len(self.data) % 512)
            page = pack("<488s4B4x", b"".join(own), len(own), 488 // size, size, level)
            pages.append(own[0][:8] + pack("<QQ", len(self.data), len(self.data)))
            self.data += page + pack("<BBHIQ", kind, kind, 0, _checksum(page), len(self.data))
        return pages[0][8:] if len(pages) == 1 else self.tree(kind, pages, level + 1)


def pst_file(folder: str, *messages: Message) -> bytes:
    store = _Store()
    numbers = [_FIRST_MESSAGE + 32 * index for index in range(len(messages))]
    store.node(_STORE, 0, property_heap({_NAME: "Archive"}))
    store.folder(_ROOT, "", [_FOLDER], [])
    store.folder(_FOLDER, folder, [], numbers)
    for number, (item, recipients, attachments) in zip(numbers, messages, strict=True):
        attached = {_FIRST_ATTACHMENT + 32 * i: each for i, each in enumerate(attachments)}
        inner = {key: property_heap(each) for key, each in attached.items()}
        if attached:
            inner[_ATTACHMENTS] = _table_heap([{_ROW_ID: key} for key in attached])
        if recipients:
            inner[_RECIPIENTS] = _table_heap([{_ROW_ID: i, **r} for i, r in enumerate(recipients)])
        store.node(number, _FOLDER, property_heap({0x1A: "IPM.Note", **item}), inner)
    nodes = store.tree(0x81, [store.nodes[key] for key in sorted(store.nodes)])
    blocks = store.tree(0x80, store.blocks)
    data = store.data
    pack_into("<4s4x2sHHBB", data, 0, b"!BDN", b"SM", 23, 19, 1, 1)
    pack_into("<Q24x16s16sB", data, 184, len(data), nodes, blocks, 2)
    data[512] = 0x80
    pack_into("<I", data, 4, _checksum(data[8:479]))
    pack_into("<I", data, 524, _checksum(data[8:524]))
    return bytes(data)


def sample(text: str) -> bytes:
    return pst_file("Inbox", ({SUBJECT: "Hello", BODY: text}, (), ()))
