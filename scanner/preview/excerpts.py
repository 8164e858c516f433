"""Cuts the table rows and passages that hold a file's findings out of its text, and masks them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from dbs.lexicons import fold
from dbs.lexicons.keywords import listed_senses
from extractors import Block, locate
from matchers.detector import Reading
from matchers.people.ordinary_words import EVERYDAY, has_known_gender, is_everyday
from matchers.people.words import ALPHANUMERICS, frequency, is_plain
from scanner.policy import Policy
from scanner.reading.content_detection import Observer
from scanner.reading.locations import Describer, Finding
from scanner.reading.masking import STARS, mask, office_words

EXCERPTS_A_PAGE = 30
CONTEXT_CHARACTERS = 160
LONGEST_PASSAGE = 1_500
UNMASKED = ("GENDER", "TITLE")  # "she" and "Dr" tell of nobody, and a text is hard to read without
ROW, SPACE = re.compile(r"[^\n]+"), re.compile(r"\s|\Z")


class Mark(NamedTuple):
    """A finding within an excerpt. `says` and `level` are those of its rule, if one counts it."""

    start: int
    end: int
    label: str
    kind: str
    text: str
    cue: str
    says: str
    level: str
    location: str


class Excerpt(NamedTuple):
    """A passage, or else a table's row, whose cells are parted by tabs."""

    location: str
    text: str
    marks: list[Mark]
    headers: tuple[str, ...] | None = None  # only a row has them
    hidden: bool = False  # from someone who opens the file and looks
    is_cut: tuple[bool, bool] = (False, False)  # text is left out before it, and after it


class PageFullError(Exception):
    """The page has all its excerpts and there are more, so the reading can end."""


@dataclass
class Cutter(Observer):
    """Keeps one page of the excerpts that hold these kinds of data, or with none, of all text."""

    policy: Policy
    kinds: frozenset[str]
    page: int
    excerpts: list[Excerpt] = field(default_factory=list)
    words: set[str] = field(default_factory=set)  # of all findings so far, folded
    _held: set[str] = field(default_factory=lambda: {""})  # their labels and kinds
    _describe: Describer = field(default_factory=Describer)
    _last: list[Mark] = field(default_factory=list)  # which may reach into the next window
    _row_of_values: tuple[str, ...] = ()
    _count: int = 0

    def read(self, reading: Reading[Block], findings: Sequence[Finding]) -> None:
        start = reading.window.offset
        marks = (self._last if start else []) + self._marks(findings)
        hidden = {finding.start for finding in findings if finding.hidden}
        for block in reading.window.passages:
            self._describe.meet(block.place)
            inside = _clipped(marks, start, start + len(block.text))
            headers = self._headers(block, inside)
            if self.excerpts and tuple(self.excerpts[-1].text.split("\t")) == headers:
                self.excerpts.pop()  # it stands above the rows that follow
            for first, last in self._spans(block, inside):
                within = _clipped(inside, first, last)
                [place] = locate(block, [first])
                wanted = (mark.location for mark in within if mark.says in self.kinds)
                excerpt = Excerpt(
                    location=next(wanted, "") or self._describe(place),
                    text=block.text[first:last],
                    marks=within,
                    headers=headers,
                    hidden=place.hidden or any(start + first + m.start in hidden for m in within),
                    is_cut=(first > 0, last < len(block.text.rstrip())),
                )
                self._add(excerpt)
            start += len(block.text)
        self._last = marks[-1:]

    def named(self, findings: Sequence[Finding]) -> None:
        for mark in self._marks(findings):
            if mark.says in self.kinds:
                whole = mark._replace(start=0, end=len(mark.text))
                self._add(Excerpt(mark.location, mark.text, [whole]))

    def _marks(self, findings: Sequence[Finding]) -> list[Mark]:
        for finding in findings:
            self._held.update((finding.label, finding.kind))
            if finding.label not in UNMASKED:
                self.words.update(ALPHANUMERICS.findall(fold(finding.text)))
        return list(map(self._mark, findings))

    def _mark(self, finding: Finding) -> Mark:
        numbers = self.policy.fitting(finding.label, finding.kind, finding.whose)
        rules = (self.policy.rules[number] for number in numbers)
        ruled = ((rule.says, rule.level.value) for rule in rules if rule.beside in self._held)
        return Mark(*finding[:5], finding.cue, *next(ruled, ("", "")), finding.location)

    def _headers(self, block: Block, marks: list[Mark]) -> tuple[str, ...] | None:
        """Give a table's headers, unless its first row holds findings, as that of a form does."""
        if block.headers == () and marks:
            self._row_of_values = tuple(block.text.partition("\n")[0].split("\t"))
        return () if block.headers == self._row_of_values else block.headers

    def _spans(self, block: Block, marks: list[Mark]) -> Iterator[tuple[int, int]]:
        wanted = [mark for mark in marks if mark.says in self.kinds]
        if block.headers is not None:
            for row in ROW.finditer(block.text):
                if _clipped(wanted, *row.span()) if self.kinds else row[0].strip():
                    yield row.span()
        elif self.kinds:
            yield from _passages(block.text, wanted)
        elif block.text.strip():
            yield from _pieces(block.text)

    def _add(self, excerpt: Excerpt) -> None:
        self._count += 1
        if self._count > self.page * EXCERPTS_A_PAGE:
            raise PageFullError
        if self._count > (self.page - 1) * EXCERPTS_A_PAGE:
            self.excerpts.append(excerpt)


