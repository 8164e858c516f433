"""Prints the result of `evaluate` as tables or JSON."""

import json
from collections.abc import Sequence

from scanner.cli.output import print_table
from scanner.models.evaluation import ALL, NOTHING, Comparison, Pairs, kappa, scores
from scanner.policy import Level
from scanner.scoring import FLAGGED


def as_json(comparison: Comparison) -> str:
    def figures(pairs: Pairs) -> dict[str, object]:
        return {
            name: {label: score._asdict() for label, score in scores(pairs, loose).items()}
            for name, loose in (("strict", False), ("loose", True))
        }

    def matrix(pairs: Pairs) -> list[dict[str, object]]:
        return [
            {"truth": truth, "given": given, "count": n}
            for (truth, given), n in sorted(pairs.items())
        ]

    return json.dumps(
        {
            "words": {language: figures(pairs) for language, pairs in comparison.words.items()},
            "spans": {language: figures(pairs) for language, pairs in comparison.spans.items()},
            "kappa": kappa(comparison.words[ALL]),
            "confusion": matrix(comparison.words[ALL]),
            "levels": matrix(comparison.levels),
            "errors": [mistake._asdict() for mistake in comparison.mistakes],
        }
    )


def print_comparison(comparison: Comparison, loose: bool, confusion: bool, errors: bool) -> None:
    if scores(comparison.words[ALL])[ALL].support:
        _print_scores(comparison, loose)
    if comparison.levels:
        _print_levels(comparison.levels)
    if confusion:
        words = comparison.words[ALL]
        _print_matrix(words, sorted({label for pair in words for label in pair}))
    if errors:
        print_table(["document", "truth", "given", "text"], comparison.mistakes)


def _print_scores(comparison: Comparison, loose: bool) -> None:
    rows = []
    for language in [*sorted(comparison.words.keys() - {ALL}), ALL]:
        by_span = scores(comparison.spans[language], loose)
        for label, by_word in scores(comparison.words[language], loose).items():
            figures = (*by_word[:3], *by_span.get(label, NOTHING)[:3])
            rows.append([language, label, by_word.support, *(f"{each:.3f}" for each in figures)])
    print_table(["language", "label", "words", "word P", "R", "F1", "span P", "R", "F1"], rows)
    print(f"\nCohen's kappa, by word: {kappa(comparison.words[ALL]):.3f}\n")


def _print_levels(levels: Pairs) -> None:
    _print_matrix(levels, list(Level))
    for name, is_sensitive in (("sensitive", True), ("other", False)):
        own = {
            pair: count for pair, count in levels.items() if (pair[0] in FLAGGED) == is_sensitive
        }
        flagged = sum(count for (_, given), count in own.items() if given in FLAGGED)
        print(f"Flagged {flagged} of {sum(own.values())} {name} documents")
    print(f"Cohen's kappa, by level: {kappa(levels):.3f}\n")


def _print_matrix(pairs: Pairs, names: Sequence[str]) -> None:
    rows = ([truth, *(pairs[truth, given] or "." for given in names)] for truth in names)
    print_table(["truth \\ given", *names], rows)
    print()
