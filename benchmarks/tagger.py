"""The tagger alone, with no matcher after it: its accuracy, its calibration and its speed.

    python -m benchmarks.tagger [--model M] [--speed CORPUS] LABELLED...

Accuracy is F1 by word, as `drivesift evaluate` counts it. The calibration error is the mean gap
between a confidence and the share of such words that are right, in ten bands, for the likeliest
label of each word that has one above 0.1. Speed counts words between white space.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from matchers.corpus import read_documents
from matchers.documents import Document, tagged_spans, word_tags
from matchers.labels import TAGGED_LABELS
from matchers.tagger.folder import SHIPPED_MODEL
from matchers.tagger.loading import load_tagger
from matchers.tagger.tags import Tagger
from matchers.words import split_words
from scanner.models.evaluation import ALL, compare, scores
from scanner.models.labelled_documents import annotated_labels, read_labelled

BANDS = 10


def tagged(document: Document, tagger: Tagger) -> Document:
    words = split_words(document.text)
    tags = tagger.tag(words)
    table = np.stack([1 - np.sum(list(tags.labels.values()), axis=0), *tags.labels.values()])
    labels = np.array(["", *tags.labels])[table.argmax(axis=0)]
    named = (
        f"{'B' if begins > 0.5 else 'I'}-{label}" if label else "O"
        for label, begins in zip(labels, tags.begins, strict=True)
    )
    return replace(document, spans=tagged_spans(words, named), level=None)


def calibration_error(documents: list[Document], labels: set[str], tagger: Tagger) -> float:
    def guesses() -> Iterator[tuple[float, bool]]:
        for document in documents:
            words = split_words(document.text)
            given = tagger.tag(words).labels
            for word, tag in enumerate(word_tags(document, words)):
                confidence, label = max((float(given[label][word]), label) for label in labels)
                if confidence > 1 / BANDS:
                    yield confidence, tag[2:] == label

    confidences, right = np.array(list(guesses())).T
    gaps = np.bincount((confidences * BANDS).astype(int).clip(max=BANDS - 1), confidences - right)
    return float(abs(gaps).sum() / len(right))


def accuracy(file: Path, tagger: Tagger) -> str:
    documents = read_labelled([file])
    labels = annotated_labels(documents) & set(TAGGED_LABELS)
    comparison = compare(((each, tagged(each, tagger)) for each in documents), labels)
    by_label = scores(comparison.words[ALL])
    figures = ", ".join(f"{name} {by_label[name].f1:.3f}" for name in [*sorted(labels), ALL])
    error = calibration_error(documents, labels, tagger)
    return f"{file.name}: {figures}; calibration error {error:.3f}"


def speed(corpus: Path, tagger: Tagger) -> str:
    texts = [document.text for document in read_documents(corpus)][1::2]
    start = time.process_time()
    for text in texts:
        tagger.tag(split_words(text))
    rate = sum(len(text.split()) for text in texts) / (time.process_time() - start)
    return f"{corpus.name}: {rate:,.0f} words per CPU-second"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path, nargs="*")
    parser.add_argument("--model", type=Path, default=SHIPPED_MODEL)
    parser.add_argument("--speed", type=Path, metavar="CORPUS")
    arguments = parser.parse_args()
    model = load_tagger(arguments.model.absolute())
    if arguments.speed:
        print(speed(arguments.speed, model))
    for path in arguments.labelled:
        print(accuracy(path, model))
