"""The vertical matcher: start at a pivot, grow a word at a time, then check the whole.

Every entity comes out of `match`.
"""

from dataclasses import dataclass
from enum import Flag

import numpy as np

from matchers.bits import Bits, unpack
from matchers.checks import ANYTHING, Check, Spans
from matchers.conditions import NEVER, Condition
from matchers.vertical import Vertical


class Direction(Flag):
    FORWARDS = 1
    BACKWARDS = 2
    BOTH = FORWARDS | BACKWARDS


@dataclass(frozen=True, kw_only=True, eq=False)
class Matcher:
    """The declaration of one type of entity."""

    label: str
    kind: str = ""
    pivot: Condition  # the words from which a candidate starts
    grow: Condition  # the incremental condition: the words that it takes in
    direction: Direction = Direction.BOTH
    tolerance: int = 0  # how many other words in a row it may cross; it never ends on one
    least: int = 1
    most: int = 12
    split: Condition = NEVER  # the words that are never joined to the word before them
    valid: Check = ANYTHING  # what the whole must contain or stand near
    finer_kinds: tuple[tuple[str, Check], ...] = ()  # the first that holds replaces `kind`
    only_of_a_person: bool = False  # it is dropped if it turns out to be tied to none


def match(matcher: Matcher, vertical: Vertical, taken: Bits = 0) -> Spans | None:
    """The matcher's entities, if any. None holds or crosses a word that is `taken`."""
    pivots = vertical.bits(matcher.pivot)
    if not (pivots and pivots & ~taken):
        return None
    count = len(vertical)
    grows = vertical.where(matcher.grow).tobytes()
    # parted[i] says that words i - 1 and i may not stand in one entity.
    borders = vertical.bits(matcher.split) | taken | taken << 1 | 1 << count
    parted = unpack(borders, count + 1).tobytes()
    forwards = matcher.direction is not Direction.BACKWARDS
    backwards = matcher.direction is not Direction.FORWARDS

    def grow(pivot: int, step: int, limit: int) -> int:
        """The furthest word that a candidate takes in, going one way."""
        edge = word = pivot
        while (
            word != limit
            and not parted[word + (step > 0)]
            and abs(word - edge) <= matcher.tolerance
        ):
            word += step
            if grows[word]:
                edge = word
        return edge

    bounds, free = [], 0
    for pivot in unpack(pivots & ~taken, count).nonzero()[0].tolist():
        if pivot >= free:  # the entity before did not reach it
            last = grow(pivot, +1, pivot + matcher.most - 1) if forwards else pivot
            first = grow(pivot, -1, max(free, last - matcher.most + 1)) if backwards else pivot
            free = last + 1
            if free - first >= matcher.least:
                bounds.append((first, last))
    if not bounds:
        return None
    candidates = Spans(vertical, *np.array(bounds).T)
    valid = candidates.bits(matcher.valid)
    if valid == candidates.all:
        return candidates
    return candidates[unpack(valid, count)[candidates.lasts]] if valid else None
