"""A DOC's characters in reading order, each with the little formatting that matters here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from struct import unpack_from

from extractors.binary import UTF_16, WESTERN, Cursor, u16, u32
from extractors.limits import Budget
from extractors.word.layout import Layout, Structure

IS_DELETED, IS_HIDDEN = 1, 2  # of a character
IS_IN_TABLE, ENDS_ROW, IS_HEADING = 1, 2, 4  # of the mark that ends a paragraph

_CHARACTER_FLAGS = {0x0800: IS_DELETED, 0x083C: IS_HIDDEN}
_PARAGRAPH_FLAGS = {0x2416: IS_IN_TABLE, 0x2417: ENDS_ROW}
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)  # by a property's top three bits; 0: it says so itself
_TABLE_DEFINITION = 0xD608  # says so in two bytes
_IN_DATA_STREAM = (0x6645, 0x6646)  # where formatting too long for its page goes
_OLD_IN_TABLE, _OLD_ROW_END = b"\x18\x01", b"\x18\x01\x19\x01"
_HEADING_STYLES = range(1, 10)  # built in, at the same positions in every document
_PAGE_BYTES = 512
_IS_NARROW = 1 << 30
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


@dataclass(frozen=True, slots=True)
class Characters:
    text: str
    styles: bytes  # for each character, its flags
    marks: bytes  # likewise those of its paragraph


def read_characters(layout: Layout, data: bytes, old_encoding: str, budget: Budget) -> Characters:
    style_at = bytes(len(layout.stream)) if layout.is_old else _styles(layout)
    mark_at = _marks(layout, data)
    texts, styles, marks = [], bytearray(), bytearray()
    for start, length, width in _pieces(layout):
        budget.spend_bytes(length)
        raw = Cursor(layout.stream, start).take(length * width)
        encoding = UTF_16 if width == 2 else old_encoding if layout.is_old else WESTERN
        # Padded, so that positions count as they do in the file.
        text = _ASTRAL.sub("\\g<0>\0", raw.decode(encoding, errors="replace"))
        texts.append(text.ljust(length, "\0"))
        styles += style_at[start : start + len(raw) : width]
        marks += mark_at[start : start + len(raw) : width]
    return Characters("".join(texts), bytes(styles), bytes(marks))


def _pieces(layout: Layout) -> Iterator[tuple[int, int, int]]:
    """For each piece of the text: where it starts, its characters, and the bytes of each."""
    cursor = Cursor(layout.structure(Structure.PIECES))
    if layout.is_old and not cursor.remaining:
        yield u32(layout.stream, 0x18), sum(layout.story_lengths()), 1
        return
    while cursor.u8() == 1:  # formatting comes before the pieces
        cursor.take(cursor.u16())
    table = cursor.take(cursor.u32())
    count = len(table) // 12
    for index in range(count):
        length = u32(table, 4 * index + 4) - u32(table, 4 * index)
        start = u32(table, 4 * count + 8 * index + 6)
        if start & _IS_NARROW:
            yield (start - _IS_NARROW) // 2, length, 1
        else:
            yield start, length, 1 if layout.is_old else 2


def _styles(layout: Layout) -> bytes:
    flags = bytearray(len(layout.stream))
    for start, end, record in _runs(layout, Structure.CHARACTER_PAGES, entry_bytes=1):
        if found := _flags(record[1 : 1 + record[0]], _CHARACTER_FLAGS):
            flags[start:end] = bytes([found]) * (end - start)
    return bytes(flags)


def _marks(layout: Layout, data: bytes) -> bytes:
    flags = bytearray(len(layout.stream))
    for _, end, record in _runs(layout, Structure.PARAGRAPH_PAGES, 7 if layout.is_old else 13):
        if layout.is_old:
            properties = record[3 : 1 + 2 * record[0]]
            found = IS_IN_TABLE * (_OLD_IN_TABLE in properties)
            found += ENDS_ROW * (_OLD_ROW_END in properties)
        else:
            properties = record[3 : 2 * record[0]] if record[0] else record[4 : 2 + 2 * record[1]]
            if len(properties) >= 6 and u16(properties) in _IN_DATA_STREAM:
                cursor = Cursor(data, u32(properties, 2))
                properties = cursor.take(cursor.u16())
            found = _flags(properties, _PARAGRAPH_FLAGS)
        if u16(record.ljust(4, b"\0"), 1 if record[0] else 2) in _HEADING_STYLES:
            found |= IS_HEADING
        if found:  # the mark is the last character, of either width
            flags[end - 1] = found
            if not layout.stream[end - 1]:
                flags[end - 2] = found
    return bytes(flags)


def _runs(layout: Layout, pages: Structure, entry_bytes: int) -> Iterator[tuple[int, int, bytes]]:
    """Start, end and formatting of each run of bytes that has any."""
    listing = layout.structure(pages)
    number_type, number_bytes = ("H", 2) if layout.is_old else ("I", 4)
    count = max(len(listing) - 4, 0) // (4 + number_bytes)
    reached = 0
    for number in unpack_from(f"<{count}{number_type}", listing, 4 * count + 4) if count else ():
        page = Cursor(layout.stream, (number & 0x3FFFFF) * _PAGE_BYTES).take(_PAGE_BYTES)
        runs = page[-1]
        borders = unpack_from(f"<{runs + 1}I", page)
        for run in range(runs):
            start, end = max(borders[run], reached), min(borders[run + 1], len(layout.stream))
            offset = 2 * page[4 * (runs + 1) + run * entry_bytes]
            if offset and start < end:
                reached = end
                yield start, end, page[offset:]


def _flags(properties: bytes, meanings: dict[int, int]) -> int:
    flags = position = 0
    while position + 2 < len(properties):
        code, operand = u16(properties, position), properties[position + 2]
        if operand & 1:
            flags |= meanings.get(code, 0)
        if code == _TABLE_DEFINITION:
            operand = int.from_bytes(properties[position + 2 : position + 4], "little")
        position += 2 + (_OPERAND_BYTES[code >> 13] or 1 + operand)
    return flags
