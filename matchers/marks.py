"""The column that a pattern or a word list fills."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from matchers.bits import Bits, pack
from matchers.words import Words


class Marker(ABC):
    name: str

    def __repr__(self) -> str:
        return repr(self.name)

    @abstractmethod
    def values(self, words: Words) -> Iterable[slice]:
        """The runs of words that it recognises."""


class Marks(NamedTuple):
    """The words with which a value opens, that are in one, and with which one closes."""

    opens: Bits = 0
    inside: Bits = 0
    closes: Bits = 0


NO_MARKS = Marks()


def mark(values: Iterable[slice], words: int) -> Marks:
    runs = [value for value in values if value.start < value.stop]
    if not runs:
        return NO_MARKS
    opens, inside, closes = masks = [bytearray(words) for _ in Marks._fields]
    for run in runs:
        opens[run.start] = closes[run.stop - 1] = True
        inside[run] = b"\1" * (run.stop - run.start)
    return Marks(*(pack(np.frombuffer(mask, np.bool_)) for mask in masks))
