"""The records of a fixed-width file, and the values at their positions."""

import re
from collections.abc import Iterator
from functools import partial

from extractors.data.written import Written
from extractors.source import Source
from extractors.text.cursor import Cursor, Token, text_chunks

_LINE_ENDS = re.compile(r"[\r\n]*")


def head_of(source: Source) -> str:
    head = next(text_chunks(source), "")
    source.file.seek(0)
    return head


def records(source: Source, pattern: re.Pattern[str]) -> Iterator[Token]:
    """The pattern must match at any character that ends no line."""
    cursor = Cursor(source)
    cursor.take(_LINE_ENDS)
    while cursor:
        yield cursor.take(pattern)
        cursor.take(_LINE_ENDS)


def value_at(name: str, record: Token, start: int, end: int) -> Written:
    """Give the value between two positions. Whatever replaces it takes just as many.

    >>> name = value_at("name", Token("0417NOVAK     JAN", 0, 1), 4, 14)
    >>> name.text, name.write("BERG"), name.write("<PERSON-104>")
    ('NOVAK', 'BERG      ', '<PERSO104>')
    """
    text = record.text[start:end]
    first = record.start + start
    return Written(name, record.line, text.strip(), first, first + len(text), partial(_fit, text))


def _fit(original: str, text: str) -> str:
    """A text that is too long loses its middle, so that a tag keeps its number."""
    width, kept_end = len(original), min(len(original) // 2, 4)
    if len(text) > width:
        return text[: width - kept_end] + text[len(text) - kept_end :]
    is_right_aligned = original.startswith(" ") and not original.endswith(" ")
    return text.rjust(width) if is_right_aligned else text.ljust(width)
