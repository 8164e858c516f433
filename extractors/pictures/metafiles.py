"""The text and bitmaps that a Windows drawing (EMF or WMF) is made of."""

import struct
from collections.abc import Iterator
from enum import IntEnum

from extractors.failures import damaged
from extractors.text.decoding import decode

_EMF_SIGNATURE = b" EMF"
_EMF_SIGNATURE_OFFSET = 40
_PLACEABLE_SIGNATURE = b"\xd7\xcd\xc6\x9a"
_PLACEABLE_BYTES = 22
_WMF_SIGNATURES = (_PLACEABLE_SIGNATURE, b"\x01\x00\x09\x00", b"\x02\x00\x09\x00")
_WMF_HEADER_BYTES = 18
_HAS_RECTANGLE = 0x6
_GLYPH_NUMBERS = 0x10
_ONLY_EMF_PLUS = b"EMF+\x01\x40\x00"  # its header, less the flag for "repeated as plain EMF"


class _Emf(IntEnum):
    END = 14
    COMMENT = 70
    TEXT_ANSI = 83
    TEXT_UNICODE = 84


_WMF_TEXT = 0x0521
_WMF_SPACED_TEXT = 0x0A32
# For each record that may draw a bitmap, where that (WMF) or its address (EMF) stands in it.
_WMF_BITMAPS = {0x0940: 22, 0x0B41: 26, 0x0D33: 24, 0x0F43: 28}
_EMF_BITMAPS = {76: 84, 77: 84, 80: 48, 81: 48, 114: 84}

Run = tuple[int, str]  # a text after the height at which it is drawn
Drawn = Run | bytes | None  # bytes are a bitmap; None is something that is not understood


def is_metafile(head: bytes) -> bool:
    return head.startswith(_WMF_SIGNATURES) or _is_emf(head)


def contents(data: bytes) -> Iterator[Drawn]:
    return _emf_contents(data) if _is_emf(data) else _wmf_contents(data)


def _is_emf(data: bytes) -> bool:
    return data.startswith(_EMF_SIGNATURE, _EMF_SIGNATURE_OFFSET)


def _record(data: bytes, start: int, size: int) -> bytes:
    if not 0 < size <= len(data) - start:
        raise damaged()
    return data[start : start + size]


def _emf_contents(data: bytes) -> Iterator[Drawn]:
    start = kind = 0
    while kind != _Emf.END:
        kind, size = struct.unpack_from("<II", data, start)
        record = _record(data, start, size)
        start += size
        if kind in (_Emf.TEXT_ANSI, _Emf.TEXT_UNICODE):
            y, length, offset, options = struct.unpack_from("<iIII", record, 40)
            if options & _GLYPH_NUMBERS:
                yield None
            elif kind == _Emf.TEXT_ANSI:
                yield y, decode(record[offset : offset + length])
            else:
                yield y, record[offset : offset + 2 * length].decode("utf-16-le", "replace")
        elif kind in _EMF_BITMAPS:
            header, header_size, bits, size = struct.unpack_from("<4I", record, _EMF_BITMAPS[kind])
            if size:
                yield record[header : header + header_size] + record[bits : bits + size]
        elif kind == _Emf.COMMENT and record.startswith(_ONLY_EMF_PLUS, 12):
            yield None


def _wmf_contents(data: bytes) -> Iterator[Drawn]:
    start = _WMF_HEADER_BYTES + _PLACEABLE_BYTES * data.startswith(_PLACEABLE_SIGNATURE)
    kind = None
    while kind != 0:
        words, kind = struct.unpack_from("<IH", data, start)
        record = _record(data, start, 2 * words)
        start += len(record)
        if kind == _WMF_TEXT:
            (length,) = struct.unpack_from("<H", record, 6)
            (y,) = struct.unpack_from("<h", record, len(record) - 4)
            yield y, decode(record[8 : 8 + length])
        elif kind == _WMF_SPACED_TEXT:
            y, _, length, options = struct.unpack_from("<hhHH", record, 6)
            offset = 22 if options & _HAS_RECTANGLE else 14
            yield y, decode(record[offset : offset + length])
        elif kind in _WMF_BITMAPS and len(record) > _WMF_BITMAPS[kind] + 2:
            yield record[_WMF_BITMAPS[kind] :]
