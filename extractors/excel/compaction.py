"""XLS sheets whose cells lie far apart.

calamine allocates the whole rectangle around a sheet's cells, so one stray cell can cost
gigabytes. It gets such a sheet with the cells moved together, and they are moved back afterwards.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, repeat
from operator import itemgetter

from extractors.limits import MAX_COLUMNS, MAX_SHEET_CELLS, too_large

WIDTH = 256  # as many columns as an XLS has
_UNUSED = -1

Values = Sequence[object]


class Compaction:
    """
    >>> compaction = Compaction()
    >>> compaction.move(0, 1), compaction.move(900_000, 0)
    ((0, 0), (0, 1))
    >>> list(compaction.restore([["near", "far"]]))
    [(0, ['', 'near']), (900000, ['far'])]
    """

    def __init__(self) -> None:
        self._rows, self._columns = array("q"), array("q")  # where each moved cell belongs

    def move(self, row: int, column: int, count: int = 1) -> tuple[int, int]:
        """The new row and column of a cell, or of the first of some that stay side by side."""
        if column + count > MAX_COLUMNS:
            raise too_large("columns", MAX_COLUMNS)
        free = -len(self._rows) % WIDTH
        if 0 < free < count:
            self._rows.extend(repeat(_UNUSED, free))
            self._columns.extend(repeat(_UNUSED, free))
        start = divmod(len(self._rows), WIDTH)
        self._rows.extend(repeat(row, count))
        self._columns.extend(range(column, column + count))
        return start

    def restore(self, moved_rows: Iterable[Values]) -> Iterator[tuple[int, Values]]:
        """Each filled row with its index, from the moved rows, which start at A1."""
        padded = ([*values, *repeat("", WIDTH - len(values))] for values in moved_rows)
        values = chain(chain.from_iterable(padded), repeat(""))
        cells = zip(self._rows, self._columns, values, strict=False)
        size = 0
        for row, group in groupby((cell for cell in cells if cell[0] != _UNUSED), itemgetter(0)):
            by_column = {column: value for _, column, value in group}
            width = max(by_column) + 1
            if (size := size + width) > MAX_SHEET_CELLS:
                raise too_large("cells", MAX_SHEET_CELLS)
            restored: list[object] = [""] * width
            for column, value in by_column.items():
                restored[column] = value
            yield row, restored
