"""The shipped tagger's view as features, so that a CRF need learn only where it is wrong."""

from functools import cache

import numpy as np

from matchers.tagger.bilstm import BiLstmTagger
from matchers.tagger.folder import SHIPPED_MODEL
from matchers.words import Words

ADVICE = "the shipped tagger says"
# A feature that is given many times is cheap to lean on, and this one holds in every language.
EMPHASIS = 10


def advice(words: Words) -> list[list[str]]:
    tags = _adviser().tag(words)
    table = np.stack([1 - np.sum(list(tags.labels.values()), axis=0), *tags.labels.values()])
    labels = np.array(["O", *tags.labels])[table.argmax(axis=0)]
    return [
        [f"{ADVICE} {'B' if begins else 'I'}-{label}", f"{ADVICE} {label}"] * EMPHASIS
        for label, begins in zip(labels.tolist(), (tags.begins >= 0.5).tolist(), strict=True)
    ]


@cache
def _adviser() -> BiLstmTagger:
    return BiLstmTagger(SHIPPED_MODEL)
