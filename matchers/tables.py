"""Which column of a table each word stands in, and what that column's header says.

Extractors declare the tables that a format has. Others are typed as text, and known by their
lines having the same number of separators, or they are the values of SQL INSERT statements.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, pairwise, repeat

import numpy as np

from matchers.arrays import Indexes, Mask
from matchers.inserts import Value, inserted_values
from matchers.keywords import Keywords, label_keywords
from matchers.lexical import Entries, Shape, look_up
from matchers.words import Words, split_words

PLAIN_SEPARATORS = ("\t", ";", "|")  # these make a table even without a header
SEPARATORS = (*PLAIN_SEPARATORS, ",", "  ")
LEAST_TYPED_SEPARATORS = 4  # in all its lines together
LONGEST_HEADER_WORDS = 6
LONGEST_HEADER = 100
# "dateOfBirth", "date_of_birth" and "person.bsn" are headers too.
HEADER_JOINTS = re.compile(r"_|(?<=[a-z])(?=[A-Z][a-z])")


@dataclass(frozen=True)
class Table:
    """A range of characters in which a line is a row and `separator` ends a cell."""

    start: int
    end: int
    headers: tuple[str, ...]
    separator: str = "\t"


@dataclass(frozen=True)
class Headers:
    """The headers of some columns, as one text, so that thousands cost no more than their words."""

    words: Words
    columns: Indexes  # by word
    keywords: Keywords  # by column


@dataclass(frozen=True)
class Columns:
    numbers: Indexes  # by word; 0 outside tables
    opens: Mask  # by word: it is the first of its cell
    headers: Headers


def find_columns(words: Words, entries: Entries, declared: Sequence[Table]) -> Columns | None:
    separators = {
        separator: _separator_offsets(words, separator)
        for separator in SEPARATORS
        if separator.isspace() or separator.encode() in words.skeleton
    }
    tables = [*declared, *_typed_tables(words, entries, separators)]
    inserted = list(inserted_values(words.skeleton))
    if not tables and not inserted:
        return None
    numbers, opens = np.zeros(len(words), np.intp), np.zeros(len(words), np.bool_)
    headers = [""]
    for table in tables:
        inside = words.within(table.start, table.end)
        if inside.start == inside.stop or numbers[inside].any():
            continue
        offsets, starts = separators[table.separator], words.starts[inside]
        row_starts = np.maximum(words.line_starts[words.lines[inside]], table.start)
        cells = offsets.searchsorted(starts) - offsets.searchsorted(row_starts)
        numbers[inside] = len(headers) + cells
        opens[inside] = (np.diff(cells, prepend=-1) != 0) | (np.diff(row_starts, prepend=-1) != 0)
        headers += islice(chain(table.headers, repeat("")), cells.max() + 1)
    headers += _number_inserted(inserted, words, numbers, opens, len(headers))
    return Columns(numbers, opens, _read_headers(tuple(headers)))


def _number_inserted(
    values: list[Value], words: Words, numbers: Indexes, opens: Mask, first: int
) -> list[str]:
    """Put SQL values in columns that are numbered from `first`, and give those columns' headers."""
    columns: dict[str, int] = {}
    for start, end, column in values:
        inside = words.within(start, end)
        if inside.start < inside.stop:
            numbers[inside] = columns.setdefault(column, first + len(columns))
            opens[inside] = False
            opens[inside.start] = True
    return list(columns)


def _typed_tables(
    words: Words, entries: Entries, separators: dict[str, Indexes]
) -> Iterator[Table]:
    """Runs of lines with equally many separators. The first is the header, if it has no number."""
    for separator, offsets in separators.items():
        if len(offsets) < LEAST_TYPED_SEPARATORS:
            continue
        borders = np.append(words.line_starts, len(words.text))
        has_number = np.zeros(len(borders), np.bool_)
        has_number[words.lines[entries["shape"] == Shape.DIGITS]] = True
        before_line = offsets.searchsorted(borders)
        in_line = np.diff(before_line)
        run_borders = np.flatnonzero(np.diff(in_line, prepend=-1, append=-1))
        tops, ends = run_borders[:-1], run_borders[1:]
        is_table = (
            (ends - tops > 1)
            & (in_line[tops] * (ends - tops) >= LEAST_TYPED_SEPARATORS)
            & (~has_number[tops] | (separator in PLAIN_SEPARATORS))
        )
        for top, end in zip(tops[is_table], ends[is_table], strict=True):
            if has_number[top]:
                yield Table(borders[top], borders[end], (), separator)
                continue
            cuts = [
                borders[top],
                *offsets[before_line[top] : before_line[top + 1]],
                borders[top + 1],
            ]
            headers = tuple(
                words.text[left:right].strip(separator) for left, right in pairwise(cuts)
            )
            if all(len(header.split()) <= LONGEST_HEADER_WORDS for header in headers):
                yield Table(borders[top + 1], borders[end], headers, separator)


def _separator_offsets(words: Words, separator: str) -> Indexes:
    characters = np.frombuffer(words.skeleton, np.uint8)
    if separator.isspace() and len(separator) > 1:  # columns lined up with spaces
        wide = words.starts[1:] - words.ends[:-1] >= len(separator)
        return words.ends[:-1].compress(wide & (words.lines[1:] == words.lines[:-1]))
    offsets: Indexes = (characters == ord(separator)).nonzero()[0]
    if separator == ",":  # with a space after it, it is prose
        return offsets.compress(characters.take(offsets + 1, mode="clip") != ord(" "))
    return offsets


@lru_cache(maxsize=8)
def _read_headers(headers: tuple[str, ...]) -> Headers:
    lines = [
        " ".join(HEADER_JOINTS.sub(" ", header[:LONGEST_HEADER]).split()) for header in headers
    ]
    words = split_words("\n¶\n".join(lines))  # the sign keeps a phrase within one header
    columns, found = words.lines // 2, label_keywords(words, look_up(words))
    keywords = Keywords.of(len(headers), ((columns.item(word), each) for word, each in found))
    return Headers(words, columns, keywords)
