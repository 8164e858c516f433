"""Teaches a trained model a user's own documents, and holds it to what it said of the rest."""

import random
from collections.abc import Collection, Sequence
from copy import copy, deepcopy
from itertools import islice
from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor

from dbs.lexicons import LANGUAGES
from matchers.documents import Document
from matchers.tagger.crf import LEAST_LIKELIHOOD
from matchers.training.batches import Batches, Source
from matchers.training.fitting import Course, fit
from matchers.training.generator import generate
from matchers.training.lessons import LANGUAGE_STRIPS, LANGUAGE_WEIGHT, STRIP_LENGTHS, Lessons
from matchers.training.model import Model
from matchers.training.vectors import read_vectors
from matchers.training.weak.corrections import left_open

BATCH_WORDS = 1024
LEARNING_RATE = 1e-3
PASSES, LEAST_STEPS, MOST_STEPS = 8, 120, 5_000
# Generated documents go with the user's, so that other labels and languages are not forgotten.
REHEARSED_SHARE = 0.4
REHEARSED_DOCUMENTS = 1_000
DRIFT_WEIGHT = 3.0


def fine_tune(
    base: Path,
    documents: Sequence[Document],
    out: Path,
    vectors: Path | None,
    steps: int | None,
    annotated: Collection[str],
) -> None:
    """An unmarked word may have any label that is not `annotated`."""
    model = Model.load(base)
    if vectors:
        model.add_vectors(read_vectors(vectors))
    words = sum(len(document.text.split()) for document in documents)
    steps = steps or min(max(PASSES * words // BATCH_WORDS, LEAST_STEPS), MOST_STEPS)
    sources = [Source(documents, 1 - REHEARSED_SHARE, annotated, variants=4)]
    languages = LANGUAGES + model.lexicons.added_languages
    for language in languages:
        generated = islice(generate(language, random.Random(1)), min(steps, REHEARSED_DOCUMENTS))
        sources.append(Source(map(left_open, generated), REHEARSED_SHARE / len(languages)))
    _Revision(model, Batches(sources)).revise(Course("Training", steps, BATCH_WORDS, LEARNING_RATE))
    model.save(out)


class _Revision(Lessons):
    def revise(self, course: Course) -> None:
        """As `train`, but at an open word the model must go on saying what it said before."""
        network, before = self._network, copy(self)
        before._network = deepcopy(network).train()

        def loss(rng: Generator) -> Tensor:
            batch = self._batches.draw(course.batch_words, STRIP_LENGTHS, rng)
            # Both see the same words hidden and dropped, so that only a real change is drift.
            with torch.no_grad(), torch.random.fork_rng():
                said = before._likelihoods(before._layers(batch))
            layers = self._layers(batch)
            drift = (said * (said / self._likelihoods(layers)).log()).sum(dim=-1)
            return (
                network.tagging_loss(layers, batch.allowed)
                + DRIFT_WEIGHT * (drift * batch.allowed.all(dim=-1)).mean()
                + LANGUAGE_WEIGHT * self._language_loss(layers, batch, LANGUAGE_STRIPS)
            )

        network.transition_scores.requires_grad_(False)
        fit(network, loss, course)

    def _likelihoods(self, layers: list[Tensor]) -> Tensor:
        return self._network.context.likelihoods(layers) + LEAST_LIKELIHOOD
