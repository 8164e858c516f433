"""From each word's probabilities to the spans that a tagger learns from."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from matchers.documents import Document, Span, tagged_spans
from matchers.labels import DIRECT_IDENTIFIERS, UNSURE
from matchers.training.weak.label_model import Table
from matchers.training.weak.votes import CLASSES, Votes
from matchers.words import Space, split_words

SURE = 0.6
IDENTIFYING = [CLASSES.index(label) for label in DIRECT_IDENTIFIERS]


class Guess(NamedTuple):
    start: int
    end: int
    label: str
    probability: float

    @property
    def is_sure(self) -> bool:
        return self.probability >= SURE


@dataclass(frozen=True)
class Guessed:
    document: Document
    guesses: list[Guess]

    def for_training(self) -> Document:
        spans = (Span(s.start, s.end, s.label if s.is_sure else UNSURE) for s in self.guesses)
        return Document(self.document.text, tuple(spans))


def guess(document: Document, votes: Votes, probabilities: Table) -> Guessed:
    """Whatever is not surely plain text gets its likeliest label."""
    words = split_words(document.text)
    is_plain = probabilities[:, 0] >= SURE
    classes = np.where(is_plain, 0, 1 + probabilities[:, 1:].argmax(axis=1))
    # An identifier that a scan finds is never taught as anything else, and never left unreplaced.
    scanned = votes.choices[:, 0]
    classes = np.where(np.isin(scanned, IDENTIFYING), scanned, classes)
    likelihoods = probabilities[np.arange(len(words)), classes]

    agreeing = votes.choices == classes[:, None]
    opens = (votes.opens & agreeing).sum(axis=1) > agreeing.sum(axis=1) / 2
    opens |= (words.spaces == Space.PARAGRAPH) | np.diff(likelihoods >= SURE, prepend=False)
    tags = (
        f"{'B' if is_first else 'I'}-{CLASSES[number]}" if number else "O"
        for number, is_first in zip(classes.tolist(), opens.tolist(), strict=True)
    )
    spans = tagged_spans(words, tags)
    return Guessed(
        document,
        [Guess(*span, float(likelihoods[words.within(*span[:2])].mean())) for span in spans],
    )
