"""Learns how far to trust each voter from how they agree, with no true label.

A word has a hidden class, and given that class the voters choose independently, each by its own
table of odds. Expectation-maximisation fits the tables, starting from the majority vote.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from matchers.training.weak.votes import ABSTAIN, CLASSES, Votes

ROUNDS = 20
# So much of each vote is taken as right, or the classes drift to whatever voters have in common.
GOOD_FAITH = 0.3
SMOOTHING = 0.1  # words

Table = NDArray[np.float64]
_NAMED = np.eye(ABSTAIN + 1, len(CLASSES))  # for each choice, the class that it names


@dataclass(frozen=True)
class LabelModel:
    prior: Table  # the logarithm of each class's share
    evidence: Table  # by voter, choice and class: the logarithm of the choice's likelihood
    accuracies: Table  # by voter: the share of its votes that are thought right

    @classmethod
    def fit(cls, votes: Votes) -> Self:
        rows, counts = _distinct(votes)
        beliefs = majority(rows)
        for _ in range(ROUNDS):
            model = cls._likeliest(rows, beliefs * counts[:, None])
            beliefs = model.probabilities(rows)
        return model

    def probabilities(self, votes: Votes) -> Table:
        """For each word, of each class."""
        scores = np.tile(self.prior, (len(votes.choices), 1))
        for evidence, column in zip(self.evidence, votes.choices.T, strict=True):
            # That our voters see nothing is no answer to what only the user knows.
            counts = ~(votes.vouched & (column == ABSTAIN))
            scores += evidence[column] * counts[:, None]
        return _shares(np.exp(scores - scores.max(axis=1, keepdims=True)))

    @classmethod
    def _likeliest(cls, rows: Votes, expected: Table) -> Self:
        """From how many words of each class are expected to have each row of votes."""
        met = np.zeros((rows.choices.shape[1], *_NAMED.shape))
        for table, column in zip(met, rows.choices.T, strict=True):
            np.add.at(table, column, expected)
        cast = met[:, :ABSTAIN].sum(axis=2, keepdims=True)
        accuracies = (met * _NAMED).sum(axis=(1, 2)) / cast.sum(axis=(1, 2)).clip(SMOOTHING)
        met[:, :ABSTAIN] += GOOD_FAITH * (cast * _NAMED[:ABSTAIN] - met[:, :ABSTAIN])
        sizes = expected.sum(axis=0) + SMOOTHING
        prior = _shares(sizes)
        return cls(np.log(prior), np.log((met + SMOOTHING * prior) / sizes), accuracies)


def majority(votes: Votes) -> Table:
    """Each class's share of a word's votes. With none, the word is no entity."""
    counts = np.zeros((len(votes.choices), len(CLASSES)))
    for column in votes.choices.T:
        counts += _NAMED[column]
    counts[:, 0] += ~counts.any(axis=1)
    return _shares(counts)


def _shares(table: Table) -> Table:
    shares: Table = table / table.sum(axis=-1, keepdims=True)
    return shares


def _distinct(votes: Votes) -> tuple[Votes, NDArray[np.intp]]:
    """One word for each way of voting, of which there are few, and how many are like it."""
    table = np.ascontiguousarray(np.column_stack([votes.choices, votes.vouched]))
    whole_rows = table.view(f"V{table.shape[1]}").ravel()
    _, firsts, counts = np.unique(whole_rows, return_index=True, return_counts=True)
    return Votes(votes.choices[firsts], votes.opens[firsts], votes.vouched[firsts]), counts
