"""The people met so far in one file, so that a name found once is known wherever it recurs.

A name is read with the endings of the language around it, which is given by its code.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from dbs.lexicons import ALL_LANGUAGES, base_forms
from dbs.lexicons.names import is_common_name, name_standing, nominatives

MOST_NAME_WORDS = 50_000
MOST_PEOPLE = 20_000  # later ones are counted, but not known again by a part of their name
NAMESAKES = 8  # people remembered for one word
INFLECT_WHOLE_NAMES = {each.code for each in ALL_LANGUAGES if each.inflects_whole_names}


class Person(NamedTuple):
    name: str  # in the nominative, with its words sorted
    keys: Sequence[str]  # the words of the first mention
    spellings: tuple[str, ...]  # of those words, and their initials


class Roster:
    def __init__(self) -> None:
        self._name_words: set[str] = set()
        self._people: dict[str, list[Person]] = {}
        self._remembered = 0

    def learn(self, keys: Iterable[tuple[str, str]]) -> None:
        """Note folded words that are surely names, each with its language."""
        if len(self._name_words) < MOST_NAME_WORDS:
            self._name_words.update(*(spellings(key, language) for key, language in keys))

    def knows(self, key: str, language: str) -> bool:
        return not self._name_words.isdisjoint(spellings(key, language))

    def identify(self, keys: Sequence[str], language: str) -> str:
        """Give one name for every mention of a person. Ask about the longest mentions first.

        >>> roster = Roster()
        >>> names = ["janu novakovi", "novak", "j novak", "eva"]
        >>> [roster.identify(name.split(), "cs") for name in names]
        ['jan novak', 'jan novak', 'jan novak', 'eva']
        """
        fixed = 0 if language in INFLECT_WHOLE_NAMES else len(keys) - 1
        forms = {key: frozenset([key]) for key in keys[:fixed]}
        forms |= {key: spellings(key, language) for key in keys[fixed:]}
        for spelling in sorted(forms[max(keys, key=len)]):
            for person in self._people.get(spelling, ()):
                fits = all(not each.isdisjoint(person.spellings) for each in forms.values())
                if fits and not _are_two_names(keys, person.keys):
                    return person.name
        name = _nominative(keys[:fixed], keys[fixed:], language)
        if self._remembered < MOST_PEOPLE:
            self._remembered += 1
            words = frozenset().union(*forms.values())
            person = Person(name, keys, (*words, *(key[0] for key in keys)))
            for word in words:
                self._people[word] = [person, *self._people.get(word, ())][:NAMESAKES]
        return name


@lru_cache(maxsize=4_000)
def spellings(key: str, language: str) -> frozenset[str]:
    """Give a folded word, and the listed names that it may be a case of."""
    return frozenset([key, *filter(name_standing, base_forms(key, language))])


def _are_two_names(keys: Sequence[str], known: Sequence[str]) -> bool:
    """Petra Kočí is not Petr Kočí: only one word differs, and both its forms are common names."""
    new = set(keys).difference(known)
    return len(keys) > len(new) == 1 and all(
        len(key) > 1 and is_common_name(key) for key in set(keys).symmetric_difference(known)
    )


def _nominative(fixed: Sequence[str], inflected: Sequence[str], language: str) -> str:
    bases = nominatives(*inflected, language=language) or [tuple(inflected)]
    return min(sorted(" ".join(sorted([*fixed, *base])) for base in bases), key=len)
