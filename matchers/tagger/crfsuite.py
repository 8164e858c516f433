"""A feature-based CRF, by python-crfsuite: the baseline that needs few labels and no torch."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import chdir
from itertools import groupby
from pathlib import Path

import numpy as np
import pycrfsuite

from matchers.documents import Document, word_tags
from matchers.labels import TAGGED_LABELS, UNSURE
from matchers.lexical import Shape, cached_describe
from matchers.tagger.advice import ADVICE, advice, advice_features, amended_advice
from matchers.tagger.features import lexical_features
from matchers.tagger.folder import read_manifest, write_manifest
from matchers.tagger.tags import Tags, tag_names
from matchers.words import Words, split_words

MODEL = "model.crfsuite"
REACH = 2  # words on each side
AFFIX_LENGTHS = (2, 3, 5)
PARAMETERS = {"c1": 0.05, "c2": 0.05, "max_iterations": 120, "feature.possible_transitions": True}
WHEN_ADVISED = {"c1": 0.5, "c2": 1.0, "max_iterations": 80}  # only what recurs overrules the advice


class CrfTagger:
    def __init__(self, folder: Path) -> None:
        self._model = (folder / MODEL).read_bytes()  # the library reads it in place
        if _digest(self._model) != read_manifest(folder)["sha256"]:  # it would crash on damage
            raise ValueError(f"{MODEL} is damaged")
        self._is_advised = ADVICE.encode() in self._model
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(self._model)

    def tag(self, words: Words) -> Tags:
        crf, tags = self._crf, self._crf.labels()
        advised = advice(words) if self._is_advised else None
        crf.set(list(_features(words, advised)))
        table = [[crf.marginal(tag, word) for tag in tags] for word in range(len(words))]
        own = Tags.of(np.array(table, np.float32), tags)
        return amended_advice(words, advised, own, self._knows) if advised else own

    def _knows(self, key: str) -> bool:
        return f"0 is {key}\0".encode(errors="replace") in self._model


def train_crf(documents: Iterable[Document], folder: Path, is_advised: bool = False) -> None:
    parameters = PARAMETERS | WHEN_ADVISED if is_advised else PARAMETERS
    trainer = pycrfsuite.Trainer(params=parameters, verbose=False)
    learned = set(tag_names(TAGGED_LABELS))
    for document in documents:
        if len(words := split_words(document.text)):
            advised = advice(words) if is_advised else None
            rows = zip(_features(words, advised), word_tags(document, words), strict=True)
            # The library needs a tag for each word, so a sequence ends at one that is left open.
            for is_open, run in groupby(rows, lambda row: row[1].endswith(UNSURE)):
                if not is_open:
                    features, tags = zip(*run, strict=True)
                    trainer.append(features, [tag if tag in learned else "O" for tag in tags])
    write_trained(trainer, folder / MODEL)
    seal(folder)


def write_trained(trainer: pycrfsuite.Trainer, path: Path) -> None:
    """Train from within the folder: on Windows the library cannot name one outside ASCII."""
    with chdir(path.parent):
        trainer.train(path.name)


def seal(folder: Path) -> None:
    write_manifest(folder, "crf", sha256=_digest((folder / MODEL).read_bytes()))


def _features(words: Words, advised: Tags | None) -> Iterator[list[str]]:
    """For each word: its own spelling, and what it and its neighbours are."""
    entries = cached_describe()(words.distinct)
    keys = [key.encode(errors="replace").decode() for key in words.keys]
    sorts = [
        [f"is {key}", *(f"has {each}" for each in np.flatnonzero(lexical))]
        for key, lexical in zip(keys, lexical_features(words.distinct, entries), strict=True)
    ]
    spellings = [
        [
            f"{Shape(shape).name} of {min(len(key), 9)}",
            *(f"starts {key[:length]}" for length in AFFIX_LENGTHS),
            *(f"ends {key[-length:]}" for length in AFFIX_LENGTHS),
        ]
        for key, shape in zip(keys, entries["shape"], strict=True)
    ]
    numbers, spaces = words.numbers.tolist(), words.spaces.tolist()
    said = advice_features(advised) if advised else [[]] * len(words)
    for word, number in enumerate(numbers):
        features = spellings[number] + said[word]
        for other in range(max(0, word - REACH), min(len(numbers), word + REACH + 1)):
            facts = (f"after space {spaces[other]}", *sorts[numbers[other]])
            features += [f"{other - word} {fact}" for fact in facts]
        yield features


def _digest(model: bytes) -> str:
    return hashlib.sha256(model).hexdigest()
