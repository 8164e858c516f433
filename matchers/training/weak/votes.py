"""What the voters say of each word, as a table of words by voters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from matchers.arrays import Indexes, Mask
from matchers.labels import LABELS

NO_ENTITY = "O"
CLASSES = (NO_ENTITY, *LABELS)
ABSTAIN = len(CLASSES)

Choices = NDArray[np.uint8]  # places in CLASSES, or ABSTAIN
Run = tuple[slice, str]  # some words, and their class


@dataclass(frozen=True)
class Votes:
    choices: Choices
    opens: Mask  # where a voter starts a new entity
    names: Indexes  # by word: a hash of it if it looks like a name, else 0

    @classmethod
    def of(cls, voters: Sequence[Iterable[Run]], names: Indexes) -> Self:
        choices = np.full((len(names), len(voters)), ABSTAIN, np.uint8)
        opens = np.zeros(choices.shape, np.bool_)
        for voter, runs in enumerate(voters):
            for run, label in runs:
                choices[run, voter] = CLASSES.index(label)
                opens[run, voter][:1] = True
        return cls(choices, opens, names)

    @classmethod
    def joined(cls, texts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([each.choices for each in texts]),
            np.concatenate([each.opens for each in texts]),
            np.concatenate([each.names for each in texts]),
        )

    def __getitem__(self, words: Mask | Indexes) -> "Votes":
        return Votes(self.choices[words], self.opens[words], self.names[words])


class Record(NamedTuple):
    """A voter's shares of all words."""

    coverage: float  # it votes
    overlap: float  # another does too
    conflict: float  # another votes otherwise


def records(choices: Choices) -> list[Record]:
    """
    >>> records(np.array([[1, 1], [1, 2], [1, ABSTAIN], [ABSTAIN, ABSTAIN]], np.uint8))[0]
    Record(coverage=0.75, overlap=0.5, conflict=0.25)
    """
    cast = choices != ABSTAIN
    several = cast.sum(axis=1) > 1
    differ = choices.min(axis=1) < (choices * cast).max(axis=1)
    return [
        Record(*(float(np.mean(votes & where)) for where in (True, several, differ)))
        for votes in cast.T
    ]
