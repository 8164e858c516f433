"""Validation: what a whole candidate must contain, start with or end on.

>>> from matchers.conditions import After, Keyword, Listed
>>> Contains(Listed("places")) | Starts(After(Keyword("address"), 4))
Contains(Listed('places')) | Starts(After(Keyword('address'), 4))
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matchers.arrays import Indexes, Mask
from matchers.bits import Bits, pack_places, spread, unpack
from matchers.conditions import ALWAYS, Condition
from matchers.logic import Expression
from matchers.vertical import Vertical


@dataclass
class Spans:
    """Runs of words in a vertical, in order and apart, each from its first to its last word.

    In a set of spans, the bit of its last word stands for each.
    """

    vertical: Vertical
    firsts: Indexes
    lasts: Indexes

    def __post_init__(self) -> None:
        self.opens = pack_places(self.firsts, len(self.vertical))
        self.all = pack_places(self.lasts, len(self.vertical))
        self.inside = self.all - self.opens | self.all

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, chosen: Mask) -> "Spans":
        if chosen.all():
            return self
        return Spans(self.vertical, self.firsts[chosen], self.lasts[chosen])

    def bits(self, check: "Check") -> Bits:
        return check.holds(self)

    def where(self, check: "Check") -> Mask:
        """For each span, whether it passes."""
        if (passing := check.holds(self)) in (0, self.all):
            return (np.ones if passing else np.zeros)(len(self), np.bool_)
        return unpack(passing, len(self.vertical))[self.lasts]

    def holding(self, words: Bits) -> Bits:
        """The spans that have any of these words."""
        return words and spread(words & self.inside, self.inside ^ self.all) & self.all

    def totals(self, column: NDArray[Any]) -> NDArray[np.float64]:
        """A column's sum over each span."""
        running = np.zeros(len(column) + 1)
        np.add.accumulate(column, dtype=np.float64, out=running[1:])
        return running[1:].take(self.lasts) - running.take(self.firsts)


Check = Expression[Spans]


class Contains(Check):
    condition: Condition
    times: int = 1

    def holds(self, spans: Spans) -> Bits:
        words = spans.vertical.bits(self.condition)
        for _ in range(1, min(self.times, words.bit_count() + 1)):
            words &= (words | spans.all) - spans.opens  # borrowing clears the first in each span
        return spans.holding(words) if self.times > 0 else spans.all


class Starts(Check):
    condition: Condition

    def holds(self, spans: Spans) -> Bits:
        return spans.holding(spans.vertical.bits(self.condition) & spans.opens)


class Ends(Check):
    condition: Condition

    def holds(self, spans: Spans) -> Bits:
        return spans.vertical.bits(self.condition) & spans.all


ANYTHING = Starts(ALWAYS)
