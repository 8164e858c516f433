"""Finds the row that names a table's columns, under any titles and notes above it."""

import re
from collections.abc import Sequence
from statistics import median_high

Row = Sequence[str]

MAX_LABEL_CHARACTERS = 200  # a survey's columns are whole questions
MAX_NOTE_ROWS = 5

_LETTER = re.compile(r"[^\W\d_]")
_IDENTIFIER = re.compile(r"@|://|\d{5}")
_GROUPED_DIGITS = re.compile(r"\d\d\W\d+\W\d\d")


def find_header(rows: Sequence[Row]) -> int | None:
    """The index of the header among a table's first filled rows.

    >>> find_header([["Staff list"], ["Name", "Born"], ["Jana", "1984"]])
    1
    >>> find_header([["Jana", "1984"], ["Petr", "1979"]]) is None
    True
    """
    spanning = _spanning_rows(rows)
    for rank, index in enumerate(spanning[:MAX_NOTE_ROWS]):
        row, below = rows[index], [rows[later] for later in spanning[rank + 1 :]]
        if not below:
            return index if rank == 0 and index + 1 < len(rows) and _is_all_labels(row) else None
        if _is_caption(row):
            continue
        if _filled(row) == 1 and len(below) > 1 and _labels_values(below[0], below[1:]):
            continue  # the title of a single column is as wide as its header
        if _is_all_labels(row) or (_labels_values(row, below) and not _has_identifier(row)):
            return index
        if _is_all_labels(below[0]) and _labels_values(below[0], below[1:]):
            continue  # a note such as "Printed | 2024-03-01"
        return None
    return None


def starts_another_table(row_above: Row, rows: Sequence[Row]) -> bool:
    """Tell whether the rows after an empty one have a header of their own.

    A row of the same table may be all words too, so the columns must show that it is not one.

    >>> starts_another_table(["bolt", "8", "2.50"], [["Name", "Town"], ["Jana", "Brno"]])
    True
    >>> starts_another_table(["Eva", "1979"], [["Jana", "unknown"], ["Petr", "1984"]])
    False
    """
    index = find_header(rows)
    if index is None or _filled(rows[index]) < 2 or not _is_all_labels(rows[index]):
        return False
    header, below = rows[index], rows[index + 1 :]
    labelled_values = 0
    for column in (column for column, cell in enumerate(header) if cell):
        kinds = {_is_label(row[column]) for row in below if column < len(row) and row[column]}
        above = row_above[column] if column < len(row_above) else ""
        if above and kinds == {not _is_label(above)}:
            return True
        labelled_values += kinds == {False}
    return labelled_values >= (2 if _reach(header) == _reach(row_above) else 1)


def _spanning_rows(rows: Sequence[Row]) -> list[int]:
    """The rows that are about as wide as the table, which titles and notes are not."""
    wide_rows = [row for row in rows if _filled(row) > 1]
    if not wide_rows:
        return list(range(len(rows)))
    usual_filled = median_high(map(_filled, wide_rows))
    usual_reach = median_high(map(_reach, wide_rows))
    return [
        index
        for index, row in enumerate(rows)
        if _filled(row) > usual_filled / 2 and (_filled(row) > 2 or _reach(row) >= usual_reach)
    ]


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _reach(row: Row) -> int:
    return max(column for column, cell in enumerate(row) if cell)


def _is_caption(row: Row) -> bool:
    """Whether the row reads like "Prepared by: | Jana"."""
    first, *others = filter(None, row)
    return first.endswith(":") and bool(others) and not others[0].endswith(":")


def _is_label(cell: str) -> bool:
    return (
        len(cell) <= MAX_LABEL_CHARACTERS
        and _LETTER.search(cell) is not None
        and _IDENTIFIER.search(cell) is None
        and _GROUPED_DIGITS.search(cell) is None
    )


def _is_all_labels(row: Row) -> bool:
    return all(_is_label(cell) for cell in row if cell)


def _has_identifier(row: Row) -> bool:
    """Years and dates may name columns; addresses and identifiers never do."""
    return any(_IDENTIFIER.search(cell) for cell in row)


def _labels_values(row: Row, below: Sequence[Row]) -> bool:
    """Whether some cell is a label that has nothing but values under it."""
    for column, cell in enumerate(row):
        if _is_label(cell):
            under = [other[column] for other in below if column < len(other) and other[column]]
            if under and not any(map(_is_label, under)):
                return True
    return False
