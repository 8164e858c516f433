"""Whose an entity is: a person's own, a person's at work, an organisation's, or nobody's.

Whether an address, an account, a birth date or a matter is private is weighed from many cues, by a
linear model for each topic. All else is decided by rules.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from matchers.arrays import Floats, Mask
from matchers.checks import ANYTHING, Spans, Starts
from matchers.declarations.cues import CUES, TELLING_CUES
from matchers.declarations.matters import MATTERS
from matchers.declarations.parties import IDENTIFIABLE
from matchers.declarations.ties import TIES
from matchers.entities import Matched, Tie, Whose

WEIGHTS_FILE = Path(__file__).with_name("declarations") / "ownership.json"
BIAS = "bias"
# The topic of a kind or, failing that, of a label.
TOPICS = {
    "ADDRESS": "address",
    "IBAN": "account",
    "BANK_ACCOUNT": "account",
    "date_of_birth": "birth",
    "HEALTH": "health",
    **{matter.kind: matter.kind for matter in MATTERS},
}
UNTIED = Tie(Whose.NOBODY, "", ANYTHING)
PRIVATE_TIES = [Tie(Whose.PRIVATE, cue, check) for cue, check in TELLING_CUES.items()]
PRIVATE_BY_CONTEXT = Tie(Whose.PRIVATE, "the text around it is about a person", ANYTHING)


def tie(matched: Matched) -> list[Tie]:
    """A tie for each entity."""
    ties = np.full(len(matched.spans), UNTIED, object)
    for rule in reversed(TIES.get(matched.matcher.label, ())):
        ties[rule.check.holds(matched.spans)] = rule
    for topic, chosen in by_topic(matched).items():
        cues = cue_table(matched.spans[chosen])
        bias, weights = _weights()[topic]
        is_private = cues @ weights + bias > 0
        telling = (cues & (weights > 0))[is_private, : len(TELLING_CUES)]
        ties[np.flatnonzero(chosen)[is_private]] = [
            PRIVATE_TIES[row.argmax()] if row.any() else PRIVATE_BY_CONTEXT for row in telling
        ]
    return list(ties)


def by_topic(matched: Matched) -> dict[str, Mask]:
    """The entities that could be someone's private matter: nobody's is, where nobody is named."""
    of_label = TOPICS.get(matched.matcher.label, "")
    topics = [TOPICS.get(kind, of_label) for kind in matched.kinds]
    chosen = {
        topic: (np.array(topics) == topic) & Starts(IDENTIFIABLE).holds(matched.spans)
        for topic in set(topics) - {""}
    }
    return {topic: mask for topic, mask in chosen.items() if mask.any()}


def cue_table(spans: Spans) -> Mask:
    """By span and cue, whether it holds."""
    return np.array([check.holds(spans) for check in CUES.values()]).T


@cache
def _weights() -> dict[str, tuple[float, Floats]]:
    return {
        topic: (weights[BIAS], np.array([weights[cue] for cue in CUES], np.float32))
        for topic, weights in json.loads(WEIGHTS_FILE.read_bytes()).items()
    }
