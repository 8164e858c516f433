"""Whose an entity is: a person's own, a person's at work, an organisation's, or nobody's.

Whether an address, an account, a birth date or a matter is private is weighed from many cues, by a
linear model for each topic. Records, clear cases in prose, and all else are decided by rules.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from matchers.arrays import Floats, Mask
from matchers.checks import ANYTHING, Spans, Starts
from matchers.declarations.cues import CUES, TELLING_CUES
from matchers.declarations.matters import IN_OTHER_WORDS, MATTERS
from matchers.declarations.parties import IDENTIFIABLE
from matchers.declarations.prose_ties import prose_ties
from matchers.declarations.record_ties import record_ties
from matchers.declarations.ties import TIES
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
PRIVATE_TIES = [Tie(Whose.PRIVATE, cue, check) for cue, check in TELLING_CUES.items()]
ABOUT_A_PERSON = Tie(Whose.PRIVATE, "the text around it is about a person", ANYTHING)
NEAR_SOMEONE = Starts(IDENTIFIABLE)


def tie(matched: Matched) -> list[Tie]:
    """A tie for each entity."""
    spans = matched.spans
    ties = _ruled([UNTIED] * len(spans), spans, TIES.get(matched.matcher.label, ()))
    for topic, chosen in by_topic(matched).items():
        some, numbers = spans[chosen], chosen.nonzero()[0].tolist()
        theirs = [ties[number] for number in numbers]
        _weigh(theirs, some, topic)
        rules = (*record_ties(topic), *prose_ties(topic))
        for number, each in zip(numbers, _ruled(theirs, some, rules), strict=True):
            ties[number] = each
    return ties


def _ruled(ties: list[Tie], spans: Spans, rules: Sequence[Tie]) -> list[Tie]:
    """The same ties, but for the first rule that holds."""
    return spans.first_passed([(rule, rule.check) for rule in rules], ties)


def _weigh(ties: list[Tie], spans: Spans, topic: str) -> None:
    """Make them private where the cues weigh that way."""
    cues, (bias, weights) = cue_table(spans), _weights()[topic]
    is_private = cues @ weights + bias > 0
    if topic == "health":  # a note names its patient once, and then lists what is wrong
        sure = spans.firsts[is_private]
        is_private = sure.searchsorted(spans.firsts + NOTE_WORDS) > sure.searchsorted(
            spans.firsts - NOTE_WORDS
        )
    telling = (cues & (weights > 0))[:, : len(TELLING_CUES)]
    for number in is_private.nonzero()[0].tolist():
        first = telling[number].argmax()
        ties[number] = PRIVATE_TIES[first] if telling[number, first] else ABOUT_A_PERSON


def by_topic(matched: Matched) -> dict[str, Mask]:
    """The entities that could be someone's private matter: nobody's is, where nobody is named."""
    of_label = TOPICS.get(matched.matcher.label, "")
    topics = [TOPICS.get(kind, of_label) for kind in matched.kinds]
    chosen = {
        topic: (np.array(topics) == topic) & matched.spans.where(NEAR_SOMEONE)
        for topic in set(topics) - {""}
    }
    return {topic: mask for topic, mask in chosen.items() if mask.any()}


def cue_table(spans: Spans) -> Mask:
    """By span and cue, whether it holds."""
    return spans.table(CUES.values())


@cache
def _weights() -> dict[str, tuple[float, Floats]]:
    return {
        topic: (weights[BIAS], np.array([weights[cue] for cue in CUES], np.float32))
        for topic, weights in json.loads(WEIGHTS_FILE.read_bytes()).items()
    }
