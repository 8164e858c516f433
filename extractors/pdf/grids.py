"""Ruled tables: which words stand in which cell."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from extractors.pdf.words import Word
from extractors.text.layout import Box, around

SNAP = 3.5  # points within which rules are one, or meet
MAX_LINES = 600  # across or down; more are hatching
MIN_UNRULED_ROWS = 3
MAX_CELL_LINES = 8
MAX_EMPTY_COLUMN_SHARE = 1 / 3  # in the fullest row; a form's boxes do not line up


Corner = tuple[float, float]  # of a cell: top and left


class Line(NamedTuple):
    at: float
    start: float
    end: float


class Table(NamedTuple):
    rows: list[list[list[Word]]]
    edges: tuple[int, ...]  # where its columns start


def ruled_tables(rules: Sequence[Box], words: Sequence[Word]) -> Iterator[Table]:
    across = _joined(Line(r.y, r.left, r.right) for r in rules if r.width > r.height)
    down = _joined(Line(r.x, r.top, r.bottom) for r in rules if r.width <= r.height)
    if max(len(across), len(down)) > MAX_LINES:
        return
    for grid_across, grid_down in _grids(across, down):
        area = around(
            [Box(line.start, line.at, line.end, line.at) for line in grid_across]
            + [Box(line.at, line.start, line.at, line.end) for line in grid_down]
        )
        inside = [word for word in words if area.holds(word.box.x, word.box.y)]
        table = _table(inside, area, grid_across, grid_down)
        if _holds_records(table):
            yield table
            words = [word for word in words if not area.holds(word.box.x, word.box.y)]


def _joined(pieces: Iterable[Line]) -> list[Line]:
    """Programs draw a rule cell by cell."""
    snapped: list[Line] = []
    for piece in sorted(pieces):
        is_same = snapped and piece.at - snapped[-1].at <= SNAP
        snapped.append(piece._replace(at=snapped[-1].at) if is_same else piece)
    lines: list[Line] = []
    for piece in sorted(snapped):
        if lines and piece.at == lines[-1].at and piece.start <= lines[-1].end + SNAP:
            lines[-1] = lines[-1]._replace(end=max(piece.end, lines[-1].end))
        else:
            lines.append(piece)
    return lines


def _grids(across: list[Line], down: list[Line]) -> list[tuple[list[Line], list[Line]]]:
    """The sets of lines that meet each other."""
    grids: list[tuple[set[Line], set[Line]]] = []
    for upright in down:
        met = {line for line in across if _spans(line, upright.at) and _spans(upright, line.at)}
        uprights = {upright}
        for grid in [grid for grid in grids if grid[0] & met]:
            grids.remove(grid)
            met, uprights = met | grid[0], uprights | grid[1]
        if met:
            grids.append((met, uprights))
    return [(sorted(met), sorted(uprights)) for met, uprights in grids if len(met) > 1]


def _spans(line: Line, position: float) -> bool:
    return line.start - SNAP <= position <= line.end + SNAP


def _table(words: list[Word], area: Box, across: list[Line], down: list[Line]) -> Table:
    cells: dict[Corner, list[Word]] = {}
    for word in words:
        x, y = word.box.x, word.box.y
        corner = _last_before(across, y, x, area.top), _last_before(down, x, y, area.left)
        cells.setdefault(corner, []).append(word)
    cells = dict(_unmerged(cells, across, down))
    tops, lefts = (sorted({corner[axis] for corner in cells}) for axis in (0, 1))
    rows = [[cells.get((top, left), []) for left in lefts] for top in tops]
    return Table(rows, tuple(map(round, lefts)))


def _unmerged(
    cells: dict[Corner, list[Word]], across: list[Line], down: list[Line]
) -> Iterator[tuple[Corner, list[Word]]]:
    """A cell whose words keep to the rows, or the rows and columns, around it only lacks rules."""
    for (top, left), words in cells.items():
        rows = [max(_nearest_before(across, word.box.y), top) for word in words]
        columns = [max(_nearest_before(down, word.box.x), left) for word in words]
        is_block = len(set(rows)) > 1 and len(set(columns)) > 1 and not _cross(words, down)
        if not is_block:
            columns = [left] * len(words)
            rows = rows if len(set(rows)) >= MIN_UNRULED_ROWS else [top] * len(words)
        parts: dict[Corner, list[Word]] = {}
        for word, row, column in zip(words, rows, columns, strict=True):
            parts.setdefault((row, column), []).append(word)
        yield from parts.items()


def _nearest_before(lines: list[Line], at: float) -> float:
    return lines[max(bisect(lines, (at,)) - 1, 0)].at


def _cross(words: list[Word], down: list[Line]) -> bool:
    return any(_nearest_before(down, word.box.right - 1) > word.box.left + 1 for word in words)


def _last_before(lines: list[Line], at: float, along: float, edge: float) -> float:
    """Where the cell starts. A merged cell lacks the lines that others have."""
    for index in reversed(range(bisect(lines, (at,)))):
        if lines[index].start <= along <= lines[index].end:
            return lines[index].at
    return edge


def _holds_records(table: Table) -> bool:
    """Not so a frame around running text, a form of boxes, or columns without ruled rows."""
    rows = [[cell for cell in row if cell] for row in table.rows]
    if sum(len(row) > 1 for row in rows) < 2:
        return False
    if max(map(len, rows)) < (1 - MAX_EMPTY_COLUMN_SHARE) * len(table.edges):
        return False
    heights = [min(map(_line_count, row)) for row in rows if len(row) > 1]
    has_unruled_rows = len(table.edges) > 2 and len(heights) <= 3 and max(heights) > 1
    return not has_unruled_rows and max(heights) <= MAX_CELL_LINES


def _line_count(cell: list[Word]) -> int:
    return round(around(word.box for word in cell).height / max(cell[0].box.height, 1) - 0.2)
