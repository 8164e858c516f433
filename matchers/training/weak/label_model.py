"""Learns how far to trust each voter from how they agree, with no true label.

A word has a hidden class, and given that class the voters choose independently. A voter has an
accuracy for each class that it names, and another where the word looks like a name: being right
about "the" earns it no trust there. Expectation-maximisation fits these. To abstain says nothing,
or rules that cannot both vote would seem to be evidence against each other.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from matchers.training.weak.votes import ABSTAIN, CLASSES, Votes

ROUNDS = 8
# A voter starts as if it had cast so many votes, of which this share was right.
PRIOR_VOTES, PRIOR_ACCURACY = 50, 0.8
RIVALS = 3  # classes that a wrong vote could plausibly have had

Table = NDArray[np.float64]


@dataclass(frozen=True)
class LabelModel:
    weights: (
        Table  # by voter, class and whether the word is name-like: what a vote adds to its odds
    )
    accuracies: Table  # by voter: the share of its votes that are thought right

    @classmethod
    def fit(cls, votes: Votes) -> Self:
        rows, counts = _distinct(votes)
        words, cells = _cast(rows)
        voters, classes, _ = cells
        is_alone, times = np.bincount(words)[words] == 1, counts[words]
        shape = rows.choices.shape[1], len(CLASSES), 2
        beliefs = majority(rows)
        for _ in range(ROUNDS):
            # A vote that stands alone cannot be checked, and must not confirm itself.
            chances = np.where(is_alone, PRIOR_ACCURACY, beliefs[words, classes])
            right = np.full(shape, PRIOR_VOTES * PRIOR_ACCURACY)
            wrong = PRIOR_VOTES - right
            np.add.at(right, cells, times * chances)
            np.add.at(wrong, cells, times * (1 - chances))
            weights = np.log(RIVALS * right / wrong)
            beliefs = _probabilities(rows, weights)
        cast = np.bincount(voters, times, shape[0])
        thought_right = np.bincount(voters, times * beliefs[words, classes], shape[0])
        return cls(weights, thought_right / cast.clip(1))

    def probabilities(self, votes: Votes) -> Table:
        """For each word, of each class."""
        return _probabilities(votes, self.weights)


def majority(votes: Votes) -> Table:
    """Each class's share of a word's votes. With none, the word is no entity."""
    counts = _totals(votes, 1.0)
    counts[:, 0] += ~counts.any(axis=1)
    return _shares(counts)


def _probabilities(votes: Votes, weights: Table) -> Table:
    is_named = _totals(votes, 1.0) > 0
    odds = np.exp(_totals(votes, weights[_cast(votes)[1]])) * is_named
    # If every vote is wrong, the word is most likely no entity.
    odds[:, 0] += (RIVALS + 1 - is_named.sum(axis=1)).clip(0)
    return _shares(odds)


def _cast(votes: Votes) -> tuple[NDArray[np.intp], tuple[NDArray[np.intp], ...]]:
    """For each vote its word, and its cell among the weights."""
    words, voters = np.nonzero(votes.choices != ABSTAIN)
    classes, is_name = votes.choices[words, voters], votes.names[words] != 0
    return words, (voters, classes.astype(np.intp), is_name.astype(np.intp))


def _totals(votes: Votes, values: Table | float) -> Table:
    """A value for each vote, summed by word and class."""
    words, (_, classes, _) = _cast(votes)
    totals = np.zeros((len(votes.choices), len(CLASSES)))
    np.add.at(totals, (words, classes), values)
    return totals


def _shares(table: Table) -> Table:
    shares: Table = table / table.sum(axis=-1, keepdims=True)
    return shares


def _distinct(votes: Votes) -> tuple[Votes, NDArray[np.intp]]:
    """One word for each way of voting, of which there are few, and how many are like it."""
    table = np.ascontiguousarray(np.column_stack([votes.choices, votes.names != 0]))
    whole_rows = table.view(f"V{table.shape[1]}").ravel()
    _, firsts, counts = np.unique(whole_rows, return_index=True, return_counts=True)
    return votes[firsts], counts
