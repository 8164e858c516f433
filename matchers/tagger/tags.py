"""What a tagger gives: for each word, how likely each label is, and that an entity begins there."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from matchers.arrays import Floats
from matchers.labels import LABELS, OPENING, split_tag
from matchers.words import Words


@dataclass(frozen=True)
class Tags:
    labels: dict[str, Floats]
    begins: Floats

    @classmethod
    def of(cls, probabilities: Floats, names: Sequence[str]) -> Self:
        """From a table of words by tags such as B-PERSON. Labels that are not ours are dropped."""
        nothing = np.zeros(len(probabilities), np.float32)
        labels: dict[str, Floats] = {}
        begins = nothing
        for name, column in zip(names, np.ascontiguousarray(probabilities.T), strict=True):
            place, label = split_tag(name)
            if label.upper() in LABELS:
                labels[label.upper()] = labels.get(label.upper(), nothing) + column
                begins = begins + column if place in OPENING else begins
        return cls(labels, begins)


class Tagger(Protocol):
    def tag(self, words: Words) -> Tags:
        """There is at least one word."""


def tag_names(labels: Sequence[str]) -> list[str]:
    """
    >>> tag_names(["PERSON"])
    ['O', 'B-PERSON', 'I-PERSON']
    """
    return ["O", *(f"{place}-{label}" for label in labels for place in "BI")]
