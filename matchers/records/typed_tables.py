"""The cells of tables: those that a format declares, and those that are typed as text.

A typed table is known by lines with equally many separators, or by lines that are aligned under
a line of field names.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from matchers.arrays import Indexes, Mask
from matchers.characters import code_points
from matchers.lexical import Entries, Shape
from matchers.records.meaning import meaning_of
from matchers.records.model import Table
from matchers.words import Words

PLAIN_SEPARATORS = ("\t", ";", "|", "│")  # these make a table even without a header
GAP = "  "
SEPARATORS = (*PLAIN_SEPARATORS, ",", GAP)
LEAST_TYPED_SEPARATORS = 4  # in all its lines together
LONGEST_HEADER_WORDS = 6
MOST_ALIGNED_COLUMNS = 40
CODE_SIGNS = tuple(".{}=<>")  # no header starts with one
QUOTES = np.frombuffer(b"\"'", np.uint8)


class Cells(NamedTuple):
    """The words of a table's cells, and for each of them its row and column."""

    table: Table
    words: Indexes
    rows: Indexes
    columns: Indexes
    opens: Mask
    header: slice  # the words of the line that names the columns

    def ranges(self, words: Words, columns: Iterable[int]) -> Iterator[tuple[int, int, int, int]]:
        """Give the row, column, start and end of each filled cell of some columns."""
        firsts = self.opens.nonzero()[0]
        lasts = np.append(firsts[1:], len(self.words)) - 1
        wanted = np.isin(self.columns[firsts], list(columns))
        firsts, lasts = firsts[wanted], lasts[wanted]
        bounds = words.starts[self.words[firsts]], words.ends[self.words[lasts]]
        return zip(
            *(each.tolist() for each in (self.rows[firsts], self.columns[firsts], *bounds)),
            strict=True,
        )


class _Lines:
    """The lines of a text that have a letter or digit, which a table's rules have not."""

    def __init__(self, words: Words, entries: Entries) -> None:
        self.words, self.is_sign = words, entries["shape"] == Shape.SIGN.value
        self.borders = np.append(words.line_starts, len(words.text))
        count = len(words.line_starts)
        self.has_number = np.zeros(count, np.bool_)
        self.has_number[words.lines[entries["shape"] == Shape.DIGITS.value]] = True
        self.is_rule = np.zeros(count, np.bool_)
        self.is_rule[words.lines] = True
        self.is_rule[words.lines[~self.is_sign]] = False


def cells_of_tables(
    words: Words, entries: Entries, declared: Sequence[Table], taken: Mask
) -> Iterator[Cells]:
    """Give each table that has none of the words that are `taken`, or in an earlier table."""
    offsets = {
        separator: _separator_offsets(words, separator)
        for separator in SEPARATORS
        if separator in words.text or separator == "\t"
    }
    typed = {each: found for each, found in offsets.items() if len(found) >= LEAST_TYPED_SEPARATORS}
    if not (declared or typed):
        return
    lines, taken = _Lines(words, entries), taken.copy()
    for number, table in enumerate(chain(declared, _typed_tables(lines, typed))):
        inside = words.within(table.start, table.end)
        if not taken[inside].any():
            cells = _cells(table, lines, offsets[table.separator])
            # In code, separators only indent or end the lines.
            if cells and (number < len(declared) or np.ptp(cells.columns)):
                taken[inside] = True
                yield cells


def _cells(table: Table, lines: _Lines, offsets: Indexes) -> Cells | None:
    words, inside = lines.words, lines.words.within(table.start, table.end)
    own = np.arange(inside.start, inside.stop)
    if table.separator != "\t":
        own = own[~(lines.is_rule[words.lines[own]] | _is_markup(words, own, offsets, table))]
    if not len(own):
        return None
    starts, own_lines = words.starts[own], words.lines[own]
    row_starts = np.maximum(words.line_starts[own_lines], table.start)
    columns = offsets.searchsorted(starts) - offsets.searchsorted(row_starts)
    opens = (np.diff(columns, prepend=-1) != 0) | (np.diff(row_starts, prepend=-1) != 0)
    if table.spans:
        opens |= np.isin(starts - row_starts, [start for start, _ in table.spans])
        columns = _under(table.spans, starts - row_starts, words.ends[own] - row_starts, opens)
    return Cells(table, own, own_lines - own_lines[0], columns, opens, _header(table, words))


def _header(table: Table, words: Words) -> slice:
    """Give the words of the line above a table, if it is the one with its headers."""
    start = words.text.rfind("\n", 0, max(table.start - 1, 0)) + 1
    line = words.text[start : table.start]
    is_header = table.headers and all(name in line for name in table.headers[:2])
    return words.within(start, table.start) if is_header else slice(0)


