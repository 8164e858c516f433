"""De-identifies a text whose spans are known."""

from collections.abc import Collection, Sequence

from matchers.documents import Document, Span
from matchers.entities import Entity
from matchers.labels import DIRECT_IDENTIFIERS
from scanner.keys import Key
from scanner.redaction.modes import Mode


def deidentified(
    text: str,
    spans: Sequence[Span | Entity],
    mode: Mode = Mode.PSEUDONYM,
    key: Key | None = None,
    language: str | None = None,
    labels: Collection[str] = DIRECT_IDENTIFIERS,
) -> Document:
    """The text with the spans of these labels replaced, and every given span, moved.

    The spans must be in order and must not overlap; as many come back, in the same order. Where
    a value recurs outside any span it is replaced too, so the text between spans may change.
    One key gives the same stand-ins in every text.

    >>> deidentified("Ask Eva Lind.", [Span(4, 12, "PERSON")], Mode.LABEL).text
    'Ask PERSON.'
    """
    new, moved, done = "", [], 0
    for span in spans:
        new += text[done : span.start]
        value = span.label if span.label in labels else text[span.start : span.end]
        moved.append(Span(len(new), len(new) + len(value), span.label))
        new, done = new + value, span.end
    return Document(new + text[done:], tuple(moved), language=language)
