"""Stand-ins for the names and identifiers in guessed labels, before a tagger learns from them."""

from collections.abc import Iterator, Sequence

from matchers.documents import Document, Span
from matchers.training.weak.guesses import Guessed
from scanner.keys import Key
from scanner.redaction.text import deidentified


def with_stand_ins(labelled: Sequence[Guessed]) -> Iterator[Guessed]:
    for each in labelled:
        spans = [Span(*found[:3]) for found in each.guesses]
        # A key for each text gives the tagger more names to learn from, and is kept nowhere.
        new = deidentified(each.document.text, spans, key=Key(), language=each.document.language)
        moved = zip(each.guesses, new.spans, strict=True)
        guesses = [found._replace(start=start, end=end) for found, (start, end, _) in moved]
        yield Guessed(Document(new.text), guesses)


def names_in(labelled: Sequence[Guessed]) -> set[str]:
    return {
        each.document.text[start:end]
        for each in labelled
        for start, end, label, _ in each.guesses
        if label == "PERSON"
    }
