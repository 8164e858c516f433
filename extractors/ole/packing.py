"""Packs streams into an OLE container, which olefile cannot do.

An embedded document is a folder in its host's container. Packed, it is a file like any other.
"""

import struct
from dataclasses import dataclass, field

from olefile.olefile import (
    ENDOFCHAIN,
    FATSECT,
    MAGIC,
    NOSTREAM,
    STGTY_ROOT,
    STGTY_STORAGE,
    STGTY_STREAM,
)

from extractors.limits import MIB, too_large
from extractors.ole.storage import Tree

_SECTOR = 4096  # also the size from which a stream gets whole sectors
_SMALL_SECTOR = 64
_LINKS_PER_SECTOR = _SECTOR // 4
_MAX_TABLE_SECTORS = 109  # as many as the header can list
_HEADER = struct.Struct("<8s16x5H6x10I")
_ENTRY = struct.Struct("<64sHBB3I36xIQ")


@dataclass(slots=True)
class _Sectors:
    size: int
    data: bytearray = field(default_factory=bytearray)
    links: list[int] = field(default_factory=list)

    def add(self, stream: bytes | bytearray) -> int:
        """Append a stream, and tell its first sector."""
        if not stream:
            return ENDOFCHAIN
        first = len(self.links)
        self.data += stream + bytes(-len(stream) % self.size)
        self.links += [*range(first + 1, len(self.data) // self.size), ENDOFCHAIN]
        return first


def packed(tree: Tree) -> bytes:
    """
    >>> from olefile import OleFileIO
    >>> OleFileIO(packed({"folder": {"note": b"Hello"}})).openstream("folder/note").read()
    b'Hello'
    """
    large, small = _Sectors(_SECTOR), _Sectors(_SMALL_SECTOR)
    entries = [b""]  # the root comes first, but is known last

    def add(folder: Tree, names: list[str] | None = None) -> int:
        """Add the entries of a folder as a search tree, and tell the number of its top."""
        if names is None:
            names = sorted(folder, key=lambda name: (len(name), name.upper()))
        if not names:
            return NOSTREAM
        middle = len(names) // 2
        siblings = add(folder, names[:middle]), add(folder, names[middle + 1 :])
        name, content = names[middle], folder[names[middle]]
        if isinstance(content, bytes):
            start = (small if len(content) < _SECTOR else large).add(content)
            entries.append(_entry(name, STGTY_STREAM, *siblings, NOSTREAM, start, len(content)))
        else:
            entries.append(_entry(name, STGTY_STORAGE, *siblings, add(content), 0, 0))
        return len(entries) - 1

    top = add(tree)
    entries[0] = _entry(
        "Root Entry", STGTY_ROOT, NOSTREAM, NOSTREAM, top, large.add(small.data), len(small.data)
    )
    return _container(large, b"".join(entries), _table(small.links))


def _container(sectors: _Sectors, directory: bytes, small_table: bytes) -> bytes:
    directory_start, small_table_start = sectors.add(directory), sectors.add(small_table)
    table_start = len(sectors.links)
    table_sectors = table_start // (_LINKS_PER_SECTOR - 1) + 1  # the table lists itself too
    if table_sectors > _MAX_TABLE_SECTORS:
        limit = _MAX_TABLE_SECTORS * _LINKS_PER_SECTOR * _SECTOR
        raise too_large("MiB in an embedded object", limit // MIB)
    header = _HEADER.pack(
        *(MAGIC, 0x3E, 4, 0xFFFE, 12, 6),  # version 4, little-endian, the sector sizes in bits
        *(-(-len(directory) // _SECTOR), table_sectors, directory_start, 0, _SECTOR),
        *(small_table_start, len(small_table) // _SECTOR, ENDOFCHAIN, 0, table_start),
    )
    header += _table(list(range(table_start + 1, table_start + table_sectors)))
    table = _table(sectors.links + [FATSECT] * table_sectors)
    return header[:512].ljust(512, b"\xff").ljust(_SECTOR, b"\0") + sectors.data + table


def _entry(name: str, kind: int, *numbers: int) -> bytes:
    encoded = f"{name}\0".encode("utf-16-le")
    return _ENTRY.pack(encoded, len(encoded), kind, 1, *numbers)


def _table(links: list[int]) -> bytes:
    return struct.pack(f"<{len(links)}I", *links) + b"\xff" * (-4 * len(links) % _SECTOR)
