"""Train a model anew: `python -m matchers.training.recipe DATA WORK [--out MODEL]`.

DATA holds the corpora, in `ner/` and `text/`. Each stage leaves its result in WORK, so a run that
was stopped goes on where it was.
"""

import argparse
import math
import random
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

import numpy as np

from dbs.lexicons import Language, Lexicon
from dbs.lexicons.language import added_among
from dbs.lexicons.sources import commonest_words
from matchers.documents import Document
from matchers.tagger.features import ModelLexicons
from matchers.tagger.folder import SHIPPED_MODEL, VECTORS
from matchers.training import corpora
from matchers.training.batches import Batches, Source
from matchers.training.effort import EFFORTS, Effort
from matchers.training.finishing import finish
from matchers.training.fitting import DEVICE
from matchers.training.generator import TRAINABLE_LANGUAGES, generate
from matchers.training.lessons import Lessons
from matchers.training.model import Model
from matchers.training.teacher import Teacher
from matchers.training.vectors import condense, no_vectors
from matchers.training.vocabulary import choose_vocabulary

PARTS = ("pretraining", "vectors", "teacher", "generated", "augmentation")
LABELLED_SHARE, TAUGHT_SHARE, GENERATED_SHARE = 10, 55, 35
VARIANTS = 3  # of the corpora and generated documents, which are gone through often
VECTOR_WIDTH = 28


@dataclass
class Recipe:
    data: Path
    work: Path
    effort: Effort
    without: Collection[str] = ()  # parts left out, to measure what they add

    def train(self, out: Path) -> None:
        model, batches = self.pretrained(), Batches(self.sources())
        Lessons(model, batches).train(self.effort.training, self._checkpoint("trained"))
        finish(model, batches, self.data, self.work, out)

    def pretrained(self) -> Model:
        texts = Batches(
            [*self._by_size(self.passages, 9), *self._generated_sources(1, self._variants)]
        )
        added = added_among(TRAINABLE_LANGUAGES)
        vocabulary = choose_vocabulary(texts.forms, texts.counts(), added)
        vectors = no_vectors() if "vectors" in self.without else self.vectors()
        model = Model.untrained(ModelLexicons(vocabulary, vectors, added))
        if "pretraining" not in self.without:
            Lessons(model, texts).pretrain(self.effort.pretraining, self._checkpoint("pretrained"))
        return model

    def sources(self) -> Iterator[Source]:
        variants = VARIANTS * self._variants
        yield from corpora.training_parts(self.data, LABELLED_SHARE, variants)
        if "teacher" not in self.without:
            yield from self._by_size(self.taught, TAUGHT_SHARE)
        if "generated" not in self.without:
            yield from self._generated_sources(GENERATED_SHARE, variants)

    def generated(self, language: Language) -> Iterator[Document]:
        documents = islice(generate(language, random.Random(0)), self.effort.generated_documents)
        return corpora.kept(self.work / f"generated-{language.code}", lambda: documents)

    def passages(self, name: str) -> Iterator[Document]:
        sample = partial(corpora.sample_passages, self.data, name, corpora.RAW[name])
        return corpora.kept(self.work / f"passages-{name}", sample)

    def taught(self, name: str) -> Iterator[Document]:
        def label() -> list[Document]:
            texts = [passage.text for passage in self.passages(name)]
            count = math.ceil(self.effort.taught_share * len(texts))
            return [self.teacher.label("\n\n".join(texts[:count]))]

        return corpora.kept(self.work / f"taught-{name}", label)

    def dictionary(self, language: Language) -> list[str]:
        def commonest() -> list[Document]:
            return [Document(" ".join(commonest_words(language, language.dictionary_words)))]

        return next(corpora.kept(self.work / f"dictionary-{language.code}", commonest)).text.split()

    def vectors(self) -> Lexicon:
        """The teacher's view of far more words than the texts hold."""
        stem = self.work / VECTORS
        if not stem.with_suffix(".npy").exists():
            parts = [self.work / f"states-{language.code}.npy" for language in TRAINABLE_LANGUAGES]
            dictionaries = list(map(self.dictionary, TRAINABLE_LANGUAGES))
            for part, words in zip(parts, dictionaries, strict=True):
                if not part.exists():
                    np.save(unfinished := self.work / "part.npy", self.teacher.word_vectors(words))
                    unfinished.replace(part)
            words = [word for each in dictionaries for word in each]
            condense(words, np.concatenate(list(map(np.load, parts))), VECTOR_WIDTH).save(stem)
        return Lexicon.open(stem)

    @cached_property
    def teacher(self) -> Teacher:
        teacher, effort = Teacher(), self.effort
        sources = [*corpora.training_parts(self.data, 3, 1), *self._generated_sources(2, 1)]
        teacher.learn(
            Batches(sources), effort.teacher, effort.frozen_layers, self.work / "teacher.pt"
        )
        return teacher

    @property
    def _variants(self) -> int:
        return "augmentation" not in self.without

    def _generated_sources(self, share: float, variants: int) -> Iterator[Source]:
        for language in TRAINABLE_LANGUAGES:
            yield Source(
                self.generated(language), share / len(TRAINABLE_LANGUAGES), variants=variants
            )

    def _by_size(self, read: Callable[[str], Iterator[Document]], share: float) -> Iterator[Source]:
        """Each raw text, weighed by the root of its size so that no genre drowns the rest."""
        total = sum(map(math.sqrt, corpora.RAW.values()))
        for name, size in corpora.RAW.items():
            yield Source(read(name), share * math.sqrt(size) / total, variants=self._variants)

    def _checkpoint(self, stage: str) -> Path:
        return self.work / ("-without-".join([stage, *sorted(self.without)]) + ".pt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--out", type=Path, default=SHIPPED_MODEL)
    parser.add_argument(
        "--effort", choices=EFFORTS, default="cpu" if DEVICE.type == "cpu" else "gpu"
    )
    parser.add_argument("--without", choices=PARTS, action="append", default=[])
    arguments = parser.parse_args()
    work = arguments.work / arguments.effort
    work.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(arguments.data, work, EFFORTS[arguments.effort], arguments.without)
    recipe.train(arguments.out)


if __name__ == "__main__":
    main()
