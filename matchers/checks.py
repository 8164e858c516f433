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
from matchers.conditions import ALWAYS, Condition
from matchers.logic import Expression
from matchers.vertical import Vertical


@dataclass(frozen=True)
class Spans:
    """Runs of words in a vertical, each from its first to its last word inclusive."""

    vertical: Vertical
    firsts: Indexes
    lasts: Indexes

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, chosen: Mask) -> "Spans":
        return Spans(self.vertical, self.firsts[chosen], self.lasts[chosen])

    def where(self, check: "Check") -> Mask:
        return check.holds(self)

    def covered(self) -> Mask:
        """Which words of the vertical are in a span."""
        steps = np.zeros(len(self.vertical) + 1, np.int8)
        steps[self.firsts] = 1
        steps[self.lasts + 1] -= 1
        return steps[:-1].cumsum(dtype=np.int8).view(np.bool_)

    def totals(self, column: NDArray[Any]) -> NDArray[np.float64]:
        """A column's sum over each span."""
        running: NDArray[np.float64] = np.append(0.0, column.cumsum(dtype=np.float64))
        return running.take(self.lasts + 1) - running.take(self.firsts)


Check = Expression[Spans]


class Contains(Check):
    condition: Condition
    times: int = 1

    def holds(self, spans: Spans) -> Mask:
        words = np.flatnonzero(spans.vertical.where(self.condition))
        found = words.searchsorted(spans.lasts, "right") - words.searchsorted(spans.firsts)
        return found >= self.times


class Starts(Check):
    condition: Condition

    def holds(self, spans: Spans) -> Mask:
        return spans.vertical.where(self.condition)[spans.firsts]


class Ends(Check):
    condition: Condition

    def holds(self, spans: Spans) -> Mask:
        return spans.vertical.where(self.condition)[spans.lasts]


ANYTHING = Starts(ALWAYS)
