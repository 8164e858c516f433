"""RTF as a run of braces, control words and bytes."""

import re
from collections.abc import Iterator

BINARY = "bin"
TEXT = ""

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|([{}])"
    rb"|((?:[^\\{}]+|\\'[0-9a-fA-F]{2}|\\[\\{}])++)|\\(.)",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)")


def tokens(data: bytes) -> Iterator[tuple[str, int | None, bytes]]:
    """Word, number and content. Only `TEXT` and `BINARY` have content.

    >>> list(tokens(rb"\\f2 \\'c5sa}"))
    [('f', 2, b''), ('', None, b'\\xc5sa'), ('}', None, b'')]
    """
    position = 0
    while token := _TOKEN.search(data, position):
        word, digits, brace, text, symbol = token.groups()
        position = token.end()
        if text:
            if text := text.translate(None, b"\r\n\0"):
                yield TEXT, None, _ESCAPE.sub(_unescaped, text) if b"\\" in text else text
        elif word == b"bin":
            position += abs(int(digits or 0))
            yield BINARY, None, data[token.end() : position]
        else:
            yield (word or brace or symbol).decode("latin-1"), int(digits) if digits else None, b""


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return escape[2] or bytes([int(escape[1], 16)])
