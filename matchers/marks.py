"""The column that a pattern or a word list fills."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from matchers.arrays import Mask
from matchers.words import Words


class Marker(ABC):
    name: str

    def __repr__(self) -> str:
        return repr(self.name)

    @abstractmethod
    def values(self, words: Words) -> Iterable[slice]:
        """The runs of words that it recognises."""


@dataclass(frozen=True)
class Marks:
    """For each word, whether a value opens with it, holds it, or closes with it."""

    opens: Mask
    inside: Mask
    closes: Mask


def mark(values: Iterable[slice], words: int) -> Marks:
    marks = Marks(*np.zeros((3, words), np.bool_))
    for value in values:
        if value.start < value.stop:
            marks.opens[value.start] = marks.inside[value] = marks.closes[value.stop - 1] = True
    return marks