def _is_markup(words: Words, own: Indexes, offsets: Indexes, table: Table) -> Mask:
    """Tell the separators, and the quotes that touch one or end a line."""
    starts = words.starts[own]
    if table.separator == GAP:
        return np.zeros(len(own), np.bool_)
    is_separator = np.isin(starts, offsets)
    new_line = np.diff(words.lines[own], prepend=-1, append=-1) != 0
    borders = np.pad(is_separator, 1)
    at_edge = borders[:-2] | borders[2:] | new_line[:-1] | new_line[1:]
    is_quote = np.isin(np.frombuffer(words.skeleton, np.uint8)[starts], QUOTES)
    is_markup: Mask = is_separator | at_edge & is_quote
    return is_markup


def _under(
    spans: Sequence[tuple[int, int]], starts: Indexes, ends: Indexes, opens: Mask
) -> Indexes:
    """Give each word the column whose header its cell overlaps most, or is nearest to."""
    firsts = opens.nonzero()[0]
    lefts, rights = np.array(spans).T
    cell_ends = ends[np.append(firsts[1:], len(ends)) - 1, None]
    overlaps = np.minimum(cell_ends, rights) - np.maximum(starts[firsts, None], lefts)
    columns: Indexes = overlaps.argmax(axis=1)[opens.cumsum() - 1]
    return columns


def _typed_tables(lines: _Lines, separators: dict[str, Indexes]) -> Iterator[Table]:
    for separator, offsets in separators.items():
        kept = (~lines.is_rule).nonzero()[0]
        counts = np.diff(offsets.searchsorted(lines.borders))[kept]
        if separator == GAP:
            yield from _aligned_tables(lines, offsets, kept, counts)
        run_borders = np.flatnonzero(np.diff(counts, prepend=-1, append=-1))
        tops, ends = run_borders[:-1], run_borders[1:]
        is_table = (ends - tops > 1) & (counts[tops] * (ends - tops) >= LEAST_TYPED_SEPARATORS)
        for top, last in zip(kept[tops[is_table]], kept[ends[is_table] - 1], strict=True):
            start, below, end = lines.borders[[top, top + 1, last + 1]].tolist()
            names = _cut_line(lines, top, offsets, separator)
            if _are_field_names(names) or (not lines.has_number[top] and _may_be_header(names)):
                yield Table(below, end, names, separator)
            elif lines.has_number[top] and separator != GAP:
                yield Table(start, end, (), separator)


def _aligned_tables(
    lines: _Lines, gaps: Indexes, kept: Indexes, counts: Indexes
) -> Iterator[Table]:
    """Give the runs of lines with gaps that start with field names. Some cells may be empty."""
    runs = np.flatnonzero(np.diff(counts > 0, prepend=False, append=False)).reshape(-1, 2)
    for first, end in runs[runs[:, 1] - runs[:, 0] > 1].tolist():
        for rank in range(first, min(first + 3, end - 1)):  # a title may have gaps too
            top = kept[rank]
            names = _cut_line(lines, top, gaps, GAP) if counts[rank] < MOST_ALIGNED_COLUMNS else ()
            is_underlined = lines.is_rule[top + 1] and not lines.has_number[top]
            if (is_underlined and len(names) > 2 and _may_be_header(names)) or _are_field_names(
                names
            ):
                start, below, bottom = lines.borders[[top, top + 1, kept[end - 1] + 1]].tolist()
                line, spans = lines.words.text[start:below], [(0, 0)]
                for name in names:
                    left = line.index(name, spans[-1][1])
                    spans.append((left, left + len(name)))
                yield Table(below, bottom, names, GAP, spans=tuple(spans[1:]))
                break


def _cut_line(lines: _Lines, line: int, offsets: Indexes, separator: str) -> tuple[str, ...]:
    start, end = lines.borders[line : line + 2].tolist()
    cuts = [start, *offsets[offsets.searchsorted(start) : offsets.searchsorted(end)].tolist(), end]
    cells = (lines.words.text[left:right] for left, right in pairwise(cuts))
    return tuple(cell.removeprefix(separator).strip() for cell in cells)


def _may_be_header(names: tuple[str, ...]) -> bool:
    return all(
        len(name.split()) <= LONGEST_HEADER_WORDS and not name.startswith(CODE_SIGNS)
        for name in names
    )


def _are_field_names(names: tuple[str, ...]) -> bool:
    """Tell whether two in five are known, and none has a value after a colon or is a number."""
    if not _may_be_header(names) or any(":" in name[:-1] or name[:1].isdigit() for name in names):
        return False
    known = sum(bool(meaning_of((name,)).holds) for name in names)
    return known >= max(2, 0.4 * sum(map(bool, names)))


def _separator_offsets(words: Words, separator: str) -> Indexes:
    if separator == GAP:  # columns lined up with spaces
        wide = words.starts[1:] - words.ends[:-1] >= len(separator)
        return words.ends[:-1].compress(wide & (words.lines[1:] == words.lines[:-1]))
    characters = (
        np.frombuffer(words.skeleton, np.uint8) if separator.isascii() else code_points(words.text)
    )
    offsets: Indexes = (characters == ord(separator)).nonzero()[0]
    if separator == ",":  # with a space after it, it is prose
        return offsets.compress(characters.take(offsets + 1, mode="clip") != ord(" "))
    return offsets
