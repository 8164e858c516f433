"""Remembers the names met so far in a file, so that one found once is known wherever it recurs.

A name is read with the endings of the language around it, which is given by its code.
"""

from collections.abc import Iterable
from functools import lru_cache

from dbs.lexicons import base_forms
from dbs.lexicons.names import name_standing

MOST_NAME_WORDS = 50_000


class Roster:
    """Holds the words that are surely names in one file."""

    def __init__(self) -> None:
        self._name_words: set[str] = set()

    def learn(self, keys: Iterable[tuple[str, str]]) -> None:
        """Note folded words that are surely names, each with its language."""
        if len(self._name_words) < MOST_NAME_WORDS:
            self._name_words.update(*(spellings(key, language) for key, language in keys))

    def knows(self, key: str, language: str) -> bool:
        return not self._name_words.isdisjoint(spellings(key, language))


@lru_cache(maxsize=4_000)
def spellings(key: str, language: str) -> frozenset[str]:
    """Give a folded word, and the listed names that it may be a case of."""
    return frozenset([key, *filter(name_standing, base_forms(key, language))])
