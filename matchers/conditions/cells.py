"""Conditions on a word's column in a table."""

from abc import abstractmethod

import numpy as np

from dbs.lexicons import keyword_classes
from matchers.arrays import Mask
from matchers.bits import Bits, pack
from matchers.conditions.base import Condition, require
from matchers.marks import Marker
from matchers.tables import Columns
from matchers.vertical import Vertical


class _OfTable(Condition):
    """Holds nowhere in a text that has no table."""

    def holds(self, vertical: Vertical) -> Bits:
        return pack(self.in_table(vertical, vertical.columns)) if vertical.columns else 0

    @abstractmethod
    def in_table(self, vertical: Vertical, columns: Columns) -> Mask: ...


class InTable(_OfTable):
    def in_table(self, vertical: Vertical, columns: Columns) -> Mask:
        return columns.numbers > 0


class OpensCell(_OfTable):
    def in_table(self, vertical: Vertical, columns: Columns) -> Mask:
        return columns.opens


class Under(_OfTable):
    """In a table's column whose header has a keyword of these classes."""

    classes: str

    def __post_init__(self) -> None:
        require(self.classes.split(), keyword_classes())

    def in_table(self, vertical: Vertical, columns: Columns) -> Mask:
        return columns.headers.keywords.having(self.classes.split()).take(columns.numbers)


class Headed(_OfTable):
    """In a table's column whose header has a value of this list or pattern."""

    marker: Marker

    def in_table(self, vertical: Vertical, columns: Columns) -> Mask:
        headers, by_column = columns.headers, np.zeros(len(columns.headers.keywords), np.bool_)
        for value in self.marker.values(headers.words):
            by_column[headers.columns[value.start]] = True
        return by_column.take(columns.numbers)


class MostOfColumn(_OfTable):
    """In a column where nearly every cell opens with such a word, and several of those differ."""

    condition: Condition
    share: float = 0.85
    distinct: int = 5

    def in_table(self, vertical: Vertical, columns: Columns) -> Mask:
        count, meets = len(columns.headers.keywords), columns.opens & vertical.where(self.condition)
        if not meets.any() and self.distinct > 0:
            return meets
        cells = np.bincount(columns.numbers[columns.opens], minlength=count)
        meeting = np.bincount(columns.numbers[meets], minlength=count)
        values = np.unique(vertical.words.numbers[meets] * count + columns.numbers[meets])
        distinct = np.bincount(values % count, minlength=count)
        return ((meeting >= self.share * cells) & (distinct >= self.distinct)).take(columns.numbers)


class Recurs(_OfTable):
    """So many cells of its column open with this same word."""

    times: int

    def in_table(self, vertical: Vertical, columns: Columns) -> Mask:
        recurs = np.zeros(len(vertical), np.bool_)
        pairs = (columns.numbers * len(vertical) + vertical.words.numbers)[columns.opens]
        _, which, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        recurs[columns.opens] = counts[which] >= self.times
        return recurs
