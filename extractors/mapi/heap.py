"""A mail that is attached to a mail in a PST, which pypff gives only as its raw heap."""

from struct import iter_unpack, unpack_from

from extractors.binary import u16, u32
from extractors.mapi.items import PLAIN_BODY
from extractors.mapi.properties import INTEGER, Entry, split_values

_SHORT_TYPES = (0x02, INTEGER, 0x04, 0x0A, 0x0B)  # the value stands where its address would


def heap_entries(heap: bytes) -> tuple[list[Entry], set[int]]:
    """The properties that lie in the heap's first page, and the numbers of those that do not."""
    index = u16(heap)
    borders = unpack_from(f"<{u16(heap, index) + 1}H", heap, index + 4)

    def allocation(address: int) -> bytes | None:
        number, is_elsewhere = divmod(address, 32)
        if is_elsewhere or number >= len(borders):
            return None
        return heap[borders[number - 1] : borders[number]] if number else b""

    header = allocation(u32(heap, 4)) or b""
    rows = allocation(u32(header, 4))
    if not rows or header[3]:  # the table is on another page, or has several levels
        return [], {PLAIN_BODY}
    entries, missing = [], set()
    for number, kind, address in iter_unpack("<HHI", rows):
        value = address.to_bytes(4, "little") if kind in _SHORT_TYPES else allocation(address)
        if value is None:
            missing.add(number)
        else:
            entries.append((number, kind, split_values(kind, value)))
    return entries, missing
