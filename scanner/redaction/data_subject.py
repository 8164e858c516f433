"""Describes the data subject, and tells how well a name or an address fits them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache

from dbs.lexicons.names import name_standing
from matchers.people.inflection import stems
from matchers.people.search_forms import LETTERS, Match, name_probes, stored_forms
from matchers.people.user_names import is_initial_and_surname, is_word_or_name, user_names_of
from matchers.people.words import folded, is_plain, name_words

DIGIT = re.compile(r"\d")


class Fit(Enum):
    """Says how well a mention fits the subject."""

    VALUE = auto()  # their number, login or address
    FULL = auto()  # their full name
    PART = auto()  # a given name, a surname or initials, which others may share
    LONGER = auto()  # their name with a word that they are not known to have
    NONE = auto()


@dataclass(frozen=True)
class Subject:
    """Holds what identifies the person who asks, and what a staff list says of their namesakes."""

    names: tuple[str, ...]
    values: tuple[str, ...] = ()  # e-mail addresses, logins and numbers
    has_namesake: bool = False
    shared_words: frozenset[str] = frozenset()  # of their name, which colleagues have too

    @cached_property
    def name_words(self) -> frozenset[str]:
        return frozenset(word for name in self.names for word in name_words(name))

    def fit_of_name(self, words: Sequence[str], language: str | None) -> Fit:
        """Judge the folded words of a name.

        >>> jan = Subject(("Jan Novák",))
        >>> [jan.fit_of_name(name.split(), "cs").name for name in ("janu novakovi", "j novak")]
        ['FULL', 'PART']
        >>> [jan.fit_of_name(name.split(), "cs").name for name in ("jan k novak", "eva novak")]
        ['LONGER', 'NONE']
        """
        if len(words) == 1 and self._is_login(words[0]):
            return Fit.PART
        matches = _probes(self.names, language)
        found = {matches[form] for form in stored_forms(list(words)) if form in matches}
        is_whole = Match.NAME in found and len(words) > 1
        if not all(map(self.has_word, words)):
            return Fit.LONGER if is_whole else Fit.NONE
        if is_whole:
            return Fit.FULL
        is_part = found - {Match.SIMILAR_NAME} or self.name_words.issuperset(words)
        return Fit.PART if is_part else Fit.NONE

    def fit_of_address(self, address: str) -> Fit | None:
        """Judge the name in an e-mail address. Give None if it holds no name."""
        words = LETTERS.findall(folded(address.partition("@")[0]))
        if any(self._is_login(word) or word in self.name_words for word in words):
            is_only_theirs = all(self._is_login(word) or self.has_word(word) for word in words)
            return Fit.PART if is_only_theirs else Fit.NONE
        is_name = (name_standing(word) and not is_plain(word) for word in words)
        return Fit.NONE if any(is_name) or any(map(is_initial_and_surname, words)) else None

    def has_word(self, word: str) -> bool:
        """Tell whether a folded word may be a word of their name, a case of one or an initial."""
        return any(
            word in (own, own[0]) or not stems(word).isdisjoint(stems(own))
            for own in self.name_words
        )

    def _is_login(self, word: str) -> bool:
        return not is_word_or_name(word) and any(word in user_names_of(n) for n in self.names)


def are_written_alike(numbers: Iterable[str], others: Iterable[str]) -> bool:
    """Tell whether two numbers differ only in their digits, as those of two namesakes would.

    >>> are_written_alike(["E-4471"], ["E-1200"]), are_written_alike(["E-4471"], ["K-1200"])
    (True, False)
    """

    def layouts(values: Iterable[str]) -> set[str]:
        return {DIGIT.sub("0", each.strip()) for each in values if DIGIT.search(each)}

    return not layouts(numbers).isdisjoint(layouts(others))


@lru_cache(maxsize=32)
def _probes(names: tuple[str, ...], language: str | None) -> dict[str, Match]:
    probes = (probe for name in names for probe in name_probes(name, language))
    return dict(sorted(probes, key=lambda probe: -probe[1].rank))
