"""Conditions on a number among its like: the rest of its column, or of its list in a text.

One order number in ten passes a checksum by chance, but a whole series does not.
"""

import math
import re
import string
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from matchers.arrays import Indexes
from matchers.bits import Bits, pack, pack_places, unpack
from matchers.conditions.base import NEVER, Condition
from matchers.conditions.cells import InTable, OpensCell
from matchers.conditions.neighbours import After, Before
from matchers.conditions.spelling import Is, Longer, Shaped, Spaced
from matchers.pattern import Pattern
from matchers.vertical import Vertical

SAMPLE = 20  # values of a series
LONGEST_VALUE = 32  # characters
LEAST_ODDS = 10_000  # against a series passing by chance
ALWAYS_ENOUGH = 5  # valid values
NOT_TELLING = re.compile(rb"^(?:19|20|756)|\W")  # a century, Switzerland's prefix, or a gap
LAYOUT = bytes.maketrans(f"{string.digits}{string.ascii_letters}".encode(), b"9" * 10 + b"A" * 52)

_HAS_DIGITS = Shaped("digits alphanumeric")
_LONG = _HAS_DIGITS & Longer(7)
_IN_GROUPS = _HAS_DIGITS & Before(_HAS_DIGITS & ~OpensCell(), 2, OpensCell())
_QUOTE = Is("\" '")
_OPENS_CELL = OpensCell() & ~_QUOTE | After(OpensCell() & _QUOTE) & ~OpensCell()
_STANDS_ALONE = Spaced("blank") | After(Is("\" ' ( [ , ; :"))
IN_SERIES = _OPENS_CELL & (_LONG | _IN_GROUPS) | _LONG & Longer(8) & ~InTable() & _STANDS_ALONE


class InValidSeries(Condition):
    """In a series of long numbers of which more are valid than chance would explain.

    A series is a column, or the numbers of one length outside tables. A sample of it is tested.
    """

    pattern: Pattern
    odds: int  # one random number of its length in so many is valid
    share: float = 0.85

    def holds(self, vertical: Vertical) -> Bits:
        members = vertical.bits(IN_SERIES)
        if members.bit_count() < 2:
            return 0
        firsts = unpack(members, len(vertical)).nonzero()[0]
        columns = _columns(vertical)[firsts]
        series = np.where(columns > 0, columns, -vertical.words.lengths[firsts])
        order = series.argsort(kind="stable")
        groups = np.split(firsts[order], np.diff(series[order]).nonzero()[0] + 1)
        valid = [each for each in groups if len(each) > 1 and self._is_valid(vertical, each)]
        return pack_places(np.concatenate(valid), len(vertical)) if valid else 0

    def _is_valid(self, vertical: Vertical, firsts: Indexes) -> bool:
        sample = vertical.words.starts[firsts[:: math.ceil(len(firsts) / SAMPLE)]].tolist()
        valid, may_fail = set(), (1 - self.share) * len(sample)
        for start in sample:
            text = vertical.words.skeleton[start : start + LONGEST_VALUE].splitlines()[0]
            opening, end = next(self.pattern.find(text), (None, 0))
            if opening == 0:
                valid.add(text[:end])
            elif (may_fail := may_fail - 1) < 0:
                return False
        # Serial numbers open alike, so if one has what looks like a birth date, all of them do.
        are_independent = len({NOT_TELLING.sub(b"", value)[:3] for value in valid}) > 1
        is_unlikely = are_independent and self.odds ** len(valid) >= LEAST_ODDS
        return is_unlikely or len(valid) >= ALWAYS_ENOUGH


class ValidByChance(Condition):
    """Opens a valid value, but as many others with its layout of letters, digits and signs fail.

    Those in its own column count, or all that are outside tables.
    """

    pattern: Pattern
    unlike: Condition = NEVER  # opens a value that is known to be of another series

    def holds(self, vertical: Vertical) -> Bits:
        marks, words = vertical.marks(self.pattern), vertical.words
        if not marks.opens:
            return 0
        is_valid, columns = unpack(marks.opens, len(vertical)), _columns(vertical)
        layout, by_chance = words.skeleton.translate(LAYOUT), np.zeros(len(vertical), np.bool_)
        ends = words.ends[unpack(marks.closes, len(vertical))]
        bounds = zip(words.starts[is_valid].tolist(), ends.tolist(), strict=False)
        for own in {layout[start:end] for start, end in bounds}:
            series: dict[int, dict[bytes, list[int]]] = defaultdict(lambda: defaultdict(list))
            is_unlike = vertical.where(self.unlike)
            for start, end in _occurrences(own, layout):
                if not is_unlike[first := words.within(start, end).start]:
                    series[columns[first]][words.skeleton[start:end]].append(first)
            for column, values in series.items():
                valid = [firsts for firsts in values.values() if is_valid[firsts[0]]]
                enough = len(valid) if column else len(valid) + 1  # in a text, one other is no list
                if valid and len(values) - len(valid) >= enough:
                    by_chance[np.concatenate(valid)] = True
        return pack(by_chance)


def _occurrences(own: bytes, layout: bytes) -> Iterator[tuple[int, int]]:
    whole = re.compile(rb"(?<![9A])" + re.escape(own) + rb"(?![9A])")
    return (found.span() for found in whole.finditer(layout))


def _columns(vertical: Vertical) -> Indexes:
    return vertical.columns.numbers if vertical.columns else np.zeros(len(vertical), np.intp)
