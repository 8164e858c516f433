"""Brings a form's values to their labels, where the page draws them apart.

The order of drawing is kept otherwise: it is what tells columns and address blocks from rows.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from statistics import median

from extractors.pdf.words import ends_in_blank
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
        self._downwards = sorted(range(len(fragments)), key=lambda index: fragments[index].box.y)
        self._heights = [fragments[index].box.y for index in self._downwards]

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
        level = self._between(box.y - 0.6 * box.height, box.y + 0.6 * box.height)
        starts = ((other.left, index) for index, other in level if other.left < box.left - 1)
        return max(starts, default=(0, None))[1]

    def _above(self, box: Box) -> int | None:
        higher = self._between(box.y - MAX_CAPTION_DISTANCE * box.height, box.top + 1)
        aligned = (
            (other.y, index) for index, other in higher if abs(other.left - box.left) < box.height
        )
        return max(aligned, default=(0, None))[1]

    def _below(self, box: Box) -> int | None:
        lower = self._between(box.y + box.height / 2, box.y + MAX_CAPTION_DISTANCE * box.height)
        return next(
            (i for i, other in lower if box.left < other.right and other.left < box.right), None
        )

    def _between(self, top: float, bottom: float) -> Iterator[tuple[int, Box]]:
        start, end = bisect_left(self._heights, top), bisect_right(self._heights, bottom)
        for index in self._downwards[start : min(end, start + MAX_NEIGHBOURS)]:
            yield index, self._fragments[index].box


def is_label(text: str) -> bool:
    """
    >>> is_label("2. Date of birth"), is_label("Husova 12"), is_label("and so it went on")
    (True, False, False)
    """
    words = text[numbering.end() :] if (numbering := _NUMBERING.match(text)) else text
    is_short = len(words.split()) <= MAX_LABEL_WORDS
    return _asks(text) or (is_short and words[:1].isupper() and not _VALUE_SIGN.search(words))


def _asks(text: str) -> bool:
    return text.endswith((":", "?")) or ends_in_blank(text)


def labelled_order(fragments: Sequence[Fragment]) -> list[tuple[int, bool]]:
    """The fragments' indexes in reading order, each with whether it was moved to its label."""
    steps = list(pairwise(fragment.box for fragment in fragments))
    goes_back = [_goes_back(*step) for step in steps]
    line_changes = sum(not one.is_level_with(other) for one, other in steps)
    if sum(goes_back) > max(MAX_BACKWARD_SHARE * line_changes, 1):
        indexes = {id(fragment): index for index, fragment in enumerate(fragments)}
        return [(indexes[id(item)], False) for row in rows_in_order(fragments) for item in row]
    labels = _labels(fragments, goes_back) if any(goes_back) else {}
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
        pairs: dict[int, int] = {}
        for index in sweep:
            box = fragments[index].box
            label, before = neighbours.nearest(box, sweep), neighbours.before(box)
            goes_on = before == index - 1 and before in sweep and before not in pairs
            if label is not None and not goes_on and not _is_answered(fragments, label):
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
    texts = [fragments[index].text for index in sweep]
    are_short = median(len(text.split()) for text in texts) <= MAX_LABEL_WORDS
    if is_prose(texts):
        return {}
    if are_short and labelled >= MIN_LABELLED_SHARE * max(len(pairs), len(sweep) / 2):
        return pairs
    return {index: label for index, label in pairs.items() if _asks(fragments[label].text)}
