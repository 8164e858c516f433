"""Conditions on the word itself, as it is written."""

from functools import cached_property

import numpy as np

from dbs.lexicons import fold
from matchers.arrays import Mask
from matchers.bits import Bits, pack, pack_places
from matchers.conditions.base import Condition, names_of, require
from matchers.lexical import Shape
from matchers.vertical import Vertical
from matchers.words import Space


class Is(Condition):
    """One of these words, whatever its case and diacritics."""

    words: str

    def holds(self, vertical: Vertical) -> Bits:
        return vertical.words.among(self._keys)

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset(fold(self.words).split())


class SpeltLike(Condition):
    """The same word, whatever its case and diacritics, as one that meets `condition`."""

    condition: Condition

    def holds(self, vertical: Vertical) -> Bits:
        if not vertical.bits(self.condition):
            return 0
        words = vertical.words
        numbers = words.numbers[vertical.where(self.condition)].tolist()
        return words.among({words.keys[number] for number in numbers})


class Shaped(Condition):
    """Lower, capitalised, capitals, initial, digits, alphanumeric or sign."""

    shapes: str

    def __post_init__(self) -> None:
        require(self.shapes.split(), names_of(Shape))

    def holds(self, vertical: Vertical) -> Bits:
        return pack(self._by_shape.take(vertical.entries["shape"]))

    @cached_property
    def _by_shape(self) -> Mask:
        return np.array([name in self.shapes.split() for name in names_of(Shape)])


class Caseless(Condition):
    """In a script without case, such as Chinese, Thai or Arabic."""

    def holds(self, vertical: Vertical) -> Bits:
        chosen = vertical.words.caseless
        return pack_places(chosen, len(vertical)) if len(chosen) else 0


class Spaced(Condition):
    """At least a blank, a cell border, a line break or a paragraph break stands before it."""

    space: str

    def __post_init__(self) -> None:
        require([self.space], names_of(Space))

    def holds(self, vertical: Vertical) -> Bits:
        return pack(vertical.words.spaces >= Space[self.space.upper()].value)


class Longer(Condition):
    characters: int

    def holds(self, vertical: Vertical) -> Bits:
        return pack(vertical.words.lengths > self.characters)
