"""Searches for the conditions, tolerance and lengths with which matchers fit labelled text best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from matchers.bits import Bits, pack
from matchers.conditions import Shaped
from matchers.documents import Document, word_tags
from matchers.engine import Matcher, match
from matchers.entities import match_all
from matchers.labels import TAGGED_LABELS
from matchers.notation import Changes, restated
from matchers.vertical import Vertical

RECALL_WEIGHT = 2
LEAST_GAIN = 0.002
ROUNDS = 2
CONFIDENCES = (0.05, 0.15, 0.3, 0.5, 0.8)
LISTED_EVIDENCE = {
    "PERSON": ["Listed('given_names', 'common') & Shaped('capitalised')", "KnownName()"],
    "LOCATION": ["Listed('places', 'common') & Shaped('capitalised')"],
    "ADDRESS": ["Keyword('street')"],
    "ORG": ["Keyword('legal_form care_unit')"],
    "DATE": ["Keyword('month')"],
    "JOB_TITLE": ["Keyword('job')"],
    "HEALTH": ["Keyword('health')"],
    "TITLE": ["Keyword('title')"],
}
NOT_SIGN = ~Shaped("sign")


def f_score(precision: float, recall: float) -> float:
    """
    >>> round(f_score(0.5, 1.0), 2), round(f_score(1.0, 0.5), 2)
    (0.83, 0.56)
    """
    weight = RECALL_WEIGHT**2
    return (1 + weight) * precision * recall / (weight * precision + recall or 1)


@dataclass
class Sample:
    """A labelled text, part of the way through the matchers."""

    vertical: Vertical
    labels: np.ndarray  # the true one of each word
    taken: Bits = 0

    @classmethod
    def of(cls, document: Document, vertical: Vertical) -> "Sample":
        labels = np.array([tag[2:] for tag in word_tags(document, vertical.words)])
        return cls(vertical, labels)


def search(
    matchers: Sequence[Matcher], named: Mapping[str, Matcher], samples: Sequence[Sample]
) -> Iterator[tuple[str, Changes]]:
    """The best changes to each named matcher, over the words that those before it leave."""
    names = {matcher: name for name, matcher in named.items()}
    for matcher in matchers:
        is_labelled = any(matcher.label in sample.labels for sample in samples)
        if matcher in names and is_labelled and (changes := _best_changes(matcher, samples)):
            yield names[matcher], changes
        for sample in samples:
            for matched in match_all([matcher], sample.vertical, sample.taken):
                sample.taken |= matched.spans.inside


def _best_changes(matcher: Matcher, samples: Sequence[Sample]) -> Changes:
    """One change at a time, keeping each that helps."""
    best: Changes = {}
    best_fit = _fit(matcher, samples)
    for choice in list(_choices(matcher)) * ROUNDS:
        changes = {**best, **choice}
        fit = _fit(restated(matcher, changes, {}), samples)
        if fit > best_fit + LEAST_GAIN:
            best, best_fit = changes, fit
    return best


def _choices(matcher: Matcher) -> Iterator[Changes]:
    label = matcher.label
    tagged = [f"Tagged({label!r}, {each})" for each in CONFIDENCES if label in TAGGED_LABELS]
    for evidence in [*tagged, *LISTED_EVIDENCE.get(label, ())]:
        wider, held = f"usual | {evidence} & {NOT_SIGN}", f"usual | Contains({evidence})"
        yield from ({"pivot": wider}, {"grow": wider}, {"valid": held})
        yield {"pivot": wider, "valid": held}  # a new pivot is no use if its entity is dropped
        yield from ({"pivot": f"usual & {evidence}"}, {"grow": f"usual & {evidence}"})
        yield {"valid": f"usual & Contains({evidence})"}
    yield {"grow": "usual | Shaped('capitalised') & ~Frequent() & ~Spaced('cell')"}
    yield from ({"tolerance": words} for words in range(4))
    yield from ({"least": words} for words in (1, 2, 3) if words <= matcher.most)
    yield from ({"most": words} for words in (3, 4, 6, 8, 12, 20, 32))


def _fit(matcher: Matcher, samples: Sequence[Sample]) -> float:
    """By word, for the matcher's label."""
    right = given = true = 0
    for sample in samples:
        vertical, counted = sample.vertical, sample.vertical.bits(NOT_SIGN)
        spans = match(matcher, vertical, sample.taken)
        found = counted & (vertical.found.get(matcher.label, 0) | (spans.inside if spans else 0))
        wanted = counted & pack(sample.labels == matcher.label)
        right += (found & wanted).bit_count()
        given += found.bit_count()
        true += wanted.bit_count()
    return f_score(right / (given or 1), right / (true or 1))
