"""Every form that a folded name may take, for a search that must miss none.

The rules of `inflection.tsv` are loosened: what may follow one consonant may follow any. They are
those of the language whose code is given, or else of all.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product

from dbs.lexicons.folding import fold
from dbs.lexicons.inflection import SHORTEST_STEM, inflection_rules
from dbs.lexicons.language import ALL_LANGUAGES, languages_of

VOWELS = "aeiouy"
SHORT = "short_"

Change = tuple[str, str]  # an ending, and what it becomes


def declined(*words: str, language: str | None = None) -> set[tuple[str, ...]]:
    """The words as they are, and in each case, agreeing with each other.

    >>> forms = declined("jan", "hajek")
    >>> ("janu", "hajkovi") in forms, ("jana", "hajkovi") in forms
    (True, False)
    """
    return _changed(words, _cases(language))


def undeclined(*words: str, language: str | None = None) -> set[tuple[str, ...]]:
    """All that the words may be a case of."""
    return _changed(words, _cases_undone(language))


def _changed(words: tuple[str, ...], cases: list[set[Change]]) -> set[tuple[str, ...]]:
    forms = (product(*(_forms(word, case) for word in words)) for case in cases)
    return {words}.union(*forms)


def _forms(word: str, case: set[Change]) -> Iterator[str]:
    yield word  # a foreign name may stay as it is
    for old, new in case:
        if word.endswith(old) and len(word) - len(old) >= SHORTEST_STEM:
            yield word.removesuffix(old) + new


@cache
def _cases(code: str | None) -> list[set[Change]]:
    cases: dict[tuple[str, str, str], set[Change]] = defaultdict(set)
    for language in languages_of(code, ALL_LANGUAGES):
        for rule in inflection_rules(language):
            columns = rule.keys() - {"gender", "ending"}
            for column in columns:
                old, new = fold(rule["ending"]), fold(rule[column])
                shared = 1 if old[:1] == new[:1] and old[:1] not in VOWELS else 0
                for case in _cases_served(column, rule, columns):
                    cases[language.code, rule["gender"], case].add((old[shared:], new[shared:]))
    return list(cases.values())


@cache
def _cases_undone(code: str | None) -> list[set[Change]]:
    return [{(new, old) for old, new in case} for case in _cases(code)]


def _cases_served(column: str, rule: dict[str, str], columns: set[str]) -> list[str]:
    """A short form stands wherever its long one does: "short_dat" in the dative and locative."""
    if not column.startswith(SHORT):
        return [column]
    return [case for case in columns if rule[case] == rule[column.removeprefix(SHORT)]]
