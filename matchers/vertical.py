"""The vertical: a table with a row for each word, held as columns."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dbs.lexicons import ALL_LANGUAGES, LANGUAGES
from matchers.arrays import Floats, Indexes, Mask
from matchers.bits import Bits, unpack
from matchers.keywords import Keywords, find_keywords
from matchers.lexical import Entries, frequencies_around, look_up
from matchers.logic import Expression
from matchers.marks import Marker, Marks, mark
from matchers.pattern import CuedPatterns, Pattern
from matchers.records import Columns, Records, find_columns
from matchers.records.model import NO_RECORDS
from matchers.roster import Roster
from matchers.tagger.tags import Tagger, Tags
from matchers.words import Words, split_words

NO_LANGUAGE = ""
_CODES = (NO_LANGUAGE, *(language.code for language in ALL_LANGUAGES))
LIKELY_NAME = 0.5


@dataclass(frozen=True)
class Vertical:
    words: Words
    tags: Tags  # what the tagger says
    entries: Entries  # what the databases say
    keywords: Keywords
    columns: Columns | None  # where each word stands in a table, if there is one
    roster: Roster  # the names met in the file
    without: Collection[str] = ()  # tagger, databases or patterns: left empty, to measure them
    found: dict[str, Bits] = field(default_factory=dict)  # by label, as the matchers go
    _marks: dict[Marker, Marks] = field(default_factory=dict)
    _bits: dict["Expression[Vertical]", Bits] = field(default_factory=dict)
    _unsettled: list["Expression[Vertical]"] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def all(self) -> Bits:
        return (1 << len(self)) - 1

    def bits(self, condition: "Expression[Vertical]") -> Bits:
        """The words that meet a condition."""
        bits = self._bits.get(condition)
        if bits is None:
            bits = self._bits[condition] = condition.holds(self)
            if not condition.is_settled:
                self._unsettled.append(condition)
        return bits

    def where(self, condition: "Expression[Vertical]") -> Mask:
        return unpack(self.bits(condition), len(self))

    def add_found(self, label: str, words: Bits) -> None:
        self.found[label] = self.found.get(label, 0) | words
        while self._unsettled:
            del self._bits[self._unsettled.pop()]

    def marks(self, marker: Marker) -> Marks:
        """What a pattern or a word list says. It is run only once a condition asks."""
        if marker not in self._marks:
            silent = "patterns" in self.without and isinstance(marker, Pattern | CuedPatterns)
            self._marks[marker] = mark(() if silent else marker.values(self.words), len(self))
        return self._marks[marker]

    def languages_around(self, words: Indexes) -> list[str]:
        """Give the code of the language around each of these words. Names have no say in it."""
        around = frequencies_around(words, self._telling_frequencies)
        chosen = np.where(around.any(axis=1), around.argmax(axis=1) + 1, 0)
        added = self.entries["language"].take(words)
        chosen = np.where(added, len(LANGUAGES) + added, chosen)
        return list(map(_CODES.__getitem__, chosen.tolist()))

    def keys_in_languages(self, chosen: Bits) -> set[tuple[str, str]]:
        """Give the keys of some words, each with the language around it."""
        if not chosen:
            return set()
        words = unpack(chosen, len(self)).nonzero()[0]
        keys = map(self.words.keys.__getitem__, self.words.numbers[words].tolist())
        return set(zip(keys, self.languages_around(words), strict=True))

    @cached_property
    def _telling_frequencies(self) -> NDArray[np.uint8]:
        is_telling = (self.likelihood("PERSON") < LIKELY_NAME) & (self.words.lengths > 1)
        frequencies: NDArray[np.uint8] = self.entries["frequencies"] * is_telling[:, None]
        return frequencies

    def likelihood(self, label: str) -> Floats:
        """The tagger's confidence in a label: zero for one that it does not know."""
        known = self.tags.labels.get(label)
        return np.zeros(len(self), np.float32) if known is None else known


def build_vertical(
    text: str,
    tagger: Tagger,
    roster: Roster,
    records: Records = NO_RECORDS,
    without: Collection[str] = (),
) -> Vertical:
    words = split_words(text)
    entries = look_up(words)
    keywords = find_keywords(words, entries)
    columns = find_columns(words, entries, records)
    if "databases" in without:
        if columns:
            headers = replace(columns.headers, keywords=Keywords.of(len(columns.headers.keywords)))
            columns = replace(columns, headers=headers)
        for name in ("listed", "listed_base", "frequency"):
            entries[name] = 0
        keywords = Keywords.of(len(words))
    is_tagged = len(words) and "tagger" not in without
    tags = tagger.tag(words) if is_tagged else Tags({}, np.zeros(len(words), np.float32))
    return Vertical(words, tags, entries, keywords, columns, roster, without)
