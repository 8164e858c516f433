"""Teach a model more languages on a CPU: `python -m matchers.training.continuation BASE DATA WORK`.

It needs no teacher. The base model's own view of raw text keeps what it knew, and carries that over
to the same text in lower case. New languages are learnt from their grammars and corpora.
"""

import argparse
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from dbs.lexicons import Language, Lexicon, fold, fold_all, shipped
from dbs.lexicons.language import added_among
from dbs.lexicons.sources import commonest_words
from matchers.documents import Document, joined, tagged_spans
from matchers.tagger.bilstm import BiLstmTagger
from matchers.tagger.crf import LEAST_LIKELIHOOD
from matchers.tagger.features import ModelLexicons
from matchers.tagger.folder import MANIFEST, SHIPPED_MODEL, VECTORS
from matchers.training import corpora
from matchers.training.anonymity.names import identifying
from matchers.training.batches import Batches, Source, on_device
from matchers.training.finishing import finish, save_without_names
from matchers.training.fitting import DEVICE, Course, fit
from matchers.training.generator import TRAINABLE_LANGUAGES, generate
from matchers.training.lessons import LANGUAGE_STRIPS, LANGUAGE_WEIGHT, STRIP_LENGTHS, Lessons
from matchers.training.model import Model
from matchers.training.projection import with_words
from matchers.training.tagset import TAGS
from matchers.words import split_words

COURSE = Course("Training", 18_000, 4096, 1.5e-3, weight_decay=0.0)
LABELLED_SHARE, RAW_SHARE, GENERATED_SHARE, CODE_SHARE = 15, 42, 42, 1
ORDINARY_WORDS, LEAST_LEAD = 25_000, 1.0  # the lead is in Zipf
MOST_RAW_WORDS = 300  # thousands, from each text
GENERATED_DOCUMENTS = 5_000
VARIANTS = 2
ROWS_FOR_A_LANGUAGE = 3_000
# The new model will see more names in lower case than its base, and must find none in its files.
WIDE_LEEWAY = 0.12


@dataclass
class Continuation:
    base: Path
    data: Path
    work: Path
    languages: tuple[Language, ...] = TRAINABLE_LANGUAGES

    def train(self, out: Path, course: Course = COURSE) -> None:
        model, batches = self.widened(), Batches(self.sources())
        AdvisedLessons(model, batches).follow(course, self.work / "trained.pt")
        finish(model, batches, self.data, self.work, out)

    def widened(self) -> Model:
        """The base model without the names in its vocabulary, and with the new languages' words."""
        if not ((folder := self.work / "widened") / MANIFEST).exists():
            save_without_names(self.base, scrubbed := self.work / "scrubbed", WIDE_LEEWAY)
            model = Model.load(scrubbed)
            words = chain(*(commonest_words(each, ROWS_FOR_A_LANGUAGE) for each in self._new))
            keys = dict.fromkeys(fold_all(list(words)))
            names = identifying(keys, (), WIDE_LEEWAY, judge=self.base)
            vocabulary = give_rows(model, [key for key in keys if key not in names])
            model.lexicons = ModelLexicons(vocabulary, self.vectors(), added_among(self.languages))
            model.save(folder)
        return Model.load(folder)

    def vectors(self) -> Lexicon:
        if not (stem := self.work / VECTORS).with_suffix(".npy").exists():
            words = (commonest_words(each, each.dictionary_words) for each in self.languages)
            with_words(Lexicon.open(self.base / VECTORS), list(chain(*words))).save(stem)
        return Lexicon.open(stem)

    def sources(self) -> Iterator[Source]:
        """A new language's text weighs twice as much as an old one's."""
        yield from corpora.training_parts(self.data, LABELLED_SHARE, 2 * VARIANTS)
        yield corpora.program_code(CODE_SHARE)
        dictionaries = {language.code: _ordinary_words(language) for language in self._new}
        weights = {
            name: math.sqrt(min(size, MOST_RAW_WORDS)) * (1 + (_code(name) in dictionaries))
            for name, size in corpora.RAW.items()
        }
        for name, weight in weights.items():
            source = self._advised(name, RAW_SHARE * weight / sum(weights.values()))
            if dictionary := dictionaries.get(_code(name)):
                source = replace(source, dictionary=dictionary, variants=4 * VARIANTS)
            yield source
        for language in self.languages:
            weight, code = 1 + (language in self._new), language.code
            documents = islice(generate(language, random.Random(2)), weight * GENERATED_DOCUMENTS)
            yield Source(
                corpora.kept(self.work / f"generated-{code}", partial(iter, documents)),
                GENERATED_SHARE * weight / (len(self.languages) + len(self._new)),
                variants=VARIANTS,
                dictionary=dictionaries.get(code, ()),
            )

    def _advised(self, name: str, share: float) -> Source:
        """A raw text with the base model's view of it."""
        sample = partial(
            corpora.sample_passages, self.data, name, min(corpora.RAW[name], MOST_RAW_WORDS)
        )
        text = joined(corpora.kept(self.work / f"passages-{name}", sample)).text
        words = split_words(text)
        if not (path := self.work / f"advice-{name}.npy").exists():
            np.save(part := self.work / "part.npy", self._tagger.likelihoods(words).astype("f2"))
            part.replace(path)
        advice = np.load(path)
        spans = tagged_spans(words, map(TAGS.__getitem__, advice.argmax(axis=1).tolist()))
        return Source([Document(text, spans)], share, variants=VARIANTS, advice=advice)

    @cached_property
    def _tagger(self) -> BiLstmTagger:
        return BiLstmTagger(self.base)

    @cached_property
    def _new(self) -> list[Language]:
        known = ModelLexicons.open(self.base).added_languages
        return [each for each in added_among(self.languages) if each not in known]


