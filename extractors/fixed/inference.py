"""Tells fixed-width records of an unknown layout by what their lines have in common."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from extractors.fixed.characters import DIGIT, LETTER, SPACE, Grid, class_grid, counts_bytes, filled

MIN_RECORDS = 3
MIN_WIDTH, MAX_WIDTH = 20, 2_000
SAMPLE_LINES = 100
MIN_RECORD_SHARE = 0.5
MOST = 0.85  # of the records: a few may have a blank or a slip
TYPE_COST = 12  # a further type of record must explain so many characters that do not fit
# Where a record's type may stand: nowhere, at its start, or after a key.
CODE_PLACES = (slice(0), slice(1), slice(3), *(slice(at, at + 2) for at in range(16)))

# Most other text has no run of lines with long numbers, and costs no more than this search.
_LIKELY_LINE = re.compile(r"[0-9][0-9]{3}(?:\d\d|[^\W\d_]{2})[^\r\n]*")
_LIKELY_CHARACTERS = 5_000
_PADDING = re.compile(r"[\w.] {3}")
# The marks of tables with separators, of code, and of the times and addresses in logs and dumps.
_SYNTAX = re.compile(r'[\t|;=(){}\[\]<>"\\]|\d:|\d,\D| ,|0x')
_COLUMN_NAMES = re.compile(r"(?:[^\d ]*+(?: [^\d ]++)*+  ++){2}\D++")
# In a record's usual classes: a word touches a number, or numbers touch each other.
_TOUCHING = re.compile(r"9{4}A{3}|A{3}9{6}|[9A]{3}9{11}")
_HEX_DIGITS = frozenset("0123456789abcdefABCDEF ")


def is_fixed_width(head: str) -> bool:
    """
    >>> lines = ["000417NOVAK       JAN       19840309", "000418BERG        ANNELIE   19791130"]
    >>> is_fixed_width("\\n".join(lines * 2)), is_fixed_width("Order 000417  is late.\\n" * 4)
    (True, False)
    """
    if width := record_width(head):
        lines = [head[at : at + width] for at in range(0, len(head), width)]
    elif len(_LIKELY_LINE.findall(head, 0, _LIKELY_CHARACTERS)) >= MIN_RECORDS:
        lines = head.splitlines()
    else:
        return False
    lines = [line for line in lines[:SAMPLE_LINES] if line.strip()]
    if 2 * sum(bool(_SYNTAX.search(line)) for line in lines) > len(lines):
        return False
    lines = list(map(filled, lines)) if counts_bytes(lines) else lines
    types = record_types(lines)
    if not types or sum(map(len, types)) < MIN_RECORD_SHARE * len(lines):
        return False
    if any(map(_COLUMN_NAMES.fullmatch, lines[: types[0][0]])):
        return False  # such a table is read as the text that it is, under its own header
    is_all_records = sum(map(len, types)) >= len(lines) - 2
    return any(_has_fields([lines[row] for row in rows], is_all_records) for rows in types)


def _has_fields(lines: list[str], is_all_records: bool) -> bool:
    """Fields that touch are proof. Others must be in lines of one length, and nothing else."""
    grid = class_grid(lines)
    digits, letters = (grid == DIGIT).mean(0), (grid == LETTER).mean(0)
    usual = "".join(np.select([digits >= MOST, letters >= MOST], ["9", "A"], "?"))
    has_uneven_text = "AA" in usual and (letters * (grid == SPACE).mean(0)).any()
    if not (has_uneven_text and any(map(_PADDING.search, lines))):
        return False
    words = [line[slice(*found.span())] for found in _TOUCHING.finditer(usual) for line in lines]
    if any(word.isdigit() or not _HEX_DIGITS.issuperset(word) for word in words):
        return True
    return is_all_records and len(set(map(len, lines[:-1]))) == 1 and "9" * 6 in usual


def record_width(head: str) -> int | None:
    """Find the length at which a text without line ends repeats itself."""
    if head.find("\n", 0, -2) >= 0 or "\r" in head[:-2] or not _PADDING.search(head, 0, MAX_WIDTH):
        return None
    [classes] = class_grid([head[: 8 * MAX_WIDTH].rstrip("\r\n")])
    digits = (classes == DIGIT).astype(np.float32)
    digits -= digits.mean()
    widths = range(MIN_WIDTH, min(MAX_WIDTH, len(digits) // MIN_RECORDS) + 1)
    likeness = np.array([digits[width:] @ digits[:-width] for width in widths])
    return widths[likeness.argmax()] if widths else None


def record_types(lines: Sequence[str]) -> list[list[int]]:
    """Give the indexes of the lines of each type, in the order in which the types first occur.

    Headers, trailers and any other lines without their like are left out.
    """
    grid = class_grid([line if len(line) <= MAX_WIDTH else " " for line in lines])
    sample = lines[:SAMPLE_LINES]
    digits, blanks = grid[:SAMPLE_LINES] == DIGIT, (grid[:SAMPLE_LINES] == SPACE).mean(0)
    places = (place for place in CODE_PLACES if (blanks[place][:1] < 1 - MOST).all())
    code = min(places, key=lambda place: _cost(digits, _by_code(sample, place)))
    types = (_alike(grid, rows) for rows in _by_code(lines, code))
    return sorted(rows for rows in types if len(rows) >= MIN_RECORDS)


def _by_code(lines: Sequence[str], place: slice) -> list[list[int]]:
    rows = defaultdict(list)
    for row, line in enumerate(lines):
        rows[line[place]].append(row)
    return list(rows.values())


def _cost(digits: NDArray[np.bool_], types: list[list[int]]) -> int:
    """Count the places where a line differs from most of its type in having a digit."""
    counts = ((digits[rows].sum(0), len(rows)) for rows in types if len(rows) > 1)
    misfits = sum(int(np.minimum(count, total - count).sum()) for count, total in counts)
    return misfits + TYPE_COST * len(types)


def _alike(grid: Grid, rows: list[int]) -> list[int]:
    """Keep the rows that have digits where most of the others do."""
    digits = grid[rows] == DIGIT
    usual = digits.mean(0) > 0.5
    misfits = (usual & ~digits).sum(1) + (digits & ((grid[rows] == LETTER).mean(0) > 0.7)).sum(1)
    return [row for row, count in zip(rows, misfits, strict=True) if 2 * count < usual.sum()]
