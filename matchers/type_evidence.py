"""Finds the title, labels and particulars at the start of a text, which tell its type."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from dbs.lexicons.type_cues import LABEL, NO_TYPE, PHRASE, type_cues
from matchers.entities import Entity
from matchers.words import Space, Words

# These count signs as words.
WORDS_READ = 1_000
WORDS_OF_THE_HEAD = 120  # in which a title may stand, after a letterhead and addresses
WORDS_OF_THE_TOP = 40  # in which a title rules out every other type
WORDS_OF_A_HEADING = 16
WORDS_FOR_A_LISTED_PERSON = 150

CELL, LINE = Space.CELL.value, Space.LINE.value
IN_A_SENTENCE = frozenset(",.?!'")
IN_AN_ADDRESS = frozenset(".@/_")
BULLETS = frozenset("-*•·☐☑□")
AMOUNT = re.compile(r"\d(?:[.,]\d\d|[ \xa0.,']\d{3})(?![./-]?\d)|[$€£] ?\d|\d ?[€£]|\d,-")
BLANK = re.compile(r"\[[^\W\d][^]\n@]{2,40}\]|\{\{|«\w+»|[_.…]{4,}+(?! ?[$€£]?\d)")
ACCOUNTS = ("IBAN", "BANK_ACCOUNT")
PARTICULARS = ("PERSON", "DATE", "ADDRESS", "NATIONAL_ID", "CODE", *ACCOUNTS)


@dataclass
class Opening:
    """Holds the first window of a text, and works out only what a rule asks of it."""

    words: Words
    entities: Sequence[Entity]
    has_records: bool

    def __post_init__(self) -> None:
        numbers = self.words.numbers[:WORDS_READ].tolist()
        self.keys: list[str] = list(map(self.words.keys.__getitem__, numbers))
        self._spaces: list[int] = [*self.words.spaces[:WORDS_READ].tolist(), LINE]

    def cues(self) -> Iterator[tuple[int, str, str]]:
        """Give the start, words and type of each label and phrase."""
        for start, end, cues in type_cues().find(self.keys):
            is_label = self._is_label(start, end)
            for type_, role in cues:
                if role == PHRASE or (role == LABEL and is_label):
                    yield start, " ".join(self.keys[start:end]), type_

    @cached_property
    def title(self) -> tuple[int, set[str]]:
        """Give where the first heading that names a type starts, and the types on its line."""
        found, lines = type_cues().titles(self.keys[:WORDS_OF_THE_HEAD]), self.words.lines
        headings = [(start, type_) for start, end, type_ in found if self._is_heading(start, end)]
        first = headings[0][0] if headings else WORDS_OF_THE_HEAD
        return first, {type_ for start, type_ in headings if lines[start] == lines[first]}

    @property
    def is_other(self) -> bool:
        """Tell whether its title is that of a policy, a template or the like."""
        start, types = self.title
        return NO_TYPE in types and (start < WORDS_OF_THE_TOP or len(types) > 1)

    @cached_property
    def found(self) -> Counter[str]:
        """Count the entities by label and by kind."""
        return Counter(name for each in self.entities for name in (each.label, each.kind))

    @cached_property
    def people(self) -> list[int]:
        """Give the line on which each person is first named."""
        names = (each for each in reversed(self.entities) if each.label == "PERSON")
        starts = {each.person or each.text: each.start for each in names}
        lines = self.words.line_starts[1:].searchsorted([*starts.values()], "right")
        return sorted(lines.tolist())

    @cached_property
    def amounts(self) -> int:
        return len(AMOUNT.findall(self._text))

    @cached_property
    def is_blank(self) -> bool:
        """Tell whether more is left to fill in than is filled in."""
        blanks = len(BLANK.findall(self._text))
        return blanks > max(2, sum(self.found[label] for label in PARTICULARS))

    @cached_property
    def lists_people(self) -> bool:
        rows = len(set(self.people)) if self.has_records else 0
        return rows >= max(3, len(self.words) / WORDS_FOR_A_LISTED_PERSON, self.found["PERSON"] / 5)

    @cached_property
    def is_table(self) -> bool:
        """Tell whether it starts with the names of columns, as a register of invoices does."""
        end = self.words.lines.searchsorted(self.words.lines[0], "right")
        return self._spaces[:end].count(CELL) >= 3 and not any(map(str.isdigit, self.keys[:end]))

    def has(self, *names: str) -> bool:
        return any(name in self.found for name in names)

    def is_before_the_rows(self, word: int) -> bool:
        """Tell whether a word stands above the people of a list, as the name of a column does."""
        return self.lists_people and self.words.lines.item(word) < self._first_row

    @cached_property
    def _first_row(self) -> int:
        """Give the line of the first listed person. One who stands apart is the list's author."""
        first, second, third = sorted(set(self.people))[:3]
        return second if second - first > third - second else first

    @cached_property
    def _text(self) -> str:
        return self.words.text[: self.words.ends[len(self.keys) - 1]]

    def _is_label(self, start: int, end: int) -> bool:
        if self._ends_label(end):
            return self._starts_cell(start) or self._is_capital(start) or self._key(end) == ":"
        return self._starts_cell(start) and (self._ends_label(end + 1) or self._is_capital(end))

    def _is_heading(self, start: int, end: int) -> bool:
        first, last = start, end
        while self._spaces[first] < CELL and start - first < WORDS_OF_A_HEADING:
            first -= 1
        while self._spaces[last] < CELL and last - end < WORDS_OF_A_HEADING:
            last += 1
        before, after = self.keys[first:start], self.keys[end:last]
        if before and before[-1] in IN_AN_ADDRESS and not self._spaces[start]:
            return False
        if self.lists_people and not self.is_before_the_rows(start):
            return False
        if after[:1] == [":"] and after[1:] and start:  # "Contract: permanent"
            return False
        written = self.words.text[self.words.starts[start] : self.words.ends[end - 1]]
        if written.isupper() and len(written) > 3:
            return True
        if last - first > WORDS_OF_A_HEADING or self.keys[first] in BULLETS:
            return False
        is_sentence = self.keys[last - 1] in IN_A_SENTENCE and last - first > 4
        is_ahead = len(before) < 3 or not all(map(str.isalpha, before[-3:]))
        is_marked = self._is_capital(first) or not before or not before[0].isalpha()
        return is_marked and not is_sentence and (is_ahead or not after)

    def _starts_cell(self, word: int) -> bool:
        before = self.keys[word - 1]
        return self._spaces[word] >= CELL or not (before.isalpha() or before in ",'")

    def _ends_label(self, word: int) -> bool:
        key = self._key(word)
        return not key or self._spaces[word] >= CELL or not (key.isalpha() or key in IN_A_SENTENCE)

    def _is_capital(self, word: int) -> bool:
        return self.words.text[self.words.starts.item(word)].isupper()

    def _key(self, word: int) -> str:
        return self.keys[word] if word < len(self.keys) else ""
