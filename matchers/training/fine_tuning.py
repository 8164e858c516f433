"""Teaches a trained model a user's own documents."""

import random
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from dbs.lexicons import LANGUAGES
from matchers.documents import Document
from matchers.training.batches import Batches, Source
from matchers.training.fitting import Course
from matchers.training.generator import generate
from matchers.training.lessons import Lessons
from matchers.training.model import Model
from matchers.training.vectors import read_vectors

BATCH_WORDS = 1024
LEARNING_RATE = 1e-3
PASSES, LEAST_STEPS, MOST_STEPS = 8, 120, 5_000
# Generated documents go with the user's, so that other labels and languages are not forgotten.
REHEARSED_SHARE = 0.4
REHEARSED_DOCUMENTS = 1_000


def fine_tune(
    base: Path, documents: Sequence[Document], out: Path, vectors: Path | None, steps: int | None
) -> None:
    model = Model.load(base)
    if vectors:
        model.add_vectors(read_vectors(vectors))
    words = sum(len(document.text.split()) for document in documents)
    steps = steps or min(max(PASSES * words // BATCH_WORDS, LEAST_STEPS), MOST_STEPS)
    annotated = {span.label for document in documents for span in document.spans}
    sources = [Source(documents, 1 - REHEARSED_SHARE, annotated, variants=4)]
    for language in LANGUAGES:
        generated = islice(generate(language, random.Random(1)), min(steps, REHEARSED_DOCUMENTS))
        sources.append(Source(generated, REHEARSED_SHARE / len(LANGUAGES)))
    Lessons(model, Batches(sources)).train(Course("Training", steps, BATCH_WORDS, LEARNING_RATE))
    model.save(out)
