"""The conditions and the form of matcher that the rules are made of. None asks the tagger."""

import numpy as np

from matchers.bits import Bits, pack
from matchers.checks import ANYTHING, Check
from matchers.conditions import NEVER, Condition
from matchers.declarations.shorthand import NEW_CELL, NEW_LINE
from matchers.engine import Matcher, match
from matchers.vertical import Vertical

BREAK = NEW_LINE | NEW_CELL


class Elsewhere(Condition):
    """The same word meets `condition` somewhere in the text."""

    condition: Condition

    def holds(self, vertical: Vertical) -> Bits:
        return vertical.words.among(vertical.words.keys_of(vertical.bits(self.condition)))


class Within(Condition):
    """In what a matcher finds when it has the text to itself."""

    matcher: Matcher

    def holds(self, vertical: Vertical) -> Bits:
        spans = match(self.matcher, vertical)
        return spans.inside if spans else 0


class MixedCase(Condition):
    """A capital follows a small letter, as in PayPal."""

    def holds(self, vertical: Vertical) -> Bits:
        forms = vertical.words.distinct
        is_mixed = [each.isalpha() and not (each.isupper() or each[1:].islower()) for each in forms]
        return pack(np.array(is_mixed, np.bool_).take(vertical.words.numbers))


def run_of(
    label: str,
    pivot: Condition,
    grow: Condition = NEVER,
    crossing: Condition = NEVER,
    valid: Check = ANYTHING,
) -> Matcher:
    split = BREAK | ~(pivot | grow | crossing)
    return Matcher(
        label=label, pivot=pivot, grow=pivot | grow, tolerance=2, split=split, valid=valid
    )
