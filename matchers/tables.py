"""Which column of a table each word stands in, and what that column's header says.

Extractors declare the tables that a format has. Others are typed as text, and known by their
lines having the same number of separators.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from matchers.arrays import Flags, Indexes, Mask
from matchers.lexical import Entries, Shape, look_up
from matchers.words import Words, split_words

SEPARATORS = ("\t", ";", "|", ",", "  ")
LEAST_TYPED_SEPARATORS = 2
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
class Columns:
    numbers: Indexes  # by word; 0 outside tables
    opens: Mask  # by word: it is the first of its cell
    headers: list[str]  # by column number, like the next
    keywords: Flags


def find_columns(words: Words, entries: Entries, declared: Sequence[Table]) -> Columns:
    numbers, opens = np.zeros(len(words), np.intp), np.zeros(len(words), np.bool_)
    headers = [""]
    separators = {separator: _separator_offsets(words, separator) for separator in SEPARATORS}
    for table in [*declared, *_typed_tables(words, entries, separators)]:
        inside = words.within(table.start, table.end)
        if inside.start == inside.stop or numbers[inside].any():
            continue
        offsets, starts = separators[table.separator], words.starts[inside]
        row_starts = words.line_starts[words.lines[inside]]
        cells = offsets.searchsorted(starts) - offsets.searchsorted(row_starts)
        numbers[inside] = len(headers) + cells
        opens[inside] = (np.diff(cells, prepend=-1) != 0) | (np.diff(row_starts, prepend=-1) != 0)
        headers += table.headers + ("",) * (cells.max() + 1 - len(table.headers))
    return Columns(
        numbers, opens, headers, np.array(list(map(_header_keywords, headers)), np.uint64)
    )


def _typed_tables(
    words: Words, entries: Entries, separators: dict[str, Indexes]
) -> Iterator[Table]:
    borders = np.append(words.line_starts, len(words.text))
    has_number = np.zeros(len(borders), np.bool_)
    has_number[words.lines[entries["shape"] == Shape.DIGITS]] = True
    for separator, offsets in separators.items():
        counts = np.diff(offsets.searchsorted(borders))
        changes = np.flatnonzero(np.diff(counts, prepend=-1, append=-1))
        firsts, ends = changes[:-1], changes[1:]
        alike = (
            (counts[firsts] >= LEAST_TYPED_SEPARATORS) & (ends - firsts > 1) & ~has_number[firsts]
        )
        for first, end in zip(firsts[alike], ends[alike], strict=True):
            cuts = [
                borders[first],
                *offsets[offsets.searchsorted(borders[first]) :][: counts[first]],
                borders[first + 1],
            ]
            headers = tuple(
                words.text[left:right].strip(separator) for left, right in pairwise(cuts)
            )
            if all(len(header.split()) <= LONGEST_HEADER_WORDS for header in headers):
                yield Table(borders[first + 1], borders[end], headers, separator)


def _separator_offsets(words: Words, separator: str) -> Indexes:
    characters = np.frombuffer(words.skeleton, np.uint8)
    if separator.isspace() and len(separator) > 1:  # columns lined up with spaces
        wide = (words.starts[1:] - words.ends[:-1] >= len(separator)) & (np.diff(words.lines) == 0)
        return words.ends[:-1].compress(wide)
    offsets = np.flatnonzero(characters == ord(separator))
    if separator == ",":  # with a space after it, it is prose
        return offsets.compress(characters.take(offsets + 1, mode="clip") != ord(" "))
    return offsets


@lru_cache(maxsize=4096)
def header_words(header: str) -> Words:
    return split_words(HEADER_JOINTS.sub(" ", header[:LONGEST_HEADER]))


@lru_cache(maxsize=4096)
def _header_keywords(header: str) -> int:
    entries = look_up(header_words(header))
    return int(np.bitwise_or.reduce(entries["keywords_by_language"], axis=None))
