"""Goes through a file's text a token at a time, with only a bounded part of it in memory.

It serves formats whose damaged files must still be read in full: a strict parser stops at the
first fault, and a recovering one drops text without a word.
"""

import re
from codecs import iterdecode
from collections.abc import Iterator
from functools import partial
from io import TextIOWrapper
from typing import NamedTuple

from extractors.limits import MAX_VALUE_CHARACTERS, too_large
from extractors.source import Source
from extractors.text.decoding import WIDE_ENCODINGS

CHUNK_BYTES = 1 << 16
LOOKAHEAD_CHARACTERS = 512

_LINE_END = re.compile(r"\r\n?|\n")


class Token(NamedTuple):
    text: str
    start: int  # in the file's text
    line: int


def text_chunks(source: Source) -> Iterator[str]:
    """Decode a file. A stray byte becomes a surrogate, so that it can be written back."""
    errors = "replace" if source.encoding.startswith(WIDE_ENCODINGS) else "surrogateescape"
    return iterdecode(iter(partial(source.file.read, CHUNK_BYTES), b""), source.encoding, errors)


def _plain_chunks(source: Source) -> Iterator[str]:
    file = TextIOWrapper(source.file, source.encoding, errors="replace")
    return iter(partial(file.read, CHUNK_BYTES), "")


class Cursor:
    """A place in a text. It is true until the text has been taken to its end.

    Unless the text is wanted `as_written`, its line ends are line feeds and it has no surrogates.
    """

    def __init__(self, source: Source, *, as_written: bool = True) -> None:
        self._chunks = text_chunks(source) if as_written else _plain_chunks(source)
        self._text, self._at, self._dropped, self._line = "", 0, 0, 1

    def __bool__(self) -> bool:
        return self._at < len(self._text) or self._read_more()

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Match here. A pattern for long tokens must also match one that is unfinished."""
        while True:
            match = pattern.match(self._text, self._at)
            ahead = len(self._text) - (match.end() if match else self._at)
            if ahead >= LOOKAHEAD_CHARACTERS or not self._read_more():
                return match

    def take(self, pattern: re.Pattern[str]) -> Token:
        """Move past a match. The token is empty if there is none."""
        match = self.peek(pattern)
        token = Token(match[0] if match else "", self._dropped + self._at, self._line)
        self._at += len(token.text)
        self._line += len(_LINE_END.findall(token.text))
        return token

    def take_all(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int]]:
        """Yield each match to the end, with its line. This is several times faster than `take`.

        The pattern must match anywhere, and take an unfinished token to the end of the text.
        """
        has_more = True
        while has_more:
            has_more = self._read_more()
            text, line, end = self._text, self._line, self._at
            settled = len(text) - LOOKAHEAD_CHARACTERS * has_more
            for match in pattern.finditer(text, end):
                if match.end() > settled:
                    break
                yield match, line
                start, end = match.span()
                line += text.count("\n", start, end)
            self._at, self._line = end, line

    def _read_more(self) -> bool:
        """Double what is not yet taken, which keeps a long token linear."""
        waiting = len(self._text) - self._at
        if waiting > MAX_VALUE_CHARACTERS:
            raise too_large("characters in a value", MAX_VALUE_CHARACTERS)
        more, size = [], 0
        while size <= waiting and (chunk := next(self._chunks, "")):
            more.append(chunk)
            size += len(chunk)
        if more:
            self._text = self._text[self._at :] + "".join(more)
            self._dropped, self._at = self._dropped + self._at, 0
        return bool(more)
