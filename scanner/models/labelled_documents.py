"""Reads a user's labelled documents, and holds some out for testing."""

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from matchers.corpus import CorpusError, read_documents
from matchers.documents import Document, Span
from matchers.labels import LABELS
from scanner.errors import UsageError
from scanner.settings import Settings

IGNORED_LABEL = "MISC"  # it means something else in each corpus
LEAST_PARTS = 10
PART_CHARACTERS = 1_000


def read_labelled(files: Sequence[Path], settings: Settings | None = None) -> list[Document]:
    """Read the files. With `settings`, refuse labels that are neither built in nor set there."""
    known = {*LABELS, IGNORED_LABEL, *settings.own_labels()} if settings else None
    documents: list[Document] = []
    for file in files:
        try:
            read = [each for each in read_documents(file, known) if each.text.strip()]
        except CorpusError as error:
            raise UsageError(error) from None
        if not read:
            raise UsageError(f"no documents in {file}")
        documents += read
    return documents


def annotated_labels(documents: Iterable[Document]) -> set[str]:
    """Return the labels in use. Others were not annotated, so finding them is no error."""
    return {span.label for document in documents for span in document.spans} - {IGNORED_LABEL}


def keep_aside(
    documents: Sequence[Document], share: float
) -> tuple[list[Document], list[Document]]:
    """Split the documents into those to learn from and those to test on. No text is in both."""
    if len(documents) < LEAST_PARTS:  # a CoNLL file is often one long document
        documents = [part for document in documents for part in _parts(document)]
    texts = sorted({document.text for document in documents if document.spans})
    if len(texts) < 2:
        raise UsageError("too few labelled documents to keep some aside: give at least two")
    plain = sorted({document.text for document in documents}.difference(texts))
    rng = random.Random(0)
    aside: Collection[str] = {
        *rng.sample(texts, max(1, round(share * len(texts)))),
        *rng.sample(plain, round(share * len(plain))),
    }
    return (
        [document for document in documents if document.text not in aside],
        [document for document in documents if document.text in aside],
    )


def _parts(document: Document) -> Iterator[Document]:
    """Cut a long document into parts, at line ends that no span crosses."""
    text, spans, start = document.text, list(document.spans[::-1]), 0
    while start < len(text):
        end, own = text.find("\n", start + PART_CHARACTERS) + 1 or len(text), []
        while spans and spans[-1].start < end:
            first, last, label = spans.pop()
            own.append(Span(first - start, last - start, label))
            end = max(end, last)
        if text[start:end].strip():
            yield replace(document, text=text[start:end], spans=tuple(own), level=None)
        start = end
