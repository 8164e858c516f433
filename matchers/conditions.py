"""Conditions on words, each worked out for a whole vertical at once.

Where a condition takes several names, they stand in one string with spaces between them.

>>> Tagged("PERSON") & ~(Keyword("title honorific") | Shaped("sign"))
Tagged('PERSON') & ~(Keyword('title honorific') | Shaped('sign'))
"""

from collections.abc import Collection, Iterable
from enum import Enum
from functools import cache
from itertools import groupby

import numpy as np

from dbs.lexicons import Standing, fold, keyword_bit, keyword_classes
from matchers.arrays import Flags, Indexes, Mask
from matchers.labels import LABELS
from matchers.lexical import NAME_LEXICONS, Shape
from matchers.logic import Expression
from matchers.marks import Marker
from matchers.vertical import Vertical
from matchers.words import Space

Condition = Expression[Vertical]
FAR = 2**40


def _require(given: Iterable[str], allowed: Collection[str]) -> None:
    for name in given:
        if name not in allowed:
            raise ValueError(f"{name!r} is not one of {', '.join(allowed)}")


def _names(members: Iterable[Enum]) -> list[str]:
    return [member.name.lower() for member in members]


class Always(Condition):
    def holds(self, vertical: Vertical) -> Mask:
        return np.ones(len(vertical), np.bool_)


ALWAYS = Always()
NEVER = ~ALWAYS


# The word itself


class Is(Condition):
    """One of these words, whatever its case and diacritics."""

    words: str

    def holds(self, vertical: Vertical) -> Mask:
        return vertical.words.among(fold(self.words).split())


class Shaped(Condition):
    """Lower, capitalised, capitals, initial, digits, alphanumeric or sign."""

    shapes: str

    def __post_init__(self) -> None:
        _require(self.shapes.split(), _names(Shape))

    def holds(self, vertical: Vertical) -> Mask:
        return _shapes(self.shapes).take(vertical.entries["shape"])


class Spaced(Condition):
    """At least a blank, a cell border, a line break or a paragraph break stands before it."""

    space: str

    def __post_init__(self) -> None:
        _require([self.space], _names(Space))

    def holds(self, vertical: Vertical) -> Mask:
        return vertical.words.spaces >= Space[self.space.upper()]


class Longer(Condition):
    characters: int

    def holds(self, vertical: Vertical) -> Mask:
        return vertical.words.ends - vertical.words.starts > self.characters


# The tagger's column


class Tagged(Condition):
    label: str
    confidence: float = 0.5

    def __post_init__(self) -> None:
        _require([self.label], LABELS)

    def holds(self, vertical: Vertical) -> Mask:
        return vertical.likelihood(self.label) >= self.confidence


class Begins(Condition):
    """The tagger starts a new entity here."""

    confidence: float = 0.5

    def holds(self, vertical: Vertical) -> Mask:
        return vertical.tags.begins >= self.confidence


# The databases' columns


class Listed(Condition):
    """In `given_names`, `surnames` or `places`, as it is or in its dictionary form."""

    lexicon: str
    standing: str = "rare"

    def __post_init__(self) -> None:
        _require([self.lexicon], NAME_LEXICONS)
        _require([self.standing], _names(Standing))

    def holds(self, vertical: Vertical) -> Mask:
        entries, column = vertical.entries, NAME_LEXICONS.index(self.lexicon)
        best: Indexes = np.maximum(entries["listed"][:, column], entries["listed_base"][:, column])
        return best >= int(Standing[self.standing.upper()])


class Keyword(Condition):
    classes: str

    def __post_init__(self) -> None:
        _require(self.classes.split(), keyword_classes())

    def holds(self, vertical: Vertical) -> Mask:
        keywords: Flags = vertical.entries["keywords"]
        return (keywords & _bits(self.classes)).astype(np.bool_)


class Frequent(Condition):
    """An everyday word in one of our languages. At Zipf 4 it is met once in 100,000 words."""

    zipf: float = 4.0

    def holds(self, vertical: Vertical) -> Mask:
        return vertical.entries["frequency"] >= 10 * self.zipf


class KnownName(Condition):
    """Surely a name somewhere else in the file."""

    def holds(self, vertical: Vertical) -> Mask:
        keys = vertical.words.keys_of(_shapes("capitalised capitals")[vertical.entries["shape"]])
        return vertical.words.among(filter(vertical.roster.knows, keys))


# The columns of patterns and word lists


class Opens(Condition):
    marker: Marker

    def holds(self, vertical: Vertical) -> Mask:
        return vertical.marks(self.marker).opens


class Inside(Condition):
    marker: Marker

    def holds(self, vertical: Vertical) -> Mask:
        return vertical.marks(self.marker).inside


class Closes(Condition):
    marker: Marker

    def holds(self, vertical: Vertical) -> Mask:
        return vertical.marks(self.marker).closes


# Other words


class After(Condition):
    """At most `within` words after one that meets `condition`, with no `unless` in between."""

    condition: Condition
    within: int = 1
    unless: Condition = NEVER

    def holds(self, vertical: Vertical) -> Mask:
        return _follows(vertical.where(self.condition), self.within, vertical.where(self.unless))