def masked(excerpt: Excerpt, found_words: set[str]) -> Excerpt:
    """Mask each finding, and any other word that might be a value which detection has missed."""
    text, marks, reached = "", [], 0
    for mark in excerpt.marks:
        text += _masked_words(excerpt.text[reached : mark.start], found_words)
        # A finding may run over several cells or lines, which keep their places.
        parts = re.split(r"([\t\n]+)", mark.text)
        if mark.label not in UNMASKED:
            parts[::2] = [part and mask(mark.label, part) for part in parts[::2]]
        shown = "".join(parts)
        marks.append(mark._replace(start=len(text), end=len(text) + len(shown), text=shown))
        text, reached = text + shown, mark.end
    text += _masked_words(excerpt.text[reached:], found_words)
    headers = excerpt.headers and tuple(
        _masked_words(header, found_words, is_header=True) for header in excerpt.headers
    )
    return excerpt._replace(text=text, marks=marks, headers=headers)


def _masked_words(text: str, found_words: set[str], is_header: bool = False) -> str:
    """Keep the words in lower case and the usual ones, unless they are a part of some finding.

    >>> _masked_words("Ask Zbyhněv about the asthma in room 4, case K77120.", {"asthma", "the"})
    'Ask *** about the *** in room 4, case ***.'
    """

    def is_shown(word: str) -> bool:
        key = fold(word)
        if not word.isalpha():
            return word.isdigit() and is_plain(word) and key not in found_words
        if key in found_words:
            return word.islower() and frequency(key) >= EVERYDAY
        is_label = is_header or key in office_words() or any(listed_senses(key))
        return word.islower() or is_everyday(key) or (is_label and not has_known_gender(key))

    return ALPHANUMERICS.sub(lambda word: word[0] if is_shown(word[0]) else STARS, text)


def _clipped(marks: list[Mark], start: int, end: int) -> list[Mark]:
    """Give what lies of the marks within a range, with offsets from its start."""
    first = bisect_right(marks, start, key=attrgetter("end"))
    return [
        mark._replace(
            start=max(mark.start, start) - start,
            end=min(mark.end, end) - start,
            text=mark.text[max(0, start - mark.start) : end - mark.start],
        )
        for mark in marks[first : bisect_left(marks, end, key=attrgetter("start"))]
    ]


def _passages(text: str, marks: list[Mark]) -> Iterator[tuple[int, int]]:
    """Give the ranges around the marks, joined where they touch and are not too long."""
    start = end = 0
    for mark in marks:
        if mark.start >= end:
            first = _word_end(text, mark.start - CONTEXT_CHARACTERS, mark.start)
            if end and (first > end or end - start > LONGEST_PASSAGE):
                yield start, end
            if first > end or end - start > LONGEST_PASSAGE:
                start = max(first, end)
        if mark.end > end or end - start <= LONGEST_PASSAGE:
            end = _word_end(text, mark.end + CONTEXT_CHARACTERS, mark.end + 2 * CONTEXT_CHARACTERS)
    if end:
        yield start, end


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    """Cut all of a text into ranges, at the end of a line where there is one near."""
    start = 0
    while start < len(text):
        at = start + LONGEST_PASSAGE
        line_end = text.find("\n", at, at + LONGEST_PASSAGE) + 1
        yield start, (start := line_end or _word_end(text, at, at + CONTEXT_CHARACTERS))


def _word_end(text: str, at: int, latest: int) -> int:
    """Move on to where a word ends, since half a word is not known for what it is."""
    space = SPACE.search(text, min(at, len(text)), latest)
    return space.start() if space and at > 0 else 0
