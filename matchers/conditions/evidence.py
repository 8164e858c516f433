"""Conditions on what the tagger, the databases, the patterns and earlier matchers say of a word."""

from functools import reduce
from itertools import groupby
from operator import or_

import numpy as np

from dbs.lexicons import Standing, keyword_classes
from dbs.lexicons.language import language_by_code
from matchers.arrays import Indexes
from matchers.bits import Bits, pack
from matchers.conditions.base import Condition, names_of, require
from matchers.conditions.spelling import Shaped
from matchers.labels import LABELS
from matchers.lexical import NAME_LEXICONS, in_passages_of
from matchers.marks import Marker
from matchers.vertical import Vertical


class Tagged(Condition):
    label: str
    confidence: float = 0.5

    def __post_init__(self) -> None:
        require([self.label], LABELS)

    def holds(self, vertical: Vertical) -> Bits:
        return pack(vertical.likelihood(self.label) >= self.confidence)


class Begins(Condition):
    """The tagger starts a new entity here."""

    confidence: float = 0.5

    def holds(self, vertical: Vertical) -> Bits:
        return pack(vertical.tags.begins >= self.confidence)


class Listed(Condition):
    """In `given_names`, `surnames` or `places`, as it is or in its dictionary form."""

    lexicon: str
    standing: str = "rare"

    def __post_init__(self) -> None:
        require([self.lexicon], NAME_LEXICONS)
        require([self.standing], names_of(Standing))

    def holds(self, vertical: Vertical) -> Bits:
        entries, column = vertical.entries, NAME_LEXICONS.index(self.lexicon)
        best: Indexes = np.maximum(entries["listed"][:, column], entries["listed_base"][:, column])
        return pack(best >= Standing[self.standing.upper()].value)


class Keyword(Condition):
    classes: str

    def __post_init__(self) -> None:
        require(self.classes.split(), keyword_classes())

    def holds(self, vertical: Vertical) -> Bits:
        keywords, wanted = vertical.keywords, self.classes.split()
        return 0 if keywords.present.isdisjoint(wanted) else pack(keywords.having(wanted))


class Frequent(Condition):
    """An everyday word in a language that the tagger reads. Zipf 4 is once in 100,000 words."""

    zipf: float = 4.0

    def holds(self, vertical: Vertical) -> Bits:
        entries, frequencies = vertical.entries, vertical.entries["frequency"]
        if added := vertical.tags.added_languages:
            own = entries["own_frequency"] * in_passages_of(added, entries)
            frequencies = np.maximum(frequencies, own)
        return pack(frequencies >= 10 * self.zipf)


class InPassageOf(Condition):
    """In a passage of the added language with this code."""

    code: str

    def holds(self, vertical: Vertical) -> Bits:
        if not vertical.bits(_IN_ADDED_LANGUAGE):
            return 0
        return pack(in_passages_of([language_by_code(self.code)], vertical.entries))


class _InAddedLanguage(Condition):
    def holds(self, vertical: Vertical) -> Bits:
        return pack(vertical.entries["language"] > 0)


class KnownName(Condition):
    """Surely a name somewhere else in the file."""

    def holds(self, vertical: Vertical) -> Bits:
        keys, knows = vertical.keys_in_languages(vertical.bits(_CAPITALISED)), vertical.roster.knows
        return vertical.words.among({key for key, language in keys if knows(key, language)})


class InitialsOf(Condition):
    """Spells the first letters of a run of words that meet `name`, or of its first and last."""

    name: Condition

    def holds(self, vertical: Vertical) -> Bits:
        words, named = vertical.words, np.flatnonzero(vertical.where(self.name))
        runs = (vertical.where(_BEGINS) | ~vertical.where(self.name)).cumsum()[named]
        letters = (words.keys[number][:1] for number in words.numbers[named].tolist())
        spelt = {
            "".join(letter for _, letter in run)
            for _, run in groupby(zip(runs.tolist(), letters, strict=True), lambda pair: pair[0])
        }
        return words.among({*spelt, *(each[0] + each[-1] for each in spelt if len(each) > 2)})


class Opens(Condition):
    marker: Marker

    def holds(self, vertical: Vertical) -> Bits:
        return vertical.marks(self.marker).opens


class Inside(Condition):
    marker: Marker

    def holds(self, vertical: Vertical) -> Bits:
        return vertical.marks(self.marker).inside


class Closes(Condition):
    marker: Marker

    def holds(self, vertical: Vertical) -> Bits:
        return vertical.marks(self.marker).closes


class Found(Condition):
    """In an entity with one of these labels, of those that the matchers have found so far."""

    labels: str
    is_settled = False

    def holds(self, vertical: Vertical) -> Bits:
        return reduce(or_, [vertical.found.get(label, 0) for label in self.labels.split()], 0)


_IN_ADDED_LANGUAGE = _InAddedLanguage()
_BEGINS, _CAPITALISED = Begins(), Shaped("capitalised capitals")
