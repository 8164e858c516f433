"""Runs a trained BiLSTM-CRF, after its first stage where it has one and the text is long."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from matchers.arrays import Floats, Indexes, Mask
from matchers.lexical import cached_describe
from matchers.tagger.crf import both_ways, marginals_in_pieces
from matchers.tagger.features import ModelLexicons, word_features
from matchers.tagger.first_stage import FirstStage, widened
from matchers.tagger.folder import CONTEXT, ENCODER, FIRST_STAGE, read_manifest
from matchers.tagger.runtime import open_session
from matchers.tagger.strips import cut_strips, in_batches
from matchers.tagger.tags import Tags, tag_names
from matchers.word_cache import WordCache
from matchers.words import Words

STRIP_WORDS = 300
STRIPS_AT_ONCE = 8
ENCODED_AT_ONCE = 128
CONTEXT_WORDS = 6  # on each side of a hard word
HARD_STRIP_WORDS = 80  # several short strips are read faster than one long one
BILSTM_WEIGHT = 0.7  # it sees only a stretch here, so the first stage keeps a say
LETTER = re.compile(r"[^\W\d_]")


class BiLstmTagger:
    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder)
        self._tags = tag_names(manifest["labels"])
        self._steps = both_ways(np.array(manifest["transitions"], np.float32))
        self._lexicons = ModelLexicons.open(folder)
        self._encoder = open_session(folder / ENCODER)
        self._context = open_session(folder / CONTEXT)
        first = folder / FIRST_STAGE
        self._first_stage = FirstStage(first, self._tags) if first.exists() else None
        self._vectors = WordCache(self._encode)

    def tag(self, words: Words) -> Tags:
        strips, kept = cut_strips(len(words), STRIP_WORDS)
        is_long = len(words) > STRIP_WORDS
        # In hundreds of numbers with no letter among them, only the patterns can find anything.
        is_lettered = _have_letters(words, strips) if is_long else np.ones(1, np.bool_)
        if is_long and self._first_stage and is_lettered.any():
            is_read = is_lettered[kept % len(is_lettered)]
            table = self._in_two_stages(self._first_stage, words, is_read)
        else:
            tags = np.zeros((*strips.shape, len(self._tags)), np.float32)
            if (read := strips[:, is_lettered]).size:
                tags[:, is_lettered] = self._in_context(words, self._vectors_of(words, read), read)
            table = _by_word(tags, kept)
        return Tags.of(table, self._tags, self._lexicons.added_languages)

    def tag_apart(self, words: Words, length: int) -> Tags:
        """Each run of `length` words as a text of its own."""
        strips = np.arange(len(words)).reshape(-1, length).T
        tags = self._in_context(words, self._vectors(words.distinct), strips)
        return Tags.of(tags.swapaxes(0, 1).reshape(len(words), -1), self._tags)

    def likelihoods(self, words: Words) -> Floats:
        """Give the network's score of each word and tag, before the CRF weighs their order."""
        strips, kept = cut_strips(len(words), STRIP_WORDS)
        batches = self._likelihoods(words, self._vectors(words.distinct), strips)
        return _by_word(np.concatenate(list(batches), axis=1), kept)

    def _in_two_stages(self, first_stage: FirstStage, words: Words, is_read: Mask) -> Floats:
        """The hard words are put end to end, each with its context, and read as one text."""
        table, is_hard = np.zeros((len(words), len(self._tags)), np.float32), is_read.copy()
        vectors = self._vectors_of(words, read := is_read.nonzero()[0])
        table[read], is_hard[read] = first_stage.tag(**_inputs(words, vectors, read))
        if len(sent := (widened(is_hard, CONTEXT_WORDS) & is_read).nonzero()[0]):
            strips, kept = cut_strips(len(sent), HARD_STRIP_WORDS, CONTEXT_WORDS)
            has_context = widened(is_hard, CONTEXT_WORDS // 2)[sent]
            tags = self._in_context(words, vectors, sent[strips])
            read_again, said = sent[has_context], _by_word(tags, kept[has_context])
            table[read_again] += BILSTM_WEIGHT * (said - table[read_again])
        return table

    def _in_context(self, words: Words, vectors: Floats, strips: Indexes) -> Floats:
        """The probability of each tag, by word and strip."""
        batches = self._likelihoods(words, vectors, strips)
        return np.concatenate([marginals_in_pieces(each, self._steps) for each in batches], axis=1)

    def _likelihoods(self, words: Words, vectors: Floats, strips: Indexes) -> Iterator[Floats]:
        for batch in in_batches(strips, STRIPS_AT_ONCE):
            yield self._context.run(None, _inputs(words, vectors, batch))[0]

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


def _inputs(words: Words, vectors: Floats, chosen: Indexes) -> dict[str, Any]:
    return {
        "vectors": vectors.take(words.numbers[chosen], axis=0),
        "spaces": words.spaces[chosen].astype(np.int64),
    }


def _by_word(tags: Floats, kept: Indexes) -> Floats:
    return tags.reshape(-1, tags.shape[-1]).take(kept, axis=0)


def _have_letters(words: Words, strips: Indexes) -> Mask:
    bounds = zip(words.starts[strips[0]].tolist(), words.ends[strips[-1]].tolist(), strict=True)
    return np.array([bool(LETTER.search(words.text, *each)) for each in bounds])
