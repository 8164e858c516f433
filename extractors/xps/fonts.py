"""The widths of a font's glyphs, which tell where a run of text ends."""

import struct
from pathlib import PurePosixPath
from uuid import UUID

from extractors.limits import MAX_MARKUP_BYTES
from extractors.xps.parts import Parts

_OBFUSCATED_ENDING = ".odttf"
_OBFUSCATED_BYTES = 32


def glyph_widths(parts: Parts, name: str) -> list[float]:
    """Give each glyph's advance in ems, or none if the font is missing or damaged."""
    with parts.open(name) as file:
        font = bytearray(file.read(MAX_MARKUP_BYTES))
    try:
        if name.endswith(_OBFUSCATED_ENDING):
            key = UUID(PurePosixPath(name).stem).bytes[::-1]
            for index in range(_OBFUSCATED_BYTES):
                font[index] ^= key[index % len(key)]
        return _advances(font)
    except (ValueError, LookupError, ZeroDivisionError, struct.error):
        return []


def _advances(font: bytearray) -> list[float]:
    (table_count,) = struct.unpack_from(">H", font, 4)
    starts = dict(struct.iter_unpack(">4s4xI4x", font[12 : 12 + 16 * table_count]))
    (units_per_em,) = struct.unpack_from(">H", font, starts[b"head"] + 18)
    (count,) = struct.unpack_from(">H", font, starts[b"hhea"] + 34)
    metrics = font[starts[b"hmtx"] : starts[b"hmtx"] + 4 * count]
    return [advance / units_per_em for (advance,) in struct.iter_unpack(">H2x", metrics)]
