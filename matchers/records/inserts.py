"""Finds the values of SQL INSERT statements, and the columns that the statements name for them."""

import re
from collections.abc import Iterator

from matchers.records.model import Field, Group

# These run over a text's skeleton.
STATEMENT = re.compile(
    rb"(?i)\binto\s([^();]{1,200})\(([^();']{1,20000})\)\s*values?\s*(?=\()",
)
TOKEN = re.compile(rb"""\s*N?('(?:[^'\\]|\\.|'')*+'|"(?:[^"\\]|\\.)*+"|[^\s(),;'"]+|\S)""", re.S)
NAME_QUOTES = b' \t\r\n`"[]'


def inserted_values(skeleton: bytes) -> Iterator[Field]:
    """Give the strings and numbers of each statement that lists its columns.

    >>> [each[:3] for each in inserted_values(b"INSERT INTO t (id, `town`) VALUES (7, 'Ede')")]
    [(35, 36, 'id'), (39, 42, 'town')]
    """
    if b"(" not in skeleton or b"value" not in skeleton.lower():
        return
    position = 0
    while statement := STATEMENT.search(skeleton, position):
        columns = [name.strip(NAME_QUOTES).decode() for name in statement[2].split(b",")]
        position, depth, column = statement.end(), 0, 0
        row = table = Group(statement[1].strip(NAME_QUOTES).decode())
        while token := TOKEN.match(skeleton, position):
            text, position = token[1], token.end()
            if text == b"(":
                row, depth = row if depth else Group("", table), depth + 1
            elif text == b",":
                column = column + (depth == 1) if depth else 0
            elif not depth or text in (b";", b"'", b'"'):  # a lone quote is never closed
                break
            elif text == b")":
                depth -= 1
            elif column < len(columns) and ((quote := text[0] in b"'\"") or text[:1].isdigit()):
                yield Field(token.start(1) + quote, position - quote, columns[column], row)
