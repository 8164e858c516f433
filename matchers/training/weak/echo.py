"""The one voter that sees all texts at once: a name is what it was taken for elsewhere."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from matchers.training.weak.label_model import majority
from matchers.training.weak.votes import ABSTAIN, CLASSES, Votes

ECHO = "the name elsewhere"
AGREEMENT = 0.7  # of a word's other mentions


def with_echo(texts: Sequence[Votes]) -> list[Votes]:
    """Each text's votes, with one more column."""
    votes = Votes.joined(texts)
    named = votes[votes.names != 0]
    own = majority(named) * (named.choices != ABSTAIN).any(axis=1, keepdims=True)
    distinct, which = np.unique(named.names, return_inverse=True)
    totals = np.zeros((len(distinct), len(CLASSES)))
    np.add.at(totals, which, own)
    others = totals[which] - own
    is_agreed = others.max(axis=1) > AGREEMENT * others.sum(axis=1).clip(1)
    echo = np.full(len(votes.names), ABSTAIN, np.uint8)
    # That a word was no name elsewhere says little of one that stands out here.
    echo[votes.names != 0] = np.where(
        is_agreed & (others.argmax(axis=1) > 0), others.argmax(axis=1), ABSTAIN
    )
    columns = np.split(echo, np.cumsum([len(each.names) for each in texts[:-1]], dtype=np.intp))
    return [
        replace(
            each,
            choices=np.column_stack([each.choices, column]),
            opens=np.column_stack([each.opens, np.zeros(len(column), np.bool_)]),
        )
        for each, column in zip(texts, columns, strict=True)
    ]
