"""Runs a trained BiLSTM-CRF."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from matchers.arrays import Floats, Indexes, Mask
from matchers.lexical import cached_describe
from matchers.tagger.crf import both_ways, marginals_in_pieces
from matchers.tagger.features import ModelLexicons, word_features
from matchers.tagger.folder import CONTEXT, ENCODER, read_manifest
from matchers.tagger.runtime import open_session
from matchers.tagger.strips import cut_strips, in_batches
from matchers.tagger.tags import Tags, tag_names
from matchers.word_cache import WordCache
from matchers.words import Words

STRIP_WORDS = 300
STRIPS_AT_ONCE = 8
ENCODED_AT_ONCE = 128
LETTER = re.compile(r"[^\W\d_]")


class BiLstmTagger:
    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder)
        self._tags = tag_names(manifest["labels"])
        self._steps = both_ways(np.array(manifest["transitions"], np.float32))
        self._lexicons = ModelLexicons.open(folder)
        self._encoder = open_session(folder / ENCODER)
        self._context = open_session(folder / CONTEXT)
        self._vectors = WordCache(self._encode)

    def tag(self, words: Words) -> Tags:
        strips, kept = cut_strips(len(words), STRIP_WORDS)
        # In hundreds of numbers with no letter among them, only the patterns can find anything.
        if len(words) <= STRIP_WORDS or (is_lettered := _have_letters(words, strips)).all():
            tags = self._in_context(words, strips)
        else:
            tags = np.zeros((*strips.shape, len(self._tags)), np.float32)
            if is_lettered.any():
                tags[:, is_lettered] = self._in_context(words, strips[:, is_lettered])
        table = tags.reshape(strips.size, -1).take(kept, axis=0)
        return Tags.of(table, self._tags, self._lexicons.added_languages)

    def tag_apart(self, words: Words, length: int) -> Tags:
        """Each run of `length` words as a text of its own."""
        tags = self._in_context(words, np.arange(len(words)).reshape(-1, length).T)
        return Tags.of(tags.swapaxes(0, 1).reshape(len(words), -1), self._tags)

    def _in_context(self, words: Words, strips: Indexes) -> Floats:
        """The probability of each tag, by word and strip."""
        vectors, tags = self._vectors_of(words, strips), []
        for batch in in_batches(strips, STRIPS_AT_ONCE):
            inputs = {
                "vectors": vectors.take(words.numbers[batch], axis=0),
                "spaces": words.spaces[batch].astype(np.int64),
            }
            tags.append(marginals_in_pieces(self._context.run(None, inputs)[0], self._steps))
        return np.concatenate(tags, axis=1)

    def _vectors_of(self, words: Words, strips: Indexes) -> Floats:
        """A row for each distinct word. Those in none of the strips are spared the encoder."""
        if strips.size >= len(words):
            return self._vectors(words.distinct)
        numbers = np.unique(words.numbers[strips])
        needed = self._vectors([words.distinct[number] for number in numbers.tolist()])
        vectors = np.empty((len(words.distinct), needed.shape[1]), np.float32)
        vectors[numbers] = needed
        return vectors

    def _encode(self, words: Sequence[str]) -> Floats:
        batches = (words[at : at + ENCODED_AT_ONCE] for at in range(0, len(words), ENCODED_AT_ONCE))
        inputs = (word_features(each, cached_describe()(each), self._lexicons) for each in batches)
        return np.concatenate([self._encoder.run(None, features)[0] for features in inputs])


def _have_letters(words: Words, strips: Indexes) -> Mask:
    bounds = zip(words.starts[strips[0]].tolist(), words.ends[strips[-1]].tolist(), strict=True)
    return np.array([bool(LETTER.search(words.text, *each)) for each in bounds])
