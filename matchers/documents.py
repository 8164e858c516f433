"""Labelled documents, as spans of characters and as tags of words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from matchers.words import Words


class Span(NamedTuple):
    start: int
    end: int
    label: str


@dataclass(frozen=True)
class Document:
    text: str
    spans: tuple[Span, ...] = ()
    id: str = ""
    language: str | None = None
    level: str | None = None


def joined(documents: Iterable[Document]) -> Document:
    """One after another, with an empty line after each."""
    text, spans = "", []
    for document in documents:
        spans += [Span(len(text) + s.start, len(text) + s.end, s.label) for s in document.spans]
        text += f"{document.text}\n\n"
    return Document(text, tuple(spans))


def word_tags(document: Document, words: Words) -> list[str]:
    """Each word's tag: B-LABEL where a span begins, I-LABEL further inside it, else O."""
    tags = ["O"] * len(words)
    for start, end, label in document.spans:
        inside = words.within(start, end)
        for index in range(inside.start, inside.stop):
            tags[index] = f"{'B' if index == inside.start else 'I'}-{label}"
    return tags


def tagged_spans(words: Words, tags: Iterable[str]) -> tuple[Span, ...]:
    """The inverse of `word_tags`."""
    spans: list[Span] = []
    previous = ""
    for start, end, tag in zip(words.starts.tolist(), words.ends.tolist(), tags, strict=True):
        label = tag[2:]
        if tag == f"I-{previous}":
            spans[-1] = spans[-1]._replace(end=end)
        elif label:
            spans.append(Span(start, end, label))
        previous = label
    return tuple(spans)
