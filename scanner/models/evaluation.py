"""Measures one labelling of some documents against another, which is taken as the truth."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from extractors import Status, text_blocks
from matchers.detector import Detector
from matchers.documents import Document, Span, word_tags
from matchers.keywords import find_keywords
from matchers.labels import DIRECT_IDENTIFIERS
from matchers.lexical import Shape, look_up
from matchers.words import split_words
from scanner.detection import load_detector
from scanner.keys import Key
from scanner.policy import Policy
from scanner.reading.facts import Tally
from scanner.scoring import judge
from scanner.settings import Settings

NO_LABEL = "-"
ALL = "all"
DIRECT = "direct identifiers"

Pairs = Counter[tuple[str, str]]  # counts by true label and given label


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float
    support: int


NOTHING = Score(0, 0, 0, 0)


class BeforeAndAfter(NamedTuple):
    """Holds the scores by label on held-out documents, before and after a change."""

    before: dict[str, Score]
    after: dict[str, Score]


class Mistake(NamedTuple):
    document: str
    truth: str
    given: str
    text: str


@dataclass
class Comparison:
    """Counts the pairs of true and given labels, for each language and for `ALL` together."""

    words: dict[str, Pairs] = field(default_factory=lambda: defaultdict(Counter))
    spans: dict[str, Pairs] = field(default_factory=lambda: defaultdict(Counter))
    levels: Pairs = field(default_factory=Counter)
    mistakes: list[Mistake] = field(default_factory=list)


def evaluate(
    truths: Sequence[Document],
    labels: Collection[str],
    settings: Settings,
    without: Collection[str] = (),
) -> Comparison:
    """Compare the documents' own labels with ours."""
    detector = replace(load_detector(settings, numbers="NUMBER" in labels), without=without)
    policy = settings.full_policy()
    return compare(((each, label_document(each, detector, policy)) for each in truths), labels)


def word_scores(
    documents: Sequence[Document], labels: set[str], settings: Settings
) -> dict[str, Score]:
    """Evaluate the detector, and return its scores by label, counted in words."""
    return scores(evaluate(documents, labels, settings).words[ALL])


def label_document(document: Document, detector: Detector, policy: Policy) -> Document:
    """Return the document with the spans, level and language that a scan would give it."""
    tally, spans, language = Tally(Key()), [], None
    for reading in detector.read(text_blocks(document.text)):
        language = reading.language
        for entity in reading.entities:
            tally.add(entity)
            spans.append(Span(entity.start, entity.end, entity.label))
    level = judge(Status.SCANNED, tally.take_facts(), policy).level
    return replace(document, spans=tuple(spans), level=level, language=language)


def compare(documents: Iterable[tuple[Document, Document]], labels: Collection[str]) -> Comparison:
    """Compare each true document with its other labelling, on these labels only."""
    comparison = Comparison()
    for truth, given in documents:
        words = list(_word_labels(truth, given, labels))
        spans = _span_labels(truth, given, labels)
        for language in (truth.language or given.language or "unknown", ALL):
            comparison.words[language].update(pair for pair, _, _ in words)
            comparison.spans[language].update(spans)
        for (true, other), run in groupby(words, key=lambda word: word[0]):
            if true != other:
                _, starts, ends = zip(*run, strict=True)
                comparison.mistakes.append(
                    Mistake(truth.id, true, other, truth.text[starts[0] : ends[-1]])
                )
        if truth.level and given.level:
            comparison.levels[truth.level, given.level] += 1
            if truth.level != given.level:
                comparison.mistakes.append(
                    Mistake(truth.id, truth.level, given.level, "(the level)")
                )
    return comparison


def scores(pairs: Pairs, loose: bool = False) -> dict[str, Score]:
    """Compute scores for each label, for the direct identifiers, and for all labels together.

    A finding needs the right label to count, or with `loose` any label.
    """
    labels = sorted({label for pair in pairs for label in pair} - {NO_LABEL})
    groups = {label: {label} for label in labels} | {
        DIRECT: set(DIRECT_IDENTIFIERS),
        ALL: set(labels),
    }

    def is_found(pair: tuple[str, str], name: str) -> bool:
        if loose:
            return NO_LABEL not in pair
        return groups[name].issuperset(pair) if name == DIRECT else pair[0] == pair[1]

    def share_found(name: str, side: int) -> tuple[float, int]:
        own = {pair: count for pair, count in pairs.items() if pair[side] in groups[name]}
        total = sum(own.values())
        return sum(count for pair, count in own.items() if is_found(pair, name)) / (
            total or 1
        ), total

    def score(name: str) -> Score:
        (recall, support), (precision, _) = share_found(name, 0), share_found(name, 1)
        return Score(precision, recall, 2 * precision * recall / (precision + recall or 1), support)

    return {name: score(name) for name in groups}


def kappa(pairs: Pairs) -> float:
    """Compute Cohen's kappa, the agreement beyond chance.

    >>> round(kappa(Counter({("a", "a"): 20, ("a", "b"): 5, ("b", "a"): 10, ("b", "b"): 15})), 2)
    0.4
    """
    total = pairs.total()
    firsts: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    for (first, second), count in pairs.items():
        firsts[first] += count
        seconds[second] += count
    agreed = total * sum(pairs[label, label] for label in firsts)
    by_chance = sum(firsts[label] * seconds[label] for label in firsts)
    return (agreed - by_chance) / (total**2 - by_chance) if by_chance < total**2 else 1.0


def _word_labels(
    truth: Document, given: Document, labels: Collection[str]
) -> Iterator[tuple[tuple[str, str], int, int]]:
    """Yield each word's two labels and offsets, skipping signs and titles inside a true name."""
    words = split_words(truth.text)
    entries = look_up(words)
    titles = find_keywords(words, entries).having(("title", "honorific"))
    for true_tag, given_tag, shape, is_title, start, end in zip(
        word_tags(truth, words),
        word_tags(given, words),
        entries["shape"].tolist(),
        titles.tolist(),
        words.starts.tolist(),
        words.ends.tolist(),
        strict=True,
    ):
        first, second = (
            tag[2:] if tag[2:] in labels else NO_LABEL for tag in (true_tag, given_tag)
        )
        if shape != Shape.SIGN and not (is_title and first == "PERSON"):
            yield (first, second), start, end


def _span_labels(
    truth: Document, given: Document, labels: Collection[str]
) -> list[tuple[str, str]]:
    """Return the two labels of each span that either side has, ignoring a closing full stop."""
    true_spans, given_spans = (
        {
            (start, start + len(each.text[start:end].rstrip("."))): label
            for start, end, label in each.spans
            if label in labels
        }
        for each in (truth, given)
    )
    return [
        (true_spans.get(at, NO_LABEL), given_spans.get(at, NO_LABEL))
        for at in true_spans | given_spans
    ]
