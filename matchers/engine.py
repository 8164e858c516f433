"""The vertical matcher: start at a pivot, grow a word at a time, then check the whole.

Every entity comes out of `match`. All candidates grow together, so the work is done on columns.
"""

from dataclasses import dataclass
from enum import Flag

import numpy as np

from matchers.arrays import Indexes, Mask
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


def match(matcher: Matcher, vertical: Vertical, taken: Mask) -> Spans:
    """The matcher's entities, in order. None holds or crosses a word that is `taken`."""
    pivots = np.flatnonzero(vertical.where(matcher.pivot) & ~taken)
    if len(pivots) == 0:
        return Spans(vertical, pivots, pivots)
    grows = vertical.where(matcher.grow)
    # joined[i] says whether words i - 1 and i may stand in one entity.
    joined = np.zeros(len(vertical) + 1, np.bool_)
    joined[1:-1] = ~(vertical.where(matcher.split)[1:] | taken[1:] | taken[:-1])

    firsts = lasts = pivots
    if Direction.FORWARDS in matcher.direction:
        lasts = _grow(pivots, +1, pivots + matcher.most - 1, grows, joined, matcher.tolerance)
        own = _not_swallowed(pivots, lasts)
        firsts, lasts = pivots[own], lasts[own]
    if Direction.BACKWARDS in matcher.direction:
        after_previous = np.append(0, lasts[:-1] + 1)
        limits = np.maximum(after_previous, lasts - matcher.most + 1)
        firsts = _grow(firsts, -1, limits, grows, joined, matcher.tolerance)

    candidates = Spans(vertical, firsts, lasts)
    long_enough = lasts - firsts + 1 >= matcher.least
    return candidates[long_enough & matcher.valid.holds(candidates)]


def _grow(
    pivots: Indexes, step: int, limits: Indexes, grows: Mask, joined: Mask, tolerance: int
) -> Indexes:
    """The furthest word that each candidate takes in, going one way, up to its limit."""
    edges = pivots.copy()
    growing, words = np.arange(len(pivots)), pivots
    while len(growing):
        goes_on = (
            (words != limits[growing])
            & joined[np.maximum(words, words + step)]
            & (abs(words - edges[growing]) <= tolerance)
        )
        growing, words = growing[goes_on], words[goes_on] + step
        takes_in = grows[words]
        edges[growing[takes_in]] = words[takes_in]
    return edges


def _not_swallowed(pivots: Indexes, lasts: Indexes) -> list[int]:
    """Which pivots start an entity: those that the entity before them did not reach."""
    own, reached = [], -1
    for number, (pivot, last) in enumerate(zip(pivots.tolist(), lasts.tolist(), strict=True)):
        if pivot > reached:
            own.append(number)
            reached = last
    return own
