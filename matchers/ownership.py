"""Whose an entity is: a person's own, a person's at work, an organisation's, or nobody's.

Whether an address, an account, a birth date or a matter is private is weighed from many cues, by a
linear model for each topic. Tables, and all else, are decided by rules.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from matchers.arrays import Floats, Mask
from matchers.checks import ANYTHING, Spans, Starts
from matchers.declarations.cues import CUES, TELLING_CUES
from matchers.declarations.matters import IN_OTHER_WORDS, MATTERS
from matchers.declarations.parties import IDENTIFIABLE
from matchers.declarations.ties import TIES, table_ties
from matchers.entities import Matched, Tie, Whose

WEIGHTS_FILE = Path(__file__).with_name("declarations") / "ownership.json"
BIAS = "bias"
NOTE_WORDS = 80
# The topic of a kind or, failing that, of a label.
TOPICS = {
    "ADDRESS": "address",
    "IBAN": "account",
    "BANK_ACCOUNT": "account",
    "date_of_birth": "birth",
    "HEALTH": "health",
    **{matter.kind: matter.kind for matter in (*MATTERS, IN_OTHER_WORDS)},
}
UNTIED = Tie(Whose.NOBODY, "", ANYTHING)
REASONS = TELLING_CUES | {"the text around it is about a person": ANYTHING}
PRIVATE_TIES = np.array([Tie(Whose.PRIVATE, cue, check) for cue, check in REASONS.items()])

Ties = NDArray[np.object_]


def tie(matched: Matched) -> list[Tie]:
    """A tie for each entity."""
    ties = np.full(len(matched.spans), UNTIED, object)
    ties = _ruled(ties, matched.spans, TIES.get(matched.matcher.label, ()))
    for topic, chosen in by_topic(matched).items():
        spans = matched.spans[chosen]
        ties[chosen] = _ruled(_weighed(ties[chosen], spans, topic), spans, table_ties(topic))
    return list(ties)


def _ruled(ties: Ties, spans: Spans, rules: Sequence[Tie]) -> Ties:
    """The same ties, but for the first rule that holds."""
    for rule in reversed(rules):
        ties = np.where(rule.check.holds(spans), np.array(rule), ties)
    return ties


def _weighed(ties: Ties, spans: Spans, topic: str) -> Ties:
    """The same ties, but private where the cues weigh that way."""
    cues, (bias, weights) = cue_table(spans), _weights()[topic]
    telling = np.pad(
        (cues & (weights > 0))[:, : len(TELLING_CUES)], ((0, 0), (0, 1)), constant_values=True
    )
    is_private = cues @ weights + bias > 0
    if topic == "health":  # a note names its patient once, and then lists what is wrong
        sure = spans.firsts[is_private]
        is_private = sure.searchsorted(spans.firsts + NOTE_WORDS) > sure.searchsorted(
            spans.firsts - NOTE_WORDS
        )
    return np.where(is_private, PRIVATE_TIES.take(telling.argmax(axis=1)), ties)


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
