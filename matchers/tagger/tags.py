"""What a tagger gives: for each word, how likely each label is, and that an entity begins there."""

from dataclasses import dataclass
from typing import Protocol

from matchers.arrays import Floats
from matchers.words import Words


@dataclass(frozen=True)
class Tags:
    labels: dict[str, Floats]
    begins: Floats


class Tagger(Protocol):
    def tag(self, words: Words) -> Tags: ...


def tag_names(labels: list[str]) -> list[str]:
    """
    >>> tag_names(["PERSON"])
    ['O', 'B-PERSON', 'I-PERSON']
    """
    return ["O", *(f"{place}-{label}" for label in labels for place in "BI")]
