"""What guessed labels have to teach a tagger: the places where it says otherwise.

Taught its own answers again, it would only grow surer of them, mistakes and all.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from matchers.arrays import Mask
from matchers.documents import Document, Span, tagged_spans, word_tags
from matchers.labels import TAGGED_LABELS, UNSURE
from matchers.tagger.tags import Tagger
from matchers.words import Words, split_words

CONTEXT_WORDS = 16  # on each side
MOST_PASSAGES = 6  # for one word, or the firm's own name would drown all else


def corrections(documents: Iterable[Document], tagger: Tagger) -> Iterator[Document]:
    """The passage around each, in which the words that the tagger has right are left open."""
    met: Counter[str] = Counter()
    for document in documents:
        words = split_words(document.text)
        tags = np.array(word_tags(document, words), object)
        is_wrong, is_shown = _is_wrong(words, tags.tolist(), tagger), np.zeros(len(words), np.bool_)
        for number in np.flatnonzero(is_wrong).tolist():
            met[form := words.forms[number]] += 1
            if met[form] <= MOST_PASSAGES:
                is_shown[max(0, number - CONTEXT_WORDS) : number + CONTEXT_WORDS + 1] = True
        for start, end, _ in document.spans:  # an entity is taught whole
            is_wrong[words.within(start, end)] = is_wrong[words.within(start, end)].any()
        tags[~is_wrong] = f"I-{UNSURE}"
        spans = tagged_spans(words, tags)
        edges = np.flatnonzero(np.diff(is_shown, prepend=False, append=False))
        for first, after in edges.reshape(-1, 2).tolist():
            start, end = int(words.starts[first]), int(words.ends[after - 1])
            yield Document(document.text[start:end], tuple(_within(spans, start, end)))


def left_open(document: Document) -> Document:
    return Document(document.text, (Span(0, len(document.text), UNSURE),))


def _is_wrong(words: Words, tags: list[str], tagger: Tagger) -> Mask:
    likelihoods = tagger.tag(words).labels
    of_entity = {label: likelihoods[label] for label in TAGGED_LABELS}
    of_nothing = 1 - np.sum(list(of_entity.values()), axis=0)
    chances = [of_entity.get(tag[2:], of_nothing)[number] for number, tag in enumerate(tags)]
    is_wrong: Mask = (np.array(chances) < 0.5) & ~np.char.endswith(tags, UNSURE)
    return is_wrong


def _within(spans: Iterable[Span], start: int, end: int) -> Iterator[Span]:
    for span in spans:
        if span.start < end and start < span.end:
            yield Span(max(span.start, start) - start, min(span.end, end) - start, span.label)
