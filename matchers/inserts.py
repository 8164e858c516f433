"""Finds the values of SQL INSERT statements, and the columns that the statements name for them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# These run over a text's skeleton.
STATEMENT = re.compile(
    rb"(?i)\binto\s[^();]{1,200}\(([^();']{1,20000})\)\s*values?\s*(?=\()",
)
TOKEN = re.compile(rb"""\s*N?('(?:[^'\\]|\\.|'')*+'|"(?:[^"\\]|\\.)*+"|[^\s(),;'"]+|\S)""", re.S)
NAME_QUOTES = b' \t\r\n`"[]'


class Value(NamedTuple):
    """A range of characters, without its quotes, and the name of its column."""

    start: int
    end: int
    column: str


def inserted_values(skeleton: bytes) -> Iterator[Value]:
    """Give the strings and numbers of each statement that lists its columns.

    >>> list(inserted_values(b"INSERT INTO t (id, `town`) VALUES (7, 'Ede')"))
    [Value(start=35, end=36, column='id'), Value(start=39, end=42, column='town')]
    """
    if b"(" not in skeleton or b"value" not in skeleton.lower():
        return
    position = 0
    while statement := STATEMENT.search(skeleton, position):
        columns = [name.strip(NAME_QUOTES).decode() for name in statement[1].split(b",")]
        position, depth, column = statement.end(), 0, 0
        while token := TOKEN.match(skeleton, position):
            text, position = token[1], token.end()
            if text == b"(":
                depth += 1
            elif text == b",":
                column = column + (depth == 1) if depth else 0
            elif not depth or text in (b";", b"'", b'"'):  # a lone quote is never closed
                break
            elif text == b")":
                depth -= 1
            elif column < len(columns) and ((quote := text[0] in b"'\"") or text[:1].isdigit()):
                yield Value(token.start(1) + quote, position - quote, columns[column])
