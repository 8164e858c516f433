"""Validation: what a whole candidate must contain, start with or end on.

>>> from matchers.conditions import After, Keyword, Listed
>>> Contains(Listed("places")) | Starts(After(Keyword("address"), 4))
Contains(Listed('places')) | Starts(After(Keyword('address'), 4))
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from matchers.arrays import Indexes, Mask
from matchers.bits import Bits, pack_places, pick, spread, unpack
from matchers.conditions import ALWAYS, Condition
from matchers.logic import Expression
from matchers.vertical import Vertical

T = TypeVar("T")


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

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self.firsts.tolist(), self.lasts.tolist(), strict=True)

    def __getitem__(self, chosen: Mask) -> "Spans":
        return Spans(self.vertical, self.firsts[chosen], self.lasts[chosen])

    def bits(self, check: "Check") -> Bits:
        return check.holds(self)

    def where(self, check: "Check") -> Mask:
        """For each span, whether it passes."""
        return unpack(check.holds(self), len(self.vertical)).take(self.lasts)

    def table(self, checks: Iterable["Check"]) -> Mask:
        """By span and check, whether it passes."""
        return pick([check.holds(self) for check in checks], self.lasts, len(self.vertical))

    def first_passed(self, choices: Sequence[tuple[T, "Check"]], otherwise: list[T]) -> list[T]:
        """For each span, the first choice whose check it passes."""
        chosen, left = list(otherwise), self.all
        for choice, check in choices:
            if passing := left and left & check.holds(self):
                if passing == self.all:
                    return [choice] * len(self)
                left ^= passing
                for number in unpack(passing, len(self.vertical))[self.lasts].nonzero()[0].tolist():
                    chosen[number] = choice
        return chosen

    def holding(self, words: Bits) -> Bits:
        """The spans that have any of these words."""
        return words and spread(words & self.inside, self.inside ^ self.all) & self.all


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
