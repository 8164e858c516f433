"""Tells a text's language from how frequent its words are in each."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from dbs.lexicons import ADDED_LANGUAGES, LANGUAGES
from matchers.bits import Bits, unpack
from matchers.lexical import Shape, in_passages_of
from matchers.vertical import Vertical

# Ten times a mean Zipf frequency. Prose in a language that we do not know stays below it.
LEAST_MEAN_FREQUENCY = 36
CLEAR_LEAD = 1.3  # over the next language: enough in a table, whose words are all rare
# Capitalised words are often names, which say little of the language around them.
SHAPE_WEIGHTS = {Shape.LOWER: 1.0, Shape.CAPITALISED: 0.2, Shape.CAPITALS: 0.2}
_BY_SHAPE = np.array([SHAPE_WEIGHTS.get(shape, 0) for shape in Shape])


class LanguageVotes:
    def __init__(self) -> None:
        self._frequencies: NDArray[np.float64] = np.zeros(len(LANGUAGES))
        self._weight = 0.0
        self._in_added: NDArray[np.float64] = np.zeros(1 + len(ADDED_LANGUAGES))  # by passages

    def add(self, vertical: Vertical, ignored: Iterable[Bits] = ()) -> None:
        entries, words = vertical.entries, vertical.words
        weights = _BY_SHAPE.take(entries["shape"])
        weights[words.lengths == 1] = 0
        for bits in ignored:
            weights[unpack(bits, len(words))] = 0
        self._frequencies += weights @ entries["frequencies"]
        self._weight += weights.sum()
        if added := vertical.tags.added_languages:
            weights *= in_passages_of(added, entries)
            self._in_added += np.bincount(entries["language"], weights, len(self._in_added))

    def winner(self) -> str | None:
        """Give the code of a language that the tagger reads, or None."""
        if self._in_added.sum() > self._weight / 2:
            return ADDED_LANGUAGES[int(self._in_added.argmax()) - 1].code
        best = int(self._frequencies.argmax())
        *_, second, first = sorted(self._frequencies)
        known = first > LEAST_MEAN_FREQUENCY * self._weight or first > CLEAR_LEAD * second
        return LANGUAGES[best].code if known else None
