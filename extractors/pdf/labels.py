"""Brings a form's values to their labels, where the page draws them apart.

The order of drawing is kept otherwise: it is what tells columns and address blocks from rows.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from itertools import accumulate, groupby, pairwise
from statistics import median

from extractors.pdf.words import BLANK_ENDS
from extractors.text.layout import Box, Fragment, is_prose, rows_in_order

MAX_LABEL_WORDS = 6
MIN_LABELLED_SHARE = 2 / 3
MAX_CAPTION_DISTANCE = 2.2  # in line heights, from the middle of a value to that of a label above
MAX_BACKWARD_SHARE = 0.45  # of the steps between lines; with more, only positions tell the order
MAX_NEIGHBOURS = 200

_NUMBERING = re.compile(r"\(?\w{1,2}[.)]\s|\d{1,2}[a-z]?\s")
_VALUE_SIGN = re.compile(r"[\d@]")


class Neighbours:
    """Finds what stands before, above or below a place on a page."""

    def __init__(self, fragments: Sequence[Fragment]) -> None:
        self._fragments = fragments
        self._downwards = sorted((box.y, index, box) for index, (_, box) in enumerate(fragments))
        self._heights = [y for y, _, _ in self._downwards]

    def nearest(self, box: Box, skipped: Container[int] = ()) -> int | None:
        """The one before it, unless that asks for nothing and a label sits right above."""
        near = [
            i for i in (self.before(box), self._above(box)) if i is not None and i not in skipped
        ]
        if not near:
            return None
        first, last = (self._fragments[index].text for index in (near[0], near[-1]))
        return near[-1] if is_label(last) and not _asks(first) else near[0]

    def label_of(self, box: Box) -> str:
        """Some forms print it under the line that is written on."""
        near = [self._fragments[i] for i in (self.nearest(box), self._below(box)) if i is not None]
        labels = [fragment for fragment in near if is_label(fragment.text)]
        return min(labels, key=lambda label: abs(label.box.y - box.y)).text if labels else ""

    def before(self, box: Box) -> int | None:
        y, reach, edge = box.y, 0.6 * box.height, box.left - 1
        level = self._between(y - reach, y + reach)
        starts = [(other.left, index) for _, index, other in level if other.left < edge]
        return max(starts)[1] if starts else None

    def _above(self, box: Box) -> int | None:
        height = box.height
        for _, index, other in self._between(box.y - MAX_CAPTION_DISTANCE * height, box.top + 1)[
            ::-1
        ]:
            if abs(other.left - box.left) < height:
                return index
        return None

    def _below(self, box: Box) -> int | None:
        lower = self._between(box.y + box.height / 2, box.y + MAX_CAPTION_DISTANCE * box.height)
        return next(
            (i for _, i, other in lower if box.left < other.right and other.left < box.right), None
        )

    def _between(self, top: float, bottom: float) -> list[tuple[float, int, Box]]:
        start, end = bisect_left(self._heights, top), bisect_right(self._heights, bottom)
        return self._downwards[start : min(end, start + MAX_NEIGHBOURS)]


def is_label(text: str) -> bool:
    """
    >>> is_label("2. Date of birth"), is_label("Husova 12"), is_label("and so it went on")
    (True, False, False)
    """
    words = text[numbering.end() :] if (numbering := _NUMBERING.match(text)) else text
    is_short = len(words.split()) <= MAX_LABEL_WORDS
    return _asks(text) or (is_short and words[:1].isupper() and not _VALUE_SIGN.search(words))


def _asks(text: str) -> bool:
    return text.endswith((":", "?", *BLANK_ENDS))


def labelled_order(fragments: Sequence[Fragment]) -> list[tuple[int, bool]]:
    """The fragments' indexes in reading order, each with whether it was moved to its label."""
    steps = list(pairwise(fragment.box for fragment in fragments))
    goes_back = [_goes_back(*step) for step in steps]
    if not any(goes_back):
        return [(index, False) for index in range(len(fragments))]
    line_changes = sum(not one.is_level_with(other) for one, other in steps)
    if sum(goes_back) > max(MAX_BACKWARD_SHARE * line_changes, 1):
        indexes = {id(fragment): index for index, fragment in enumerate(fragments)}
        return [(indexes[id(item)], False) for row in rows_in_order(fragments) for item in row]
    labels = _labels(fragments, goes_back)
    values: dict[int, list[int]] = {}
    for value, label in labels.items():
        values.setdefault(label, []).append(value)
    order: dict[int, bool] = {}
    # Those that have a label come last, in case two are each other's.
    waiting = sorted(range(len(fragments)), key=labels.__contains__)[::-1]
    while waiting:
        index = waiting.pop()
        order.setdefault(index, index in labels)
        waiting += reversed(values.pop(index, []))
    return list(order.items())


def _labels(fragments: Sequence[Fragment], goes_back: Sequence[bool]) -> dict[int, int]:
    """Each value that is drawn in another sweep down the page than its label, with that label."""
    sweeps = list(accumulate(goes_back, initial=0))
    neighbours = Neighbours(fragments)
    values: dict[int, int] = {}
    for _, run in groupby(range(len(fragments)), sweeps.__getitem__):
        indexes = list(run)
        sweep = range(indexes[0], indexes[-1] + 1)
        if is_prose([fragments[index].text for index in sweep]):
            continue
        pairs: dict[int, int] = {}
        for index in sweep:
            box = fragments[index].box
            label = neighbours.nearest(box, sweep)
            if label is not None and not _is_answered(fragments, label):
                before = neighbours.before(box)
                goes_on = before == index - 1 and before in sweep and before not in pairs
                if not goes_on:
                    pairs[index] = label
        values |= _accepted(fragments, sweep, pairs, values)
    return values


def _goes_back(previous: Box, box: Box) -> bool:
    return box.y < previous.y and not box.is_level_with(previous)


def _is_answered(fragments: Sequence[Fragment], label: int) -> bool:
    """Whether a value is drawn next, beside it."""
    box = fragments[label].box
    return any(
        other.is_level_with(box)
        and other.left > box.left
        and not is_label(text)
        and text.strip("_.…")
        for text, other in fragments[label + 1 : label + 2]
    )


def _accepted(
    fragments: Sequence[Fragment],
    sweep: Sequence[int],
    pairs: dict[int, int],
    values: Container[int],
) -> dict[int, int]:
    """A sweep is judged as a whole, since any one line of a column may look like a label."""
    pairs = {index: label for index, label in pairs.items() if not _asks(fragments[index].text)}
    labelled = sum(is_label(fragments[label].text) or label in values for label in pairs.values())
    are_short = median(len(fragments[index].text.split()) for index in sweep) <= MAX_LABEL_WORDS
    if are_short and labelled >= MIN_LABELLED_SHARE * max(len(pairs), len(sweep) / 2):
        return pairs
    return {index: label for index, label in pairs.items() if _asks(fragments[label].text)}
