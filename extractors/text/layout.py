"""Text that is known only by where it stands, put in reading order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

MIN_PROSE_LINES = 3
MAX_PROSE_COLUMNS = 6
MAX_COLUMN_ROWS = 250
MIN_PROSE_WORDS = 4  # a line
MIN_LOWER_CASE_SHARE = 0.3  # of lines, which in prose often start in mid-sentence
MAX_WORD_GAP = 1.0  # in line heights
MIN_ADDRESS_LINES, MAX_ADDRESS_LINES = 3, 8
MAX_ADDRESS_LEADING = 2.0  # in line heights, from the middle of one line to that of the next

# A postcode before its town, or after it as in Britain and America.
_TOWN_LINE = re.compile(
    r"^(?:[A-Z]{1,2}-)?(?:\d{3} ?\d\d|\d{4} ?[A-Z]{2}),? +[^\W\d]"
    r"|\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]{2} \d{5}(?:-\d{4})?)$"
)


class Box(NamedTuple):
    """Upright, with the origin at the top left."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def is_level_with(self, other: "Box") -> bool:
        return abs(self.y - other.y) <= max(self.height, other.height) / 2


class Fragment(NamedTuple):
    """Words that stand close together on one line."""

    text: str
    box: Box


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def separator(before: Fragment, after: Fragment) -> str:
    """A tab between the columns of a line, but a space between words and after a label."""
    is_far = after.box.left - before.box.right > MAX_WORD_GAP * after.box.height
    return "\t" if is_far and not before.text.endswith(":") else " "


def rejoined(hyphen: re.Match[str]) -> str:
    """Join "Amster-dam", but keep "Anne-Marie". The match's group is what follows the line end."""
    return hyphen[1] if hyphen[1].islower() else f"-{hyphen[1]}"


def reading_order(fragments: Iterable[Fragment]) -> Iterator[str]:
    """Lines that run across the page, except where prose or addresses stand side by side.

    >>> value, label = Fragment("Jana", Box(90, 1, 120, 11)), Fragment("Name:", Box(0, 0, 40, 10))
    >>> list(reading_order([value, label]))
    ['Name: Jana']
    """
    return map(_line, rows_in_order(fragments))


def rows_in_order(fragments: Iterable[Fragment]) -> Iterator[list[Fragment]]:
    rows = _rows(fragments)
    start = 0
    while start < len(rows):
        if columns := _prose_columns(rows, start) or _address_columns(rows, start):
            left, right, start = columns
            yield from rows_in_order(left)
            yield from rows_in_order(right)
        else:
            yield rows[start]
            start += 1


def is_prose(lines: Sequence[str]) -> bool:
    return (
        len(lines) >= MIN_PROSE_LINES
        and median(len(line.split()) for line in lines) >= MIN_PROSE_WORDS
        and sum(line[:1].islower() for line in lines) >= MIN_LOWER_CASE_SHARE * len(lines)
    )


def _rows(fragments: Iterable[Fragment]) -> list[list[Fragment]]:
    rows: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.box.y):
        if rows and all(_fit_one_line(other.box, fragment.box) for other in rows[-1]):
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    return [sorted(row, key=lambda fragment: fragment.box.left) for row in rows]


def _fit_one_line(one: Box, other: Box) -> bool:
    overlap = min(one.right, other.right) - max(one.left, other.left)
    return one.is_level_with(other) and overlap < min(one.width, other.width) / 2


def _line(row: Sequence[Fragment]) -> str:
    gaps = ["", *map(separator, row, row[1:])]
    return "".join(gap + fragment.text for gap, fragment in zip(gaps, row, strict=True))


def _prose_columns(
    rows: Sequence[Sequence[Fragment]], start: int
) -> tuple[list[Fragment], list[Fragment], int] | None:
    """What lies either side of a gutter that opens at row `start`, and the row that closes it."""
    opening = [fragment.box for row in rows[start : start + MIN_PROSE_LINES] for fragment in row]
    last = min(start + MAX_COLUMN_ROWS, len(rows))
    if len(opening) > MIN_PROSE_LINES * MAX_PROSE_COLUMNS:
        return None
    for gutter in sorted(box.left + box.height / 2 for box in opening)[1:]:
        left: list[Fragment] = []
        right: list[Fragment] = []
        end = start
        while end < last and not any(_crosses(box, gutter) for _, box in rows[end]):
            for fragment in rows[end]:
                (left if fragment.box.x < gutter else right).append(fragment)
            end += 1
        if all(is_prose([text for text, _ in side]) for side in (left, right)):
            return left, right, end
    return None


def _address_columns(
    rows: Sequence[Sequence[Fragment]], start: int
) -> tuple[list[Fragment], list[Fragment], int] | None:
    """A block with one postcode, what stands to its right, and the row after them."""
    left = [rows[start][0]]
    right, end = list(rows[start][1:]), start + 1
    while end < min(start + 2 * MAX_ADDRESS_LINES, len(rows)):
        first, last = rows[end][0], left[-1].box
        if first.box.y - last.y > MAX_ADDRESS_LEADING * last.height:
            break
        is_aligned = abs(first.box.left - last.left) < last.height
        left += rows[end][:1] if is_aligned else []
        right += rows[end][1:] if is_aligned else rows[end]
        end += 1
    towns = [number for number, line in enumerate(left) if _TOWN_LINE.search(line.text)]
    is_address = (
        MIN_ADDRESS_LINES <= len(left) <= MAX_ADDRESS_LINES and len(towns) == 1 and towns[0] > 0
    )
    if (
        is_address
        and right
        and around(box for _, box in left).right < min(box.left for _, box in right)
    ):
        return left, right, end
    return None


def _crosses(box: Box, gutter: float) -> bool:
    """The slack lets the lines of a column start a little before or after each other."""
    return box.left < gutter - 2 * box.height and box.right > gutter
