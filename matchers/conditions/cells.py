"""Conditions on a word's cell, column and record, in a table or in nested data."""

from abc import abstractmethod

import numpy as np

from dbs.lexicons import keyword_classes
from dbs.lexicons.fields import field_meanings, field_terms
from matchers.arrays import Indexes, Mask
from matchers.bits import Bits, pack
from matchers.conditions.base import Condition, require
from matchers.marks import Marker
from matchers.records import Columns
from matchers.records.meaning import UNNAMED, key_of
from matchers.vertical import Vertical

LONGEST_SAYING = 5  # words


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
    """In a column or field whose name has a keyword or a meaning of these classes."""

    classes: str

    def __post_init__(self) -> None:
        require(self.classes.split(), sorted({*keyword_classes(), *field_meanings(), UNNAMED}))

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
        values = np.unique(columns.values[meets[columns.opens]] * count + columns.numbers[meets])
        distinct = np.bincount(values % count, minlength=count)
        return ((meeting >= self.share * cells) & (distinct >= self.distinct)).take(columns.numbers)


class Recurs(_OfTable):
    """In a cell whose value stands so many times in its column."""

    times: int

    def in_table(self, vertical: Vertical, columns: Columns) -> Mask:
        return _by_word(np.bincount(columns.values)[columns.values] >= self.times, columns)


class InCellWith(_OfTable):
    """In a cell with at least so many words that meet a condition."""

    condition: Condition
    times: int = 1

    def in_table(self, vertical: Vertical, columns: Columns) -> Mask:
        return _among(columns.cells, vertical.where(self.condition), self.times)


class InRecordWith(_OfTable):
    """In the same row, or record of nested data, as a word that meets a condition."""

    condition: Condition

    def in_table(self, vertical: Vertical, columns: Columns) -> Mask:
        return _among(columns.records, vertical.where(self.condition), 1)


class InFieldName(_OfTable):
    """In the name of a field or column, which says what its values are and is none itself."""

    def in_table(self, vertical: Vertical, columns: Columns) -> Mask:
        return columns.in_name


class Says(_OfTable):
    """In a cell that opens with a `where` word, and whose value has a meaning in `fields.toml`."""

    meaning: str
    where: Condition

    def in_table(self, vertical: Vertical, columns: Columns) -> Mask:
        words, firsts, terms = vertical.words, columns.opens.nonzero()[0], field_terms()
        sizes = np.bincount(columns.cells)[1:]
        asked = (vertical.where(self.where)[firsts] & (sizes <= LONGEST_SAYING)).nonzero()[0]
        values, examples = np.unique(columns.values[asked], return_index=True)
        starts, ends = words.starts[firsts], words.ends[firsts + sizes - 1]
        texts = (words.text[starts[cell] : ends[cell]] for cell in asked[examples].tolist())
        fits = [self.meaning in terms.get(key_of(text), ()) for text in texts]
        return _by_word(np.isin(columns.values, values[fits]), columns)


def _among(units: Indexes, meets: Mask, times: int) -> Mask:
    """Tell which words are in a cell or record, numbered from 1, with so many that meet."""
    counts = np.bincount(units[meets], minlength=units.max(initial=0) + 1)
    counts[0] = 0
    return (counts >= times).take(units)


def _by_word(by_cell: Mask, columns: Columns) -> Mask:
    return np.append(False, by_cell).take(columns.cells)
