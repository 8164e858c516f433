"""The people met so far in one file, so that a name found once is known wherever it recurs."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from dbs.lexicons import base_forms, shipped

MOST_NAME_WORDS = 50_000
MOST_PEOPLE = 20_000  # later ones are counted, but not known again by a part of their name
NAMESAKES = 8  # people remembered for one word


class Roster:
    def __init__(self) -> None:
        self._name_words: set[str] = set()
        self._people: dict[str, list[tuple[str, tuple[str, ...]]]] = {}
        self._remembered = 0

    def learn(self, keys: Iterable[str]) -> None:
        """Note folded words that are surely names."""
        if len(self._name_words) < MOST_NAME_WORDS:
            self._name_words.update(*map(spellings, keys))

    def knows(self, key: str) -> bool:
        return not self._name_words.isdisjoint(spellings(key))

    def identify(self, keys: Sequence[str]) -> str:
        """One name for every mention of a person. Ask about the longest mentions first.

        >>> roster = Roster()
        >>> [roster.identify(name.split()) for name in ("jan novak", "novakovi", "j novak", "eva")]
        ['jan novak', 'jan novak', 'jan novak', 'eva']
        """
        for spelling in sorted(spellings(max(keys, key=len))):
            for name, known in self._people.get(spelling, ()):
                if all(not spellings(key).isdisjoint(known) for key in keys):
                    return name
        name = " ".join(sorted(keys))
        if self._remembered < MOST_PEOPLE:
            self._remembered += 1
            words = frozenset().union(*map(spellings, keys))
            person = (name, (*words, *(key[0] for key in keys)))
            for word in words:
                self._people[word] = [person, *self._people.get(word, ())][:NAMESAKES]
        return name


@lru_cache(maxsize=4_000)
def spellings(key: str) -> frozenset[str]:
    """A folded word, and the listed names that it may be a case of."""
    given_names, surnames = shipped("given_names"), shipped("surnames")
    bases = (base for base in base_forms(key) if base in given_names or base in surnames)
    return frozenset([key, *bases])
