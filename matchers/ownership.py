"""Whose an entity is: a person's own, a person's at work, an organisation's, or nobody's."""

from dataclasses import dataclass

import numpy as np

from matchers.checks import ANYTHING, Check, Spans
from matchers.entities import Whose


@dataclass(frozen=True)
class Tie:
    whose: Whose
    cue: str  # completes "… because it is"
    check: Check


UNTIED = Tie(Whose.NOBODY, "", ANYTHING)


def tie(spans: Spans, ties: tuple[Tie, ...]) -> list[Tie]:
    """For each span, the first tie whose check holds."""
    chosen = np.full(len(spans), UNTIED, object)
    undecided = np.ones(len(spans), np.bool_)
    for candidate in ties:
        holds = undecided & candidate.check.holds(spans)
        chosen[holds] = candidate
        undecided &= ~holds
        if not undecided.any():
            break
    return list(chosen)
