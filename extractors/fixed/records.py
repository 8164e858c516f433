"""The records of a fixed-width file, and the values at their positions."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from extractors.data.written import Written
from extractors.fixed.characters import FILLER, counts_bytes, filled
from extractors.source import Source
from extractors.text.cursor import Cursor, text_chunks

_LINE_ENDS = re.compile(r"[\r\n]*")


class Record(NamedTuple):
    text: str  # with a character for each position
    start: int  # in the file's text
    line: int
    in_bytes: bool = False  # its positions count the bytes of UTF-8


def head_of(source: Source) -> str:
    head = next(text_chunks(source), "")
    source.file.seek(0)
    return head


def records(source: Source, pattern: re.Pattern[str]) -> Iterator[Record]:
    """The pattern must match at any character that ends no line."""
    in_bytes = counts_bytes(head_of(source).splitlines())
    cursor = Cursor(source)
    cursor.take(_LINE_ENDS)
    while cursor:
        text, start, line = cursor.take(pattern)
        yield Record(filled(text) if in_bytes else text, start, line, in_bytes)
        cursor.take(_LINE_ENDS)


def value_at(name: str, record: Record, start: int, end: int) -> Written:
    """Give the value between two positions. Whatever replaces it takes just as many.

    >>> name = value_at("name", Record("0417NOVAK     JAN", 0, 1), 4, 14)
    >>> name.text, name.write("BERG"), name.write("<PERSON-104>")
    ('NOVAK', 'BERG      ', '<PERSO104>')
    """
    text = field = record.text[start:end]
    if record.in_bytes:
        text, start = field.replace(FILLER, ""), start - record.text.count(FILLER, 0, start)
    first, write = record.start + start, partial(_fit, field, record.in_bytes)
    return Written(name, record.line, text.strip(), first, first + len(text), write)


def _fit(field: str, in_bytes: bool, text: str) -> str:
    """A text that is too long loses its middle, so that a tag keeps its number."""
    kept_end = min(len(field) // 2, 4)
    text = text[: len(field)] + text[len(field) :][-kept_end:]
    while (room := len(field) - len(filled(text) if in_bytes else text)) < 0:
        middle = max(len(text) - kept_end, 1)
        text = text[: middle - 1] + text[middle:]
    is_right_aligned = field.startswith(" ") and not field.endswith(" ")
    return " " * room + text if is_right_aligned else text + " " * room
