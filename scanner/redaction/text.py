"""De-identifies a text whose spans are known."""

from collections.abc import Collection, Sequence

from extractors.rewriting import apply_edits
from matchers.documents import Document, Span
from matchers.entities import Entity
from scanner.keys import Key
from scanner.redaction.known_values import KnownValues
from scanner.redaction.modes_and_profiles import DEFAULT, Mode, is_removed
from scanner.redaction.substitution import Substitution

_KEY_OF_THIS_RUN = Key()


def deidentified(
    text: str,
    spans: Sequence[Span | Entity],
    mode: Mode = Mode.PSEUDONYM,
    key: Key | None = None,
    language: str | None = None,
    labels: Collection[str] = DEFAULT,
) -> Document:
    """Return the text with the spans of these labels or kinds replaced, and all spans moved.

    The spans must be in order and must not overlap; as many come back, in the same order. Where
    a value recurs outside any span it is replaced too, so the text between spans may change.
    One key gives the same stand-ins in every text.

    >>> deidentified("Ask Eva Lind.", [Span(4, 12, "PERSON")], Mode.LABEL).text
    'Ask PERSON.'
    """
    values = KnownValues()
    kinds = [span.kind if isinstance(span, Entity) else "" for span in spans]
    for span, kind in zip(spans, kinds, strict=True):
        if is_removed(span.label, kind, labels):
            values.learn_at(text, span.start, span.end, span.label, kind)
    substitution = Substitution(values, mode, key or _KEY_OF_THIS_RUN, language)

    def cleaned(part: str) -> str:
        return apply_edits(part, substitution.edits(part))

    pieces: list[str] = []
    moved, done, length = [], 0, 0
    for span, kind in zip(spans, kinds, strict=True):
        before, value = cleaned(text[done : span.start]), text[span.start : span.end]
        if is_removed(span.label, kind, labels):
            value = substitution.replacement(span.label, kind, value)
        else:
            value = cleaned(value)
        pieces += before, value
        length += len(before) + len(value)
        moved.append(Span(length - len(value), length, span.label))
        done = span.end
    return Document("".join(pieces) + cleaned(text[done:]), tuple(moved), language=language)
