"""The keyword classes of each word of a text."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from dbs.lexicons import ADDED_LANGUAGES, LANGUAGES
from dbs.lexicons.keywords import (
    EVERYDAY_FREQUENCY,
    NO_CLASSES,
    Classes,
    Senses,
    listed_senses,
    word_senses,
)
from matchers.arrays import Indexes, Mask
from matchers.lexical import CACHED_PHRASES, Entries, frequencies_around, phrases
from matchers.words import Words

# Such a language lists all of its own keywords, so it need not borrow ones that are everyday words.
_IS_COMPLETE = np.array([False, *(language.is_trainable for language in ADDED_LANGUAGES)])
_phrase_senses = lru_cache(maxsize=CACHED_PHRASES)(listed_senses)


@dataclass(frozen=True)
class Keywords:
    """A set of classes for each word of a text, or for each column of a table."""

    numbers: Indexes  # into `sets`
    sets: list[Classes]

    @classmethod
    def of(cls, count: int, found: Iterable[tuple[int, Classes]] = ()) -> Self:
        """Gather the classes that were found at each of `count` positions."""
        classes: dict[int, Classes] = {}
        for position, each in found:
            classes[position] = classes[position] | each if position in classes else each
        sets = {NO_CLASSES: 0}
        numbers = np.zeros(count, np.intp)
        numbers[list(classes)] = [sets.setdefault(each, len(sets)) for each in classes.values()]
        return cls(numbers, list(sets))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, position: int) -> Classes:
        return self.sets[self.numbers.item(position)]

    @cached_property
    def present(self) -> Classes:
        return NO_CLASSES.union(*self.sets)

    def having(self, classes: Collection[str]) -> Mask:
        """Tell which positions have one of these classes."""
        return np.array([not each.isdisjoint(classes) for each in self.sets]).take(self.numbers)


def find_keywords(words: Words, entries: Entries) -> Keywords:
    """Give each word its classes in the language around it."""
    found = list(_senses(words, entries))
    if not found:
        return Keywords.of(len(words))
    positions = np.array([position for position, _ in found])
    nearest = frequencies_around(positions, entries["frequencies"]).argmax(axis=1).tolist()
    core = [senses[language] for (_, senses), language in zip(found, nearest, strict=True)]
    return Keywords.of(len(words), _with_own_classes(found, core, entries))


def label_keywords(words: Words, entries: Entries) -> Iterator[tuple[int, Classes]]:
    """Give the positions and classes of keywords in labels, which may be of any core language."""
    found = list(_senses(words, entries))
    core = [NO_CLASSES.union(*senses[: len(LANGUAGES)]) for _, senses in found]
    return _with_own_classes(found, core, entries)


def _with_own_classes(
    found: list[tuple[int, Senses]], core: list[Classes], entries: Entries
) -> Iterator[tuple[int, Classes]]:
    """To each keyword's classes in the core languages, add those in the language of its passage."""
    positions, languages = [position for position, _ in found], entries["language"]
    if languages.any():
        is_everyday = _IS_COMPLETE[languages] & (entries["own_frequency"] >= EVERYDAY_FREQUENCY)
        for number, (position, senses) in enumerate(found):
            if language := languages.item(position):
                own = senses[len(LANGUAGES) + language - 1]
                core[number] = own if is_everyday[position] else own | core[number]
    return zip(positions, core, strict=True)


def _senses(words: Words, entries: Entries) -> Iterator[tuple[int, Senses]]:
    """Give each keyword's position and senses. A listed phrase marks all of its words."""
    single = entries["is_keyword"].nonzero()[0]
    forms = map(words.distinct.__getitem__, words.numbers.take(single).tolist())
    yield from zip(single.tolist(), map(word_senses, forms), strict=True)
    opens = entries["opens_keyword"][:-1] & entries["continues_keyword"][1:]
    for span, phrase in phrases(words, opens, "keywords"):
        for position in range(span.start, span.stop):
            yield position, _phrase_senses(phrase)
