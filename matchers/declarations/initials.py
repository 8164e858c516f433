"""Initials that stand for someone who is named in full nearby, as minutes and notes have them."""

from itertools import groupby

import numpy as np

from matchers.arrays import Mask
from matchers.conditions import Begins, Condition
from matchers.vertical import Vertical

_BEGINS = Begins()


class InitialsOf(Condition):
    """Spells the first letters of a run of words that meet `name`, or of its first and last."""

    name: Condition

    def holds(self, vertical: Vertical) -> Mask:
        words, named = vertical.words, np.flatnonzero(vertical.where(self.name))
        runs = (vertical.where(_BEGINS) | ~vertical.where(self.name)).cumsum()[named]
        letters = (words.keys[number][:1] for number in words.numbers[named].tolist())
        spelt = {
            "".join(letter for _, letter in run)
            for _, run in groupby(zip(runs.tolist(), letters, strict=True), lambda pair: pair[0])
        }
        return words.among({*spelt, *(each[0] + each[-1] for each in spelt if len(each) > 2)})
