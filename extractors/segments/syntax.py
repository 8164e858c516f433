"""Cuts a message into segments, and each segment into its values."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from extractors.data.written import with_square_tags
from extractors.source import Source
from extractors.text.cursor import Cursor, Token

_BETWEEN_SEGMENTS = re.compile(r"[ \t\r\n\0\x1a\ufeff]*+")
_TAG = re.compile(r"([A-Z][A-Z0-9]{1,2})(?:\W\d{0,4}){0,9}")  # EDIFACT may number its nesting
_WITHOUT_LINE_ENDS = str.maketrans("", "", "\r\n")


@dataclass(frozen=True)
class Syntax:
    """A message's delimiters. Unless a line end is the terminator, lines may wrap anywhere."""

    terminator: str
    element: str
    component: str
    repetition: str = ""
    subcomponent: str = ""
    release: str = ""  # makes the next character plain

    @property
    def separators(self) -> str:
        return self.element + self.component + self.repetition + self.subcomponent

    def segment_pattern(self) -> str:
        terminators = "\r\n" if self.terminator in "\r\n" else self.terminator
        return f"{self._up_to(terminators)}*+[{re.escape(terminators)}]?"

    def value_pattern(self) -> str:
        return f"({self._up_to(self.separators + self.terminator)}++)|."

    def _up_to(self, delimiters: str) -> str:
        released = rf"|{re.escape(self.release)}[\r\n]*+.?" if self.release else ""
        return f"(?:[^{re.escape(delimiters + self.release)}]++{released})"

    def unescaped(self, written: str) -> str:
        if self.release and self.release in written:
            return re.sub(f"{re.escape(self.release)}(.)", r"\1", written)
        return written

    def escaped(self, text: str) -> str:
        """Write a value. With no release character, others must stand in for the delimiters.

        >>> Syntax("'", "+", ":", release="?").escaped("+31 O'Hara")
        "?+31 O?'Hara"
        >>> Syntax("~", "*", ">").escaped("<PERSON-1> ***")
        '[PERSON-1] ###'
        """
        delimiters = self.separators + self.terminator + self.release
        if self.release:
            return "".join(self.release * (sign in delimiters) + sign for sign in text)
        if "<" in delimiters or ">" in delimiters:
            text = with_square_tags(text)
        mask = "X" if "#" in delimiters else "#"
        return text.translate({ord(sign): mask if sign == "*" else " " for sign in delimiters})


class Part(NamedTuple):
    """A value that is not empty. Its element and component count from 1."""

    element: int
    repetition: int
    component: int
    text: str
    start: int  # in the segment
    end: int


class Segment(NamedTuple):
    tag: str  # empty for a line that is no segment; its one part is then all of it
    parts: list[Part]
    token: Token
    syntax: Syntax


def segments(
    source: Source, syntax: Syntax, declared_at: Callable[[Cursor], Syntax | None]
) -> Iterator[Segment]:
    """Yield a file's segments. `syntax` holds until `declared_at` sees a header with another."""
    cursor = Cursor(source)
    while cursor:
        cursor.take(_BETWEEN_SEGMENTS)
        syntax = declared_at(cursor) or syntax
        segment, value = _patterns(syntax)
        cursor.take(_BETWEEN_SEGMENTS)  # if the header was taken
        yield _segment(cursor.take(segment), syntax, value)


@lru_cache(maxsize=16)
def _patterns(syntax: Syntax) -> tuple[re.Pattern[str], re.Pattern[str]]:
    segment, value = syntax.segment_pattern(), syntax.value_pattern()
    return re.compile(segment, re.DOTALL), re.compile(value, re.DOTALL)


def _segment(token: Token, syntax: Syntax, value: re.Pattern[str]) -> Segment:
    head = token.text.partition(syntax.element)[0]
    tag = _TAG.fullmatch(head.translate(_WITHOUT_LINE_ENDS))
    if not tag or syntax.element not in token.text:
        text = token.text.removesuffix(syntax.terminator).rstrip()
        return Segment("", [Part(1, 0, 1, text, 0, len(text))], token, syntax)
    parts = []
    element, repetition, component = 0, 0, 1
    for found in value.finditer(token.text, len(head)):
        if found[1]:
            if text := syntax.unescaped(found[1].translate(_WITHOUT_LINE_ENDS)).strip():
                end = found.start() + len(found[1].rstrip("\r\n"))
                parts.append(Part(element, repetition, component, text, found.start(), end))
        elif found[0] == syntax.element:
            element, repetition, component = element + 1, 0, 1
        elif found[0] == syntax.component:
            component += 1
        elif found[0] == syntax.repetition:
            repetition, component = repetition + 1, 1
    return Segment(tag[1], parts, token, syntax)
