"""dBase, FoxPro and Clipper tables, with their memos and their deleted records."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import partial
from itertools import chain, islice
from pathlib import PurePosixPath

from extractors.binary import encoding_of
from extractors.blocks import DELETED_ROWS, Gap, Place, Status
from extractors.data.dbf_memos import Memos, memos_beside
from extractors.encoded.content import is_document, is_text
from extractors.failures import damaged, encrypted
from extractors.identity.dbf_header import MAX_HEADER_BYTES, Field, Header, dbf_header
from extractors.source import Piece, Source
from extractors.tables.datasets import dataset_pieces
from extractors.text.decoding import decode, detect, without_surrogates

LOST_MEMOS = Gap(Status.FAILED, "the table's memo file is missing or damaged")
SAMPLE_TEXTS = 500

_DELETED_MARK, _END_MARK = b"*", b"\x1a"
_PADDING = b" \0"
_MEMO_TYPES = "MGPWB"
_NULL_FLAGS = "0"
_DATE = re.compile(r"(\d{4})(\d\d)(\d\d)")
_JULIAN_DAY_OF_YEAR_ONE = 1_721_426
# The language drivers of each code page. Driver 0x57 stands for that of the writer's Windows.
_DRIVERS = {
    437: b"\x01\x09\x0b\x0d\x0f\x11\x15\x18\x19\x1b",
    850: b"\x02\x0a\x0e\x10\x12\x14\x16\x1a\x1d\x25\x37",
    852: b"\x1f\x22\x23\x40\x64",
    865: b"\x08\x17\x66",
    866: b"\x26\x65",
    737: b"\x6a",
    857: b"\x6b",
    860: b"\x24",
    861: b"\x67",
    1250: b"\xc8",
    1251: b"\xc9",
    1252: b"\x03\x58\x59",
    1253: b"\xcb",
    1254: b"\xca",
    1257: b"\xcc",
    10000: b"\x04",
}


def read(source: Source) -> Iterator[Piece]:
    header = dbf_header(source.file.read(MAX_HEADER_BYTES))
    if header is None:
        raise damaged()
    if header.is_encrypted:
        raise encrypted()
    encoding = _encoding(source, header)
    fields = [field for field in header.fields if field.type != _NULL_FLAGS]
    names = [decode(field.name, encoding) for field in fields]
    place = Place(sheet=without_surrogates(PurePosixPath(source.name).stem))  # the table's name
    deleted_place = replace(DELETED_ROWS, sheet=place.sheet)
    with memos_beside(source.path, header.version, source.size) as memos:
        value = partial(_value, header, encoding, memos)

        def rows(deleted: bool) -> Iterator[list[object]]:
            for number, record in enumerate(_records(source, header)):
                # Packing a table may leave old records behind its last one.
                if deleted == (record.startswith(_DELETED_MARK) or number >= header.records):
                    yield [value(field, record[field.span]) for field in fields]

        yield from dataset_pieces(names, rows(deleted=False), place)
        if first := next(deleted := rows(deleted=True), None):
            yield from dataset_pieces(names, chain([first], deleted), deleted_place)
    if memos.is_any_lost:
        yield LOST_MEMOS
    if source.size < header.size + header.records * header.record_size:
        raise damaged()


def _records(source: Source, header: Header) -> Iterator[bytes]:
    source.file.seek(header.size)
    for record in iter(partial(source.file.read, header.record_size), b""):
        if len(record) == header.record_size and record.strip(_END_MARK + b"\0"):
            yield record


def _encoding(source: Source, header: Header) -> str | None:
    """Give the encoding of the texts. Maps' tables are often UTF-8, whatever they declare."""
    spans = [field.span for field in header.fields if field.type == "C"]
    accented = (record for record in _records(source, header) if not record.isascii())
    texts = (record[span].strip(_PADDING) for record in accented for span in spans)
    sample = b"\n".join(islice((text for text in texts if not text.isascii()), SAMPLE_TEXTS))
    # A field's end may cut a character in two, so a few faults do not rule UTF-8 out.
    if 2 * _accents(sample.decode(errors="ignore").encode()) > _accents(sample):
        return "utf-8"
    for code_page, drivers in _DRIVERS.items():
        if header.language_driver in drivers:
            return encoding_of(code_page)
    return detect(sample).encoding if sample else None


def _accents(data: bytes) -> int:
    return len(data.translate(None, bytes(range(128))))


def _value(header: Header, encoding: str | None, memos: Memos, field: Field, data: bytes) -> object:
    match field.type, len(data):
        case "D", _:
            return _DATE.sub(r"\1-\2-\3", data.strip(_PADDING).decode("latin-1"))
        case "I" | "+", 4 if header.is_level_7:  # big-endian, with the sign bit inverted
            return int.from_bytes(data) - (1 << 31) if any(data) else None
        case "I", 4:
            return int.from_bytes(data, "little", signed=True)
        case "Y", 8:
            return int.from_bytes(data, "little", signed=True) / 10_000
        case "B", 8:
            return struct.unpack("<d", data)[0]
        case "O", 8:
            return _level_7_number(data)
        case "@", 8:
            return _moment(-1, _level_7_number(data))
        case "T", 8:
            day, milliseconds = struct.unpack("<II", data)
            return _moment(day - _JULIAN_DAY_OF_YEAR_ONE, milliseconds)
        case type, _ if type in _MEMO_TYPES:
            memo = memos.at(block) if (block := _block_number(data)) else b""
            return decode(memo, encoding) if is_text(memo) and not is_document(memo) else memo
        case "V", size if size and data[-1] < size:  # the last byte is then the length
            return decode(data[: data[-1]], encoding)
        case _:
            return decode(data.strip(_PADDING), encoding)


def _block_number(data: bytes) -> int:
    """Visual FoxPro stores it in four bytes, and the others in ten digits."""
    if len(data) == 4:
        return 0 if data == b"    " else int.from_bytes(data, "little")
    digits = data.strip(_PADDING)
    return int(digits) if digits.isdigit() else 0


def _level_7_number(data: bytes) -> float:
    """Such numbers are stored so that their bytes sort: with the sign, or all bits, inverted."""
    if not any(data):
        return 0.0
    mask = 1 << 63 if data[0] & 0x80 else (1 << 64) - 1
    return float(struct.unpack(">d", (int.from_bytes(data) ^ mask).to_bytes(8))[0])


def _moment(days: int, milliseconds: float) -> date | None:
    """Give the time so long after the start of year 1. An empty field lies before it."""
    with suppress(OverflowError, ValueError):
        return datetime.min + timedelta(days, milliseconds=milliseconds)
    return None
