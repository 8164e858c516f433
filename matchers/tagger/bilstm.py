"""Runs a trained BiLSTM-CRF."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from matchers.arrays import Floats, Indexes
from matchers.lexical import cached_describe
from matchers.tagger.crf import marginals
from matchers.tagger.features import ModelLexicons, word_features
from matchers.tagger.folder import CONTEXT, ENCODER, read_manifest
from matchers.tagger.runtime import open_session
from matchers.tagger.strips import cut_strips, in_batches
from matchers.tagger.tags import Tags, tag_names
from matchers.word_cache import WordCache
from matchers.words import Words

STRIP_WORDS = 300
STRIPS_AT_ONCE = 16
ENCODED_AT_ONCE = 512


class BiLstmTagger:
    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder)
        self._tags = tag_names(manifest["labels"])
        self._transitions = np.array(manifest["transitions"], np.float32)
        self._lexicons = ModelLexicons.open(folder)
        self._encoder = open_session(folder / ENCODER)
        self._context = open_session(folder / CONTEXT)
        self._vectors = WordCache(self._encode)

    def tag(self, words: Words) -> Tags:
        strips, kept = cut_strips(len(words), STRIP_WORDS)
        vectors = self._vectors(words.distinct)
        batches = in_batches(strips, STRIPS_AT_ONCE)
        likelihoods = np.hstack([self._in_context(vectors, words, batch) for batch in batches])
        tags = marginals(likelihoods, self._transitions).reshape(strips.size, -1)
        return Tags.of(tags.take(kept, axis=0), self._tags)

    def tag_apart(self, words: Words, length: int) -> Tags:
        """Each run of `length` words as a text of its own."""
        strips = np.arange(len(words)).reshape(-1, length).T
        likelihoods = self._in_context(self._vectors(words.distinct), words, strips)
        tags = marginals(likelihoods, self._transitions).swapaxes(0, 1).reshape(len(words), -1)
        return Tags.of(tags, self._tags)

    def _in_context(self, vectors: Floats, words: Words, strips: Indexes) -> Any:
        inputs = {
            "vectors": vectors.take(words.numbers[strips], axis=0),
            "spaces": words.spaces[strips].astype(np.int64),
        }
        return self._context.run(None, inputs)[0]

    def _encode(self, words: Sequence[str]) -> Floats:
        batches = (words[at : at + ENCODED_AT_ONCE] for at in range(0, len(words), ENCODED_AT_ONCE))
        inputs = (word_features(each, cached_describe()(each), self._lexicons) for each in batches)
        return np.concatenate([self._encoder.run(None, features)[0] for features in inputs])
