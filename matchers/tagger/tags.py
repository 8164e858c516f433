"""What a tagger gives: for each word, how likely each label is, and that an entity begins there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol, Self

import numpy as np

from dbs.lexicons import Language
from matchers.arrays import Floats
from matchers.labels import LABELS, OPENING, split_tag
from matchers.words import Words


@dataclass(frozen=True)
class Tags:
    labels: dict[str, Floats]
    begins: Floats
    added_languages: tuple[Language, ...] = ()  # that the tagger reads, beside the core ones

    @classmethod
    def of(
        cls, probabilities: Floats, names: Sequence[str], added: tuple[Language, ...] = ()
    ) -> Self:
        """From a table of words by tags such as B-PERSON. Labels that are not ours are dropped."""
        labels, sums = _sums(tuple(names))
        *columns, begins = sums @ probabilities.T
        return cls(dict(zip(labels, columns, strict=True)), begins, added)


class Tagger(Protocol):
    def tag(self, words: Words) -> Tags:
        """There is at least one word."""


def tag_names(labels: Sequence[str]) -> list[str]:
    """
    >>> tag_names(["PERSON"])
    ['O', 'B-PERSON', 'I-PERSON']
    """
    return ["O", *(f"{place}-{label}" for label in labels for place in "BI")]


@cache
def _sums(names: tuple[str, ...]) -> tuple[list[str], Floats]:
    """Our labels among some tags, and a row that picks each one's tags; then the opening tags."""
    tags = [(place, label.upper()) for place, label in map(split_tag, names)]
    labels = list(dict.fromkeys(label for _, label in tags if label in LABELS))
    rows = [[label == each for _, label in tags] for each in labels]
    opening = [place in OPENING and label in labels for place, label in tags]
    return labels, np.array([*rows, opening], np.float32)
