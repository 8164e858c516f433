"""The vertical's columns for records: the field, the value and the record of each word."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice, repeat
from typing import NamedTuple

import numpy as np

from matchers.arrays import Indexes, Mask
from matchers.keywords import Keywords, label_keywords
from matchers.lexical import Entries, look_up
from matchers.records.grouping import (
    NAMES_ANOTHER,
    Record,
    place_fields,
)
from matchers.records.inserts import inserted_values
from matchers.records.meaning import ASPECTS, LONGEST_NAME, NAMES, OPINIONS, UNNAMED, Meaning
from matchers.records.model import Field, Group, Records
from matchers.records.rows import form_fields, row_fields, typed_fields
from matchers.records.typed_tables import Cells, cells_of_tables
from matchers.words import Words, split_words

IDENTITIES = NAMES | {"key"}
LONGEST_VALUE = 400  # characters; a longer one in nested data is prose
# "dateOfBirth", "date_of_birth" and "person.bsn" are headers too.
HEADER_JOINTS = re.compile(r"_|(?<=[a-z])(?=[A-Z][a-z])")


@dataclass(frozen=True)
class Headers:
    """The headers of some columns, as one text, so that thousands cost no more than their words."""

    words: Words
    columns: Indexes  # by word
    keywords: Keywords  # by column: its keywords, and what its field was found to mean


@dataclass(frozen=True)
class Columns:
    """A column is one of a table, or all nested fields that have one name and meaning."""

    words: Words
    numbers: Indexes  # by word; 0 outside values
    opens: Mask  # by word: it is the first of its cell
    records: Indexes  # by word; 0 outside records
    in_name: Mask  # by word: it is in the name of a field, and no value
    headers: Headers

    @cached_property
    def cells(self) -> Indexes:
        """Number the cells from 1, by word."""
        return np.where(self.numbers > 0, self.opens.cumsum(), 0)

    @cached_property
    def values(self) -> Indexes:
        """Give a number to each cell, the same to those of a column that have the same words."""
        inside, firsts = self.numbers > 0, self.opens.nonzero()[0]
        scrambled = (self.words.numbers.astype(np.uint64) + np.uint64(1)) ** np.uint64(7)
        sums = np.add.reduceat(scrambled * inside, firsts) if len(firsts) else scrambled[:0]
        keys = sums * np.uint64(len(self.headers.keywords)) + self.numbers[firsts].astype(np.uint64)
        return np.unique(keys, return_inverse=True)[1]


class _Template(NamedTuple):
    """The one row that stands for all of a table's."""

    cells: Cells
    row: Group
    fields: list[Field]


def find_columns(words: Words, entries: Entries, declared: Records) -> Columns | None:
    fields = [*declared.fields, *inserted_values(words.skeleton)]
    in_name = np.zeros(len(words), np.bool_)
    for start, end in declared.names:
        in_name[words.within(start, end)] = True
    tables = list(cells_of_tables(words, entries, declared.tables, in_name))
    if not (fields or tables):
        return None
    templates = []
    for cells in tables:
        if named := form_fields(cells, words) or typed_fields(cells, words):
            fields += named
            in_name[cells.words] = in_name[cells.header] = True  # but for the values
            for start, end, _, _ in named:
                in_name[words.within(start, end)] = False
        else:
            templates.append(_template(cells))
    fields.sort(key=lambda each: each.start)
    return _columns(words, fields, templates, in_name)


def _columns(
    words: Words, fields: list[Field], templates: list[_Template], in_name: Mask
) -> Columns:
    numbers, records = np.zeros(len(words), np.intp), np.zeros(len(words), np.intp)
    opens = np.zeros(len(words), np.bool_)
    all_fields = [*fields, *chain.from_iterable(each.fields for each in templates)]
    placed = iter(place_fields(all_fields, words.text, [each.row for each in templates]))
    headers: list[tuple[str, Meaning]] = [("", Meaning())]
    record_numbers: dict[Record, int] = {}
    known: dict[tuple[str, Meaning], int] = {}

    def number(record: Record) -> int:
        return record_numbers.setdefault(record, len(record_numbers) + 1)

    for (start, end, _, _), (label, meaning, record) in zip(fields, placed, strict=False):
        inside = words.within(start, end)
        records[inside] = number(record)
        if meaning is NAMES_ANOTHER:
            in_name[inside] = True
        elif inside.start < inside.stop and end - start <= LONGEST_VALUE:
            if (header := (label, meaning)) not in known:
                known[header] = len(headers)
                headers.append(header)
            numbers[inside], opens[inside] = known[header], False
            opens[inside.start] = True
    _give_names_their_records(records, in_name)

    free = len(all_fields) + 1  # the first number that no record has
    for cells, _, own_fields in templates:
        columns = list(islice(placed, len(own_fields)))
        is_free = numbers[cells.words] == 0
        own, column, row = (each[is_free] for each in (cells.words, cells.columns, cells.rows))
        numbers[own], opens[own] = len(headers) + column, cells.opens[is_free]
        headers += [(each.label, each.meaning) for each in columns]
        in_rows = list(dict.fromkeys(each.record for each in columns if each.record.row))
        firsts = np.array(
            [free + in_rows.index(r) if r.row else number(r) for *_, r in columns], np.intp
        )
        steps = np.array([len(in_rows) if each.record.row else 0 for each in columns], np.intp)
        records[own] = firsts[column] + steps[column] * row
        free += len(in_rows) * (cells.rows[-1] + 1)
        is_nested = cells.table.group and cells.table.group.parent
        if is_nested or _is_surely_header([each.meaning for each in columns]):
            in_name[cells.header] = True
    return Columns(words, numbers, opens, records, in_name, _read_headers(tuple(headers)))


def _give_names_their_records(records: Indexes, in_name: Mask) -> None:
    """Put a name in the record of the next value, since a group may be named after its person."""
    values, names = records.nonzero()[0], in_name.nonzero()[0]
    if len(values):
        records[names] = records[values.take(values.searchsorted(names), mode="clip")]


def _template(cells: Cells) -> _Template:
    row = Group("", cells.table.group or Group(""))
    headers = islice(chain(cells.table.headers, repeat("")), cells.columns.max() + 1)
    return _Template(cells, row, list(row_fields(row, [(0, 0, each) for each in headers])))


def _is_surely_header(meanings: list[Meaning]) -> bool:
    """Tell a row that names fields from a form's first row, such as "Diagnosis | Asthma"."""
    known = [each.holds for each in meanings if each.holds]
    return len(set(known)) > 2 or (len(known) > 1 and any(holds & IDENTITIES for holds in known))


@lru_cache(maxsize=8)
def _read_headers(headers: tuple[tuple[str, Meaning], ...]) -> Headers:
    lines = [
        " ".join(HEADER_JOINTS.sub(" ", label[-LONGEST_NAME:]).split()) for label, _ in headers
    ]
    words = split_words("\n¶\n".join(lines))  # the sign keeps a phrase within one header
    columns = words.lines // 2
    # A keyword within a header is only a hint, which yields to what the whole name means.
    overruled = [ASPECTS if meaning.holds else OPINIONS for _, meaning in headers]
    hints = (
        (column, classes - overruled[column])
        for word, classes in label_keywords(words, look_up(words))
        if (column := columns.item(word)) and (words.lengths[word] > 2 or "street" not in classes)
    )
    meanings = (
        (column, meaning.classes | ({UNNAMED} if line in ("", "?") else set()))
        for column, (line, (_, meaning)) in enumerate(zip(lines, headers, strict=True))
        if column
    )
    return Headers(words, columns, Keywords.of(len(headers), chain(hints, meanings)))
