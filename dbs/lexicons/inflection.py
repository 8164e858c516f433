"""Case endings of names, from each language's `inflection.tsv`.

A row gives the genders it holds for, a nominative ending, and what that becomes in each case.
"""

import csv
from collections import defaultdict
from functools import cache

from dbs.lexicons.folding import fold
from dbs.lexicons.language import Language, languages_of

SHORTEST_STEM = 2
LONGEST_ENDING = 5


def inflect(name: str, language: Language, gender: str, case: str) -> str:
    """Put a name in a case, by the rule with the longest ending that fits."""
    rules = [
        r
        for r in inflection_rules(language)
        if gender in r["gender"] and name.endswith(r["ending"])
    ]
    if not rules:
        return name
    rule = max(rules, key=lambda rule: len(rule["ending"]))
    return name.removesuffix(rule["ending"]) + rule.get(case, rule["ending"])


def base_forms(folded: str, language: str | None = None) -> list[str]:
    """Every nominative that a folded word could be a case of, in one language or the core ones.

    >>> "hajek" in base_forms("hajkovi")
    True
    """
    nominatives = _nominative_endings(language)
    return [
        folded[:cut] + ending
        for cut in range(max(SHORTEST_STEM, len(folded) - LONGEST_ENDING), len(folded))
        for ending in nominatives.get(folded[cut:], ())
    ]


@cache
def inflection_rules(language: Language) -> list[dict[str, str]]:
    path = language.folder / "inflection.tsv"
    if not path.exists():
        return []
    rows = csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t")
    return [{column: cell.removeprefix("-") for column, cell in row.items()} for row in rows]


@cache
def _nominative_endings(code: str | None) -> dict[str, set[str]]:
    nominatives = defaultdict(set)
    for language in languages_of(code):
        for rule in inflection_rules(language):
            for case in rule.keys() - {"gender", "ending"}:
                nominatives[fold(rule[case])].add(fold(rule["ending"]))
    return dict(nominatives)
