"""What the lexicons of given names and surnames say of folded words."""

from functools import lru_cache

from dbs.lexicons.declension import undeclined
from dbs.lexicons.inflection import base_forms
from dbs.lexicons.lexicon import Standing, shipped

LONGEST_DECLINED_NAME = 3  # words
CACHED_WORDS = 10_000


@lru_cache(maxsize=CACHED_WORDS)
def name_standing(key: str) -> Standing:
    return max(shipped("given_names").standing(key), shipped("surnames").standing(key))


def is_common_name(key: str) -> bool:
    return name_standing(key) == Standing.COMMON


def nominatives(*words: str, language: str | None = None) -> list[tuple[str, ...]]:
    """Give the likeliest names of which these words are a case, in one language or in any.

    There are none if the words are as likely to be a name as they stand.

    >>> nominatives("janem", "cernym", language="en")
    []
    >>> ("jan", "cerny") in nominatives("janem", "cernym", language="cs")
    True
    """
    if len(words) > LONGEST_DECLINED_NAME:
        return []
    if not any(_looks_declined(word, language) for word in words):
        return []

    def likelihood(base: tuple[str, ...]) -> tuple[int, int]:
        return sum(map(name_standing, base)), len(set(base) - set(words))

    bases = {base: likelihood(base) for base in undeclined(*words, language=language)}
    standing, changed = best = max(bases.values())
    # Linde is a name too, so alone it is not taken for a case of Lind.
    if standing == bases[words][0] or (changed == 1 and all(map(name_standing, words))):
        return []
    return [base for base, likely in bases.items() if likely == best]


@lru_cache(maxsize=CACHED_WORDS)
def _looks_declined(word: str, language: str | None) -> bool:
    return any(name_standing(base) > name_standing(word) for base in base_forms(word, language))
