"""The tags that the tagger learns, and what a corpus that lacks some labels says of them."""

from collections.abc import Collection

import numpy as np

from matchers.arrays import Floats
from matchers.labels import TAGGED_LABELS
from matchers.tagger.tags import tag_names

TAGS = tag_names(TAGGED_LABELS)
# An unmarked word may have a label that its corpus does not annotate. At even odds nothing would
# hold such a label back, and it would spread over real text.
USUAL_ODDS = 0.9
LOWER_ODDS = {"MATTER": 0.8, "CODE": 0.7, "SECRET": 0.1}
STREET_ODDS = 0.2


def tags_of(label: str) -> list[int]:
    return [TAGS.index(f"B-{label}"), TAGS.index(f"I-{label}")]


def allowed_tags(annotated: Collection[str]) -> Floats:
    """For each tag that a corpus gives, the weight of every tag that may be the true one.

    The last row is for words that are left open.
    """
    allowed = np.eye(len(TAGS) + 1, len(TAGS), dtype=np.float32)
    allowed[-1] = 1
    for label in set(TAGGED_LABELS) - set(annotated):
        allowed[TAGS.index("O"), tags_of(label)] = LOWER_ODDS.get(label, USUAL_ODDS)
    if "ADDRESS" not in annotated:  # such corpora call streets and their towns places
        allowed[np.ix_(tags_of("LOCATION"), tags_of("ADDRESS"))] = STREET_ODDS
    return allowed
