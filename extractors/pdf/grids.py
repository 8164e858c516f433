"""Ruled tables: which words stand in which cell."""

from bisect import bisect
from typing import NamedTuple

import numpy as np

from extractors.pdf.boxes import Boxes
from extractors.pdf.bulk import Floats, Integers, Mask
from extractors.pdf.words import Phrase, Words, phrases_of
from extractors.text.layout import Box, around

SNAP = 3.5  # points within which rules are one, or meet
MAX_LINES = 600  # across or down; more are hatching
MIN_WORDS = 4
MIN_UNRULED_ROWS = 3
MAX_CELL_LINES = 8
MAX_EMPTY_COLUMN_SHARE = 1 / 3  # in the fullest row; a form's boxes do not line up


class Line(NamedTuple):
    at: float
    start: float
    end: float


class Table(NamedTuple):
    words: Words  # cell by cell
    rows: list[list[list[Phrase]]]
    edges: tuple[int, ...]  # where its columns start


def ruled_tables(rules: Boxes, words: Words) -> tuple[list[Table], Words]:
    """The tables, and the words that are in none."""
    tables = []
    for across, down in _grids(rules):
        area = around(
            [Box(line.start, line.at, line.end, line.at) for line in across]
            + [Box(line.at, line.start, line.at, line.end) for line in down]
        )
        is_inside = words.boxes.are_in(area)
        if is_inside.sum() >= MIN_WORDS:
            table = _table(words[is_inside], area, np.array(across), np.array(down))
            if _holds_records(table):
                tables.append(table)
                words = words[~is_inside]
    return tables, words


def _joined(positions: Floats, starts: Floats, ends: Floats) -> list[Line]:
    """Programs draw a rule cell by cell."""
    snapped: dict[float, float] = {}
    last = -np.inf
    for at in sorted(set(positions.tolist())):
        last = snapped[at] = last if at - last <= SNAP else at
    pieces = zip(
        map(snapped.__getitem__, positions.tolist()), starts.tolist(), ends.tolist(), strict=True
    )
    lines: list[list[float]] = []
    for at, start, end in sorted(pieces):
        if lines and at == lines[-1][0] and start <= lines[-1][2] + SNAP:
            lines[-1][2] = max(end, lines[-1][2])
        else:
            lines.append([at, start, end])
    return [Line(*line) for line in lines]


def _grids(rules: Boxes) -> list[tuple[list[Line], list[Line]]]:
    """The sets of lines that meet each other: those across, and those down."""
    is_flat = rules.width > rules.height
    if is_flat.all():
        return []
    flat, steep = rules[is_flat], rules[~is_flat]
    across, down = _joined(flat.y, flat.left, flat.right), _joined(steep.x, steep.top, steep.bottom)
    if max(len(across), len(down)) > MAX_LINES:
        return []
    grids: list[tuple[set[Line], set[Line]]] = []
    for upright in down:
        near = across[
            bisect(across, (upright.start - SNAP,)) : bisect(across, (upright.end + SNAP, np.inf))
        ]
        met = {line for line in near if line.start - SNAP <= upright.at <= line.end + SNAP}
        uprights = {upright}
        for grid in [grid for grid in grids if grid[0] & met]:
            grids.remove(grid)
            met, uprights = met | grid[0], uprights | grid[1]
        if met:
            grids.append((met, uprights))
    return [(sorted(met), sorted(uprights)) for met, uprights in grids if len(met) > 1]


def _table(words: Words, area: Box, across: Floats, down: Floats) -> Table:
    x, y = words.boxes.x, words.boxes.y
    corners = _last_before(across, y, x, area.top), _last_before(down, x, y, area.left)
    (tops, rows), (lefts, columns) = (
        np.unique(each, return_inverse=True)
        for each in _unmerged(words.boxes, *corners, across[:, 0], down[:, 0])
    )
    cells = rows * len(lefts) + columns
    order = cells.argsort(kind="stable")
    table = Table(words[order], [[[] for _ in lefts] for _ in tops], tuple(map(round, lefts)))
    homes = cells[order].tolist()
    for phrase in phrases_of(table.words, cells[order]):
        row, column = divmod(homes[phrase.words.start], len(lefts))
        table.rows[row][column].append(phrase)
    return table


def _last_before(lines: Floats, at: Floats, along: Floats, edge: float) -> Floats:
    """Where each word's cell starts. A merged cell lacks the lines that others have."""
    positions, starts, ends = lines.T[..., None]
    is_before = (positions < at) & (starts <= along) & (along <= ends)
    every = np.broadcast_to(positions, is_before.shape)
    return np.asarray(every.max(axis=0, initial=edge, where=is_before))


def _unmerged(
    words: Boxes, tops: Floats, lefts: Floats, across: Floats, down: Floats
) -> tuple[Floats, Floats]:
    """A cell whose words keep to the rows, or the rows and columns, around it only lacks rules."""
    rows = np.maximum(_nearest_before(across, words.y), tops)
    if (rows == tops).all():
        return tops, lefts
    columns = np.maximum(_nearest_before(down, words.x), lefts)
    _, cells = np.unique(tops + 1j * lefts, return_inverse=True)
    crosses = _nearest_before(down, words.right - 1) > words.left + 1
    row_counts, is_crossed = _distinct(rows, cells), np.isin(cells, cells[crosses])
    is_block: Mask = (row_counts > 1) & (_distinct(columns, cells) > 1) & ~is_crossed
    has_rows = is_block | (row_counts >= MIN_UNRULED_ROWS)
    return np.where(has_rows, rows, tops), np.where(is_block, columns, lefts)


def _nearest_before(positions: Floats, at: Floats) -> Floats:
    return positions[np.maximum(positions.searchsorted(at) - 1, 0)]


def _distinct(values: Floats, cells: Integers) -> Integers:
    """For each word, how many values the words of its cell have. A complex number is a pair."""
    return np.bincount(np.unique(cells + 1j * values).real.astype(np.intp))[cells]


def _holds_records(table: Table) -> bool:
    """Not so a frame around running text, a form of boxes, or columns without ruled rows."""
    rows = [[cell for cell in row if cell] for row in table.rows]
    if sum(len(row) > 1 for row in rows) < 2:
        return False
    if max(map(len, rows)) < (1 - MAX_EMPTY_COLUMN_SHARE) * len(table.edges):
        return False
    sizes = table.words.boxes.height.tolist()
    heights = [min(_line_count(cell, sizes) for cell in row) for row in rows if len(row) > 1]
    has_unruled_rows = len(table.edges) > 2 and len(heights) <= 3 and max(heights) > 1
    return not has_unruled_rows and max(heights) <= MAX_CELL_LINES


def _line_count(cell: list[Phrase], word_heights: list[float]) -> int:
    whole = around(phrase.fragment.box for phrase in cell) if cell[1:] else cell[0].fragment.box
    return round(whole.height / max(word_heights[cell[0].words.start], 1) - 0.2)
