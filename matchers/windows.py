"""Cuts a stream of text into bounded windows that overlap, so that no entity meets an edge."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Generic, Protocol, TypeVar

from dbs.lexicons import INVISIBLE
from matchers.records import Field, Records, Table
from matchers.records.model import AnyGroup

WINDOW_CHARACTERS = 64_000
OVERLAP_CHARACTERS = 600
INVISIBLE_CHARACTER = re.compile(f"[{INVISIBLE}]")


class Passage(Protocol):
    """A bounded run of text. Where it has headers, a line is a row and a tab ends a cell.

    Nested data has the ranges of its names, and fields: a start, end, name, group and offset.
    """

    @property
    def text(self) -> str: ...

    @property
    def headers(self) -> tuple[str, ...] | None: ...

    @property
    def group(self) -> AnyGroup | None: ...

    @property
    def fields(self) -> Sequence[tuple[int, int, str, AnyGroup | None, int]]: ...

    @property
    def names(self) -> Sequence[tuple[int, int]]: ...


AnyPassage = TypeVar("AnyPassage", bound=Passage)


@dataclass(frozen=True)
class Window(Generic[AnyPassage]):
    """Whole passages, and for context the text just before and after them."""

    offset: int  # of its first passage, in the whole text
    before: str
    passages: list[AnyPassage]
    after: str

    @property
    def end(self) -> int:
        return self.offset + sum(len(passage.text) for passage in self.passages)

    @cached_property
    def visible_text(self) -> str:
        """All its text but the invisible characters, which would break up words and numbers."""
        return INVISIBLE_CHARACTER.sub("", self._text) if self._gaps else self._text

    def in_whole_text(self, start: int, end: int) -> tuple[int, int]:
        """Where a range of `visible_text` stands in the whole text."""
        gaps, origin = self._gaps, self._origin
        return origin + start + bisect_right(gaps, start), origin + end + bisect_left(gaps, end)

    def quote(self, start: int, end: int) -> str:
        """A range of the whole text."""
        return self._text[start - self._origin : end - self._origin]

    def records(self) -> Records:
        """Give the tables and fields of its passages, with offsets in `visible_text`."""
        tables, fields, names = [], list[Field](), list[tuple[int, int]]()
        for passage, (start, end) in zip(self.passages, pairwise(self.borders), strict=True):
            if passage.headers is not None:
                tables.append(Table(start, end, passage.headers, group=passage.group))
            elif passage.fields or passage.names:
                at = _visible_offsets(passage.text, start)
                fields += (Field(at(f[0]), at(f[1]), f[2], f[3]) for f in passage.fields)
                names += ((at(left), at(right)) for left, right in passage.names)
        return Records(tables, fields, names)

    @cached_property
    def borders(self) -> list[int]:
        """Where each passage starts in `visible_text`, and where the last one ends."""
        texts = [self.before, *(passage.text for passage in self.passages)]
        return list(accumulate(map(_visible_length, texts)))

    @cached_property
    def _origin(self) -> int:
        return self.offset - len(self.before)

    @cached_property
    def _text(self) -> str:
        return "".join([self.before, *(passage.text for passage in self.passages), self.after])

    @cached_property
    def _gaps(self) -> list[int]:
        """For each invisible character, the offset in `visible_text` of what follows it."""
        found = INVISIBLE_CHARACTER.finditer(self._text)
        return [each.start() - before for before, each in enumerate(found)]


def _visible_offsets(text: str, start: int) -> Callable[[int], int]:
    """Give what turns an offset in a passage into one in the visible text, where it has a start."""
    gaps = [each.start() for each in INVISIBLE_CHARACTER.finditer(text)]
    return lambda offset: start + offset - bisect_left(gaps, offset)


def _visible_length(text: str) -> int:
    return len(text) - sum(map(text.count, INVISIBLE))


def cut_windows(passages: Iterable[AnyPassage]) -> Iterator[Window[AnyPassage]]:
    offset, before, size = 0, "", 0
    own: list[AnyPassage] = []
    for passage in passages:
        if size >= WINDOW_CHARACTERS:
            yield Window(offset, before, own, passage.text[:OVERLAP_CHARACTERS])
            before = "".join(each.text for each in own)[-OVERLAP_CHARACTERS:]
            offset, own, size = offset + size, [], 0
        own.append(passage)
        size += len(passage.text)
    if own:
        yield Window(offset, before, own, "")