class Before(Condition):
    condition: Condition
    within: int = 1
    unless: Condition = NEVER

    def holds(self, vertical: Vertical) -> Mask:
        marked, unless = vertical.where(self.condition), vertical.where(self.unless)
        return _follows(marked[::-1], self.within, unless[::-1])[::-1]


class Found(Condition):
    """In an entity with one of these labels. Ask only once the matchers of those have run."""

    labels: str

    def holds(self, vertical: Vertical) -> Mask:
        found = np.zeros(len(vertical), np.bool_)
        for label in self.labels.split():
            found |= vertical.found.get(label, False)
        return found


class InitialsOf(Condition):
    """Spells the first letters of a run of words that meet `name`, or of its first and last."""

    name: Condition

    def holds(self, vertical: Vertical) -> Mask:
        words, named = vertical.words, np.flatnonzero(vertical.where(self.name))
        runs = (vertical.where(_BEGINS) | ~vertical.where(self.name)).cumsum()[named]
        letters = (words.keys[number][:1] for number in words.numbers[named].tolist())
        spelt = {
            "".join(letter for _, letter in run)
            for _, run in groupby(zip(runs.tolist(), letters, strict=True), lambda pair: pair[0])
        }
        return words.among({*spelt, *(each[0] + each[-1] for each in spelt if len(each) > 2)})


class Sharing(Condition):
    """In the same line, sentence or paragraph as a word that meets `condition`."""

    unit: str
    condition: Condition

    def __post_init__(self) -> None:
        _require([self.unit], UNIT_STARTS)

    def holds(self, vertical: Vertical) -> Mask:
        marked = vertical.where(self.condition)
        if not marked.any():
            return marked
        units = vertical.where(UNIT_STARTS[self.unit]).cumsum()
        return np.bincount(units, marked).astype(np.bool_).take(units)


class InTable(Condition):
    def holds(self, vertical: Vertical) -> Mask:
        return vertical.columns.numbers > 0


class Under(Condition):
    """In a table's column whose header has a keyword of these classes."""

    classes: str

    def __post_init__(self) -> None:
        _require(self.classes.split(), keyword_classes())

    def holds(self, vertical: Vertical) -> Mask:
        columns = vertical.columns
        return (
            (columns.headers.keywords & _bits(self.classes)).astype(np.bool_).take(columns.numbers)
        )


class Headed(Condition):
    """In a table's column whose header has a value of this list or pattern."""

    marker: Marker

    def holds(self, vertical: Vertical) -> Mask:
        headers = vertical.columns.headers
        headed = [headers.columns[value.start] for value in self.marker.values(headers.words)]
        return np.isin(vertical.columns.numbers, headed)


class OpensCell(Condition):
    def holds(self, vertical: Vertical) -> Mask:
        return vertical.columns.opens


class MostOfColumn(Condition):
    """In a column where nearly every cell opens with such a word, and several of those differ."""

    condition: Condition
    share: float = 0.85
    distinct: int = 5

    def holds(self, vertical: Vertical) -> Mask:
        columns, count = vertical.columns, len(vertical.columns.headers.keywords)
        meets = columns.opens & vertical.where(self.condition)
        cells = np.bincount(columns.numbers[columns.opens], minlength=count)
        meeting = np.bincount(columns.numbers[meets], minlength=count)
        values = np.unique(vertical.words.numbers[meets] * count + columns.numbers[meets])
        distinct = np.bincount(values % count, minlength=count)
        return ((meeting >= self.share * cells) & (distinct >= self.distinct)).take(columns.numbers)


class Recurs(Condition):
    """So many cells of its column open with this same word."""

    times: int

    def holds(self, vertical: Vertical) -> Mask:
        columns, recurs = vertical.columns, np.zeros(len(vertical), np.bool_)
        pairs = (columns.numbers * len(vertical) + vertical.words.numbers)[columns.opens]
        _, which, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        recurs[columns.opens] = counts[which] >= self.times
        return recurs


_BEGINS = Begins()
_ABBREVIATION = Shaped("initial digits") | Keyword("title honorific birth") | ~Longer(2)
_FULL_STOP = Is("! ?") | Is(".") & ~After(_ABBREVIATION)
_WRAPPED = Shaped("lower") & ~InTable()
UNIT_STARTS = {
    "line": Spaced("line"),
    "sentence": After(_FULL_STOP) & Spaced("blank") | Spaced("line") & ~_WRAPPED,
    "paragraph": Spaced("paragraph"),
}


def _follows(marked: Mask, within: int, unless: Mask) -> Mask:
    if not marked.any():
        return marked
    if within == 1:
        return np.append(False, marked[:-1])
    latest = _latest_before(marked)
    return (np.arange(len(marked)) - latest <= within) & (latest >= _latest_before(unless))


def _latest_before(marked: Mask) -> Indexes:
    """For each word, the number of the last marked word before it."""
    numbers = np.where(marked, np.arange(len(marked)), -FAR)
    return np.append(-FAR, np.maximum.accumulate(numbers)[:-1])


@cache
def _bits(classes: str) -> np.uint64:
    return np.uint64(sum({keyword_bit(name) for name in classes.split()}))


@cache
def _shapes(names: str) -> Mask:
    return np.isin(list(Shape), [Shape[name.upper()] for name in names.split()])
