"""Labelled documents as one table, with a row for each word."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from matchers.arrays import Indexes
from matchers.documents import Document, word_tags
from matchers.labels import UNSURE
from matchers.training.tagset import TAGS
from matchers.words import split_words

WORD, SPACE, TAG = range(3)  # the columns
TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}
TAG_NUMBERS |= dict.fromkeys([f"B-{UNSURE}", f"I-{UNSURE}"], len(TAGS))


@dataclass
class Forms:
    """Gives each distinct word a number."""

    _numbers: dict[str, int] = field(default_factory=dict)

    def number(self, forms: Iterable[str]) -> Indexes:
        numbers = self._numbers
        return np.array([numbers.setdefault(form, len(numbers)) for form in forms], np.intp)

    def listed(self) -> list[str]:
        return list(self._numbers)


def tabulate(documents: Iterable[Document], forms: Forms) -> Indexes:
    """A span of a label that the tagger does not learn counts as plain text."""
    tables = []
    for document in documents:
        words = split_words(document.text)
        tags = [TAG_NUMBERS.get(tag, 0) for tag in word_tags(document, words)]
        tables.append(np.array([forms.number(words.forms), words.spaces, tags], np.int32).T)
    return np.concatenate(tables)