def _code(corpus: str) -> str:
    return corpus.rpartition("-")[2]


def _ordinary_words(language: Language) -> list[str]:
    """Give its commonest words, less names, which the core languages have about as often."""
    zipfs, frequencies = commonest_words(language, ORDINARY_WORDS), shipped("frequencies")
    return [
        word
        for word, zipf in zipfs.items()
        if frequencies.value(fold(word)).max() / 10 < zipf - LEAST_LEAD
    ]


@torch.no_grad()
def give_rows(model: Model, keys: list[str]) -> Lexicon:
    """Give a vocabulary in which these words have taken the rows of the rarest."""
    vocabulary, weights = model.lexicons.vocabulary, model.network.encoder.rows.weight
    rows = {key: int(vocabulary.value(key)) for key in vocabulary.trie}
    new = [key for key in keys if key not in rows]
    taken = sorted(set(rows).difference(keys), key=rows.__getitem__, reverse=True)
    for key, rarest in zip(new, taken, strict=False):
        rows[key] = rows.pop(rarest)
        weights[rows[key]] = weights[0]  # as it was read while it had no row
    return Lexicon.build(rows, np.uint16)


class AdvisedLessons(Lessons):
    def follow(self, course: Course, checkpoint: Path | None = None) -> None:
        """As `train`, but on a strip that has advice the model is to say the same."""
        network = self._network

        def loss(rng: Generator) -> Tensor:
            batch = self._batches.draw(course.batch_words, STRIP_LENGTHS, rng)
            with torch.autocast(DEVICE.type, torch.bfloat16):
                layers = [layer.float() for layer in self._layers(batch)]
            advice, strips = self._batches.advice(batch), range(len(batch.sources))
            total = LANGUAGE_WEIGHT * self._language_loss(layers, batch, LANGUAGE_STRIPS)
            if advice:
                advised = on_device(np.stack(list(advice.values()), axis=1)).float()
                said = network.context.likelihoods([layer[:, list(advice)] for layer in layers])
                gap = -(advised * (said + LEAST_LIKELIHOOD).log()).sum(dim=-1).mean()
                total += gap * len(advice) / len(strips)
            if rest := [strip for strip in strips if strip not in advice]:
                labelled = [layer[:, rest] for layer in layers], batch.allowed[:, rest]
                total += network.tagging_loss(*labelled) * len(rest) / len(strips)
            return total

        network.transition_scores.requires_grad_(False)  # the advice is given before them
        fit(network, loss, course, checkpoint)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("base", "data", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--out", type=Path, default=SHIPPED_MODEL)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    Continuation(arguments.base, arguments.data, arguments.work).train(arguments.out)


if __name__ == "__main__":
    main()
