"""The source code of macros, in which passwords are often written. It is read and never run."""

import re
from collections.abc import Iterator

from extractors.binary import u16
from extractors.blocks import Block, Gap, PartKind, Place
from extractors.failures import guarded
from extractors.ole.storage import Storage
from extractors.text.decoding import decode
from extractors.text.lines import prose_blocks

MACROS = Place(part=PartKind.MACROS, hidden=True)

# A module's packed source follows its compiled code, and always opens with an attribute.
_SOURCE_START = re.compile(rb"\x01(?=..\x00Attribut)", re.DOTALL)
_CHUNK_BYTES = 4096
_IS_PACKED = 0x8000


def read_macros(project: Storage) -> Iterator[Block | Gap]:
    return guarded(prose_blocks(_lines(project), MACROS), MACROS)


def _lines(project: Storage) -> Iterator[str]:
    for modules in project.storages("VBA"):
        for module in map(modules.read, modules.stream_names()):
            if start := _SOURCE_START.search(module):
                code = decode(b"".join(_chunks(module, start.end())))
                yield from (line for line in code.splitlines() if not line.startswith("Attribute "))


def _chunks(data: bytes, position: int) -> Iterator[bytes]:
    while position + 2 < len(data):
        header = u16(data, position)
        start, position = position + 2, position + 3 + (header & 0x0FFF)
        yield _unpacked(data[start:position]) if header & _IS_PACKED else data[start:position]


def _unpacked(chunk: bytes) -> bytes:
    """A byte of flags tells which of the next eight items repeat earlier bytes.

    >>> _unpacked(b"\\x04ab\\x01\\x10")
    b'ababab'
    """
    code = bytearray()
    position = 0
    while position < len(chunk) and len(code) < _CHUNK_BYTES:
        flags, position = chunk[position], position + 1
        for bit in range(8):
            if flags >> bit & 1 and position < len(chunk):
                length_bits = 16 - max((len(code) - 1).bit_length(), 4)
                back, length = divmod(u16(chunk, position), 1 << length_bits)
                for _ in range(length + 3):
                    code.append(code[-back - 1])
                position += 2
            else:
                code += chunk[position : position + 1]
                position += 1
    return bytes(code)
