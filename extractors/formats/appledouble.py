"""The `._name` files in which macOS keeps a file's attributes on other systems' disks."""

import re
from collections.abc import Iterator
from struct import iter_unpack

from extractors.blocks import PROPERTIES
from extractors.failures import damaged
from extractors.limits import MAX_IN_MEMORY_BYTES
from extractors.source import Member, Piece, Source
from extractors.text.decoding import decode
from extractors.text.lines import prose_blocks

COUNT_AT, ENTRIES_AT, ENTRY_BYTES = 24, 26, 12
FORKS = {1: "data", 2: "resources"}
BLANK_RESOURCES = b"This resource fork intentionally left blank"

_TEXT = re.compile(rb"(?:[ -~]|[\xc2-\xef][\x80-\xbf]++){6,}+")


def read(source: Source) -> Iterator[Piece]:
    data = source.read_whole(MAX_IN_MEMORY_BYTES)
    count = int.from_bytes(data[COUNT_AT:ENTRIES_AT])
    for kind, start, size in iter_unpack(
        ">III", data[ENTRIES_AT : ENTRIES_AT + count * ENTRY_BYTES]
    ):
        source.budget.spend_bytes(size)  # entries may overlap
        entry = data[start : start + size]
        if len(entry) < size:
            raise damaged()
        if kind not in FORKS:  # comments, tags, and where it was downloaded from
            yield from prose_blocks(map(decode, _TEXT.findall(entry)), PROPERTIES)
        elif entry.strip(b"\0") and BLANK_RESOURCES not in entry:
            yield Member.of_bytes(FORKS[kind], entry)
