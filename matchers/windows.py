"""Cuts a stream of text into bounded windows that overlap, so that no entity meets an edge."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from matchers.tables import Table

WINDOW_CHARACTERS = 64_000
OVERLAP_CHARACTERS = 600


class Passage(Protocol):
    """A bounded run of text. Where it has headers, a line is a row and a tab ends a cell."""

    @property
    def text(self) -> str: ...

    @property
    def headers(self) -> tuple[str, ...] | None: ...


AnyPassage = TypeVar("AnyPassage", bound=Passage)


@dataclass(frozen=True)
class Window(Generic[AnyPassage]):
    """Whole passages, and for context the text just before and after them."""

    offset: int  # of its first passage, in the whole text
    before: str
    passages: list[AnyPassage]
    after: str

    @property
    def text(self) -> str:
        return "".join([self.before, *(passage.text for passage in self.passages), self.after])

    @property
    def origin(self) -> int:
        """Where `text` starts in the whole text."""
        return self.offset - len(self.before)

    @property
    def end(self) -> int:
        return self.offset + sum(len(passage.text) for passage in self.passages)

    def tables(self) -> Iterator[Table]:
        start = len(self.before)
        for passage in self.passages:
            end = start + len(passage.text)
            if passage.headers is not None:
                yield Table(start, end, passage.headers)
            start = end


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
