"""Documents to batches: strips of words cut at random from each source's text."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from dbs.lexicons import fold
from matchers.arrays import Floats, Indexes
from matchers.documents import Document, word_tags
from matchers.lexical import describe
from matchers.tagger.features import LISTING_FEATURES, word_features
from matchers.training.network import LABELS, TAGS
from matchers.words import Space, Words, split_words

BATCH_WORDS = 1536
STRIP_LENGTHS = (12, 32, 48, 64, 64, 96)
# Hiding a word's vector or its listings now and then prepares for words that have none.
BUCKET_DROPOUT = 0.2
LISTING_DROPOUT = 0.1
# An unmarked word may have a label that its corpus does not annotate, but is likelier to have none.
UNANNOTATED_ODDS = dict.fromkeys(LABELS, 0.8) | {"CODE": 0.6, "JOB_TITLE": 0.6, "HEALTH": 0.4}


@dataclass(frozen=True)
class Source:
    documents: Iterable[Document]
    share: float
    annotated: Sequence[str] = tuple(LABELS)


@dataclass(frozen=True)
class Batch:
    features: dict[str, Tensor]  # of its distinct words
    numbers: Tensor  # word by strip, like the next two
    spaces: Tensor
    allowed: Tensor


class Batches:
    def __init__(self, sources: Sequence[Source], rng: random.Random) -> None:
        vocabulary: dict[str, int] = {}
        self._tables = [_tabulate(source.documents, vocabulary, rng) for source in sources]
        self._allowed = np.stack([allowed_tags(source.annotated) for source in sources])
        self._shares = np.array([source.share for source in sources])
        self._features = word_features(list(vocabulary), describe(list(vocabulary)))

    def draw(self, rng: np.random.Generator) -> Batch:
        length = int(rng.choice(STRIP_LENGTHS))
        sources = rng.choice(
            len(self._tables), BATCH_WORDS // length, p=self._shares / self._shares.sum()
        )
        strips = []
        for table in (self._tables[source] for source in sources):
            first = rng.integers(len(table) - length)
            strips.append(table[first : first + length])
        words, spaces, tags = np.stack(strips).T
        distinct, numbers = np.unique(words, return_inverse=True)
        features = {name: rows[distinct] for name, rows in self._features.items()}
        features["buckets"][rng.random(len(distinct)) < BUCKET_DROPOUT] = 0
        features["lexical"][rng.random(len(distinct)) < LISTING_DROPOUT, :LISTING_FEATURES] = 0
        return Batch(
            {name: torch.from_numpy(rows) for name, rows in features.items()},
            torch.from_numpy(numbers),
            torch.from_numpy(spaces),
            torch.from_numpy(self._allowed[sources, tags]),
        )


def allowed_tags(annotated: Sequence[str]) -> Floats:
    """For each tag that a corpus gives, the weight of every tag that may be the true one."""
    allowed = np.eye(len(TAGS), dtype=np.float32)
    for label in set(LABELS) - set(annotated):
        tags = [TAGS.index(f"B-{label}"), TAGS.index(f"I-{label}")]
        allowed[TAGS.index("O"), tags] = UNANNOTATED_ODDS[label]
        if label == "ADDRESS":  # such corpora call streets and their towns places
            allowed[np.ix_([TAGS.index("B-LOCATION"), TAGS.index("I-LOCATION")], tags)] = 1
    return allowed


def _tabulate(
    documents: Iterable[Document], vocabulary: dict[str, int], rng: random.Random
) -> Indexes:
    """A row for each word: its number in the vocabulary, the space before it, and its tag."""
    tag_numbers = {tag: number for number, tag in enumerate(TAGS)}
    tables = []
    for document in documents:
        words = split_words(document.text)
        numbers = [vocabulary.setdefault(form, len(vocabulary)) for form in _retyped(words, rng)]
        tags = [tag_numbers.get(tag, 0) for tag in word_tags(document, words)]
        tables.append(np.array([numbers, _rewrapped(words, rng), tags], np.intp).T)
    return np.concatenate(tables)


def _retyped(words: Words, rng: random.Random) -> Iterable[str]:
    """The words as written, or as a hurried typist or an old system would have them."""
    (style,) = rng.choices([str, str.lower, str.upper, _without_diacritics], [83, 9, 3, 5])
    return map(style, words.forms)


def _without_diacritics(word: str) -> str:
    return (
        "".join(fold(letter).upper() if letter.isupper() else fold(letter) for letter in word)
        or word
    )


def _rewrapped(words: Words, rng: random.Random) -> Indexes:
    """The spaces as written, or as extraction leaves them: lines wrapped, or no empty lines."""
    spaces = words.spaces.copy()
    luck = rng.random()
    if luck < 0.15:
        blanks = np.flatnonzero(spaces == Space.BLANK)
        spaces[blanks[rng.randrange(12) :: 12]] = Space.LINE
    if luck < 0.3:
        spaces[spaces == Space.PARAGRAPH] = Space.LINE
    return spaces
