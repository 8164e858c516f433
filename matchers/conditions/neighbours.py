"""Conditions on the words around a word."""

from matchers.bits import Bits, mirrored, spread, widened
from matchers.conditions.base import NEVER, Condition, require
from matchers.conditions.cells import InFieldName, InTable
from matchers.conditions.evidence import Keyword
from matchers.conditions.spelling import Is, Longer, Shaped, Spaced
from matchers.vertical import Vertical


class After(Condition):
    """At most `within` words after one that meets `condition`, with no `unless` in between."""

    condition: Condition
    within: int = 1
    unless: Condition = NEVER

    def holds(self, vertical: Vertical) -> Bits:
        following = vertical.bits(self.condition) << 1 & vertical.all
        if not following or self.within == 1:
            return following
        near = widened(following, min(self.within, len(vertical))) & vertical.all
        return near & spread(following, vertical.all ^ vertical.bits(self.unless))


class Before(Condition):
    condition: Condition
    within: int = 1
    unless: Condition = NEVER

    def holds(self, vertical: Vertical) -> Bits:
        preceding = vertical.bits(self.condition) >> 1
        if not preceding or self.within == 1:
            return preceding
        within = min(self.within, len(vertical))
        near = widened(preceding, within) >> max(0, within - 1)
        barred = vertical.bits(self.unless)
        return near & _spread_back(preceding, vertical.all ^ barred, vertical) if barred else near


class Sharing(Condition):
    """In the same line, sentence or paragraph as a word that meets `condition`."""

    unit: str
    condition: Condition

    def __post_init__(self) -> None:
        require([self.unit], UNIT_STARTS)

    def holds(self, vertical: Vertical) -> Bits:
        if not (marked := vertical.bits(self.condition)):
            return marked
        joined = vertical.all ^ vertical.bits(UNIT_STARTS[self.unit])  # to the word before
        return spread(marked, joined >> 1) | _spread_back(marked, joined, vertical)


_ABBREVIATION = Shaped("initial digits") | Keyword("title honorific birth") | ~Longer(2)
_FULL_STOP = Is("! ?") | Is(".") & ~After(_ABBREVIATION)
_WRAPPED = Shaped("lower") & ~InTable() & ~InFieldName()
UNIT_STARTS = {
    "line": Spaced("line"),
    "sentence": After(_FULL_STOP) & Spaced("blank") | Spaced("line") & ~_WRAPPED,
    "paragraph": Spaced("paragraph"),
}


def _spread_back(bits: Bits, passing: Bits, vertical: Vertical) -> Bits:
    count = len(vertical)
    return mirrored(spread(mirrored(bits, count), mirrored(passing, count)) & vertical.all, count)
