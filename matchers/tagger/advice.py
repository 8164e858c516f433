"""The shipped tagger's view as features, so that a CRF need learn only where it is wrong."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from matchers.tagger.bilstm import BiLstmTagger
from matchers.tagger.folder import SHIPPED_MODEL
from matchers.tagger.tags import Tags
from matchers.words import Words

ADVICE = "the shipped tagger says"
# A feature that is given many times is cheap to lean on, and this one holds in every language.
EMPHASIS = 10


def advice(words: Words) -> Tags:
    return _adviser().tag(words)


def advice_features(tags: Tags) -> list[list[str]]:
    labels = _likeliest(tags)
    return [
        [f"{ADVICE} {'B' if begins else 'I'}-{label}", f"{ADVICE} {label}"] * EMPHASIS
        for label, begins in zip(labels.tolist(), (tags.begins >= 0.5).tolist(), strict=True)
    ]


def amended_advice(words: Words, advised: Tags, own: Tags, knows: Callable[[str], bool]) -> Tags:
    """The advice stands, with all its doubts, wherever the CRF agrees with it.

    Against an entity the CRF must know the word, or it would drop all that its documents lacked.
    """
    said = _likeliest(advised)
    overrules = said != _likeliest(own)
    for word in np.flatnonzero(overrules & (said != "O")).tolist():
        overrules[word] = knows(words.keys[words.numbers[word]])
    labels = {
        label: np.where(overrules, own.labels.get(label, np.float32(0)), column)
        for label, column in advised.labels.items()
    }
    return Tags(labels, np.where(overrules, own.begins, advised.begins), advised.added_languages)


def _likeliest(tags: Tags) -> NDArray[np.str_]:
    of_nothing = np.ones_like(tags.begins) - np.sum(list(tags.labels.values()), axis=0)
    table = np.stack([of_nothing, *tags.labels.values()])
    labels: NDArray[np.str_] = np.array(["O", *tags.labels])[table.argmax(axis=0)]
    return labels


@cache
def _adviser() -> BiLstmTagger:
    return BiLstmTagger(SHIPPED_MODEL)
