"""Runs a trained model."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from matchers.arrays import Floats, Indexes
from matchers.lexical import cached_describe
from matchers.tagger.crf import marginals
from matchers.tagger.features import word_features
from matchers.tagger.folder import CONTEXT, ENCODER, FORMAT, MANIFEST, ModelError
from matchers.tagger.tags import Tags
from matchers.word_cache import WordCache
from matchers.words import Words, split_words

STRIP_WORDS = 300
STRIP_MARGIN = 12
STRIPS_AT_ONCE = 32
ENCODED_AT_ONCE = 512


class BiLstmTagger:
    def __init__(self, folder: Path) -> None:
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format"] != FORMAT:
                raise ValueError(f"its format is {manifest['format']}, not {FORMAT}")
            self._labels: list[str] = manifest["labels"]
            self._transitions = np.array(manifest["transitions"], np.float32)
            self._encoder = _session(folder / ENCODER)
            self._context = _session(folder / CONTEXT)
            self._vectors = WordCache(self._encode)
            self.tag(split_words("a trial"))  # fails if the files do not belong together
        except Exception as error:  # onnxruntime's errors share no narrower class
            raise ModelError(f"cannot load the model {folder}: {error}") from error

    def tag(self, words: Words) -> Tags:
        if len(words) == 0:
            nothing = np.zeros(0, np.float32)
            return Tags(dict.fromkeys(self._labels, nothing), nothing)
        strips, kept = cut_strips(len(words))
        vectors = self._vectors(words.distinct)
        batches = np.array_split(strips, -(-strips.shape[1] // STRIPS_AT_ONCE), axis=1)
        likelihoods = np.hstack([self._in_context(vectors, words, batch) for batch in batches])
        tags = marginals(likelihoods, self._transitions).reshape(strips.size, -1).take(kept, axis=0)
        begins, insides = tags[:, 1::2], tags[:, 2::2]
        labels = np.ascontiguousarray((begins + insides).T)
        return Tags(dict(zip(self._labels, labels, strict=True)), begins.sum(axis=1))

    def _in_context(self, vectors: Floats, words: Words, strips: Indexes) -> Any:
        inputs = {
            "vectors": vectors.take(words.numbers[strips], axis=0),
            "spaces": words.spaces[strips].astype(np.int64),
        }
        return self._context.run(None, inputs)[0]

    def _encode(self, words: Sequence[str]) -> Floats:
        batches = (words[at : at + ENCODED_AT_ONCE] for at in range(0, len(words), ENCODED_AT_ONCE))
        inputs = (word_features(batch, cached_describe()(batch)) for batch in batches)
        return np.concatenate([self._encoder.run(None, features)[0] for features in inputs])


def cut_strips(count: int) -> tuple[Indexes, Indexes]:
    """Lay words out in overlapping strips of one length, which need no padding and leave no seam.

    Returns the words' numbers, a strip to a column, and for each word the place in that flattened
    table where it has context on both sides.
    """
    strips = -(-count // STRIP_WORDS)
    own = -(-count // strips)
    length = min(count, own + 2 * STRIP_MARGIN)
    firsts = np.clip(np.arange(strips) * own - STRIP_MARGIN, 0, count - length)
    words = np.arange(count)
    owners = words // own
    return firsts + np.arange(length)[:, None], (words - firsts[owners]) * strips + owners


def _session(path: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, when the library is imported
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the cores are shared out between files
    options.log_severity_level = 4  # errors are raised, and need not be printed too
    options.enable_mem_pattern = False  # no two windows have the same size
    return onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
