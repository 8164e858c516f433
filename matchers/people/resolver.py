"""Decides which names in one text stand for the same person.

A name stands for someone known if each of its words is a word of that person's name, another case
of one, or its initial. Only the endings of the language around the name count.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple, Self

from dbs.lexicons import ALL_LANGUAGES
from dbs.lexicons.names import is_common_name, nominatives
from matchers.people.inflection import GENDERS, Inflection, inflections, may_be_another_name
from matchers.people.words import name_key, name_words

MOST_PEOPLE = 20_000  # later ones are counted, but not known again by a part of their name
NAMESAKES = 8  # people remembered for one word
LANGUAGE_BY_CODE = {language.code: language for language in ALL_LANGUAGES}
INFLECT_WHOLE_NAMES = {each.code for each in ALL_LANGUAGES if each.inflects_whole_names}


class Name(NamedTuple):
    """Holds the folded words of one mention, and the code of the language around it."""

    words: tuple[str, ...]
    language: str

    @classmethod
    def of(cls, text: str, language: str) -> Self:
        return cls(tuple(dict.fromkeys(name_words(text))) or ("",), language)


class _Person(NamedTuple):
    key: str
    name: Name  # the first of the fullest mentions
    spellings: tuple[str, ...]  # its words, their possible nominatives and their initials
    precedence: tuple[int, int]  # among namesakes: the latest passage, and the first in it


class Resolver:
    """Gives all the names of one person the same key: the fullest name, in the nominative.

    >>> names = [Name.of(each, "cs") for each in ("J. Novák", "Janu Novákovi", "Eva")]
    >>> Resolver().resolve(names)
    ['jan novak', 'jan novak', 'eva']
    """

    def __init__(self, most_people: float = MOST_PEOPLE) -> None:
        self._people: dict[str, list[_Person]] = {}  # by each spelling
        self._room = most_people
        self._passage = 0

    def resolve(self, names: Sequence[Name]) -> list[str]:
        """Return the person of each name in the next passage of the text."""
        self._passage += 1
        places = {name: place for place, name in enumerate(dict.fromkeys(names))}
        people = {
            name: self.person(name, precedence=(self._passage, -places[name]))
            for name in sorted(places, key=_fullness, reverse=True)
        }
        return [people[name] for name in names]

    def person(self, name: Name, precedence: tuple[int, int] = (0, 0)) -> str:
        """Return the key of the known person who fits a name best, or else of a new one."""
        spellings = [_spellings(word, language) for word, language in _with_languages(name)]
        fitting = self._namesakes(name, spellings)
        for each in spellings:
            fitting = [person for person in fitting if not each.isdisjoint(person.spellings)]
        fitting = [person for person in fitting if _endings_agree(name, person.name)]
        if len(fitting) == 1:
            return fitting[0].key
        key = _key(name)
        if fitting:
            return max(fitting, key=lambda person: _closeness(key, spellings, person)).key
        if self._room > 0:
            self._room -= 1
            own = frozenset[str]().union(*spellings)
            person = _Person(key, name, (*own, *(word[:1] for word in name.words)), precedence)
            for spelling in own:
                self._people[spelling] = [*self._people.get(spelling, ()), person][-NAMESAKES:]
        return key

    def _namesakes(self, name: Name, spellings: list[frozenset[str]]) -> list[_Person]:
        """Return the people who share the rarest word of a name."""
        whole = [each for word, each in zip(name.words, spellings, strict=True) if len(word) > 1]
        by_word = (
            [person for spelling in sorted(each) for person in self._people.get(spelling, ())]
            for each in whole or spellings
        )
        return min(by_word, key=len, default=[])


def _fullness(name: Name) -> tuple[int, int]:
    return sum(len(word) > 1 for word in name.words), len(name.words)


def _closeness(key: str, spellings: list[frozenset[str]], person: _Person) -> tuple[int, ...]:
    """Rank a person by a name's likeliest nominatives, then its possible ones, then precedence."""
    words = set(person.key.split())
    possible = sum(not words.isdisjoint(each) for each in spellings)
    return len(words.intersection(key.split())), possible, *person.precedence


def _endings_agree(name: Name, known: Name) -> bool:
    """Tell whether one change of case, in one gender, explains all the words that differ.

    Petra is a case of Petr, and Černý one of Černá, but Petra Černá is no case of Petr Černý.
    """
    words = [(word, language) for word, language in _with_languages(name) if len(word) > 1]
    differing = [(word, language) for word, language in words if word not in known.words]
    if not differing:
        return True
    known_forms = _known_forms(known)
    is_only_change = len(differing) == 1 < len(words)
    changes = [  # for each word: the gender, and which of the two names is in the nominative
        {
            (form.gender, form.nominative == word, form.nominative == other)
            for form, (other, theirs) in product(_forms(word, language), known_forms)
            if (form.nominative, form.gender) == (theirs.nominative, theirs.gender)
            and not (is_only_change and _are_two_names(word, other, form.nominative))
        }
        for word, language in differing
    ]
    return bool(set.intersection(*changes))


def _are_two_names(word: str, other: str, nominative: str) -> bool:
    """Tell whether one word is a name of its own, though it could be a case of the other."""
    inflected = other if nominative == word else word
    return nominative in (word, other) and may_be_another_name([nominative], [inflected])


def _known_forms(name: Name) -> list[tuple[str, Inflection]]:
    """Return each word with its forms. Common names are inflected all together, or not at all."""
    words, genders = _with_languages(name), set(GENDERS)
    for word, language in words if all(map(is_common_name, name.words)) else ():
        if language and len(word) > 1:
            genders &= {form.gender for form in _forms(word, language) if form.case}
    return [
        (word, form)
        for word, language in words
        for form in _forms(word, language)
        if not form.case or form.gender in genders
    ]


def _with_languages(name: Name) -> list[tuple[str, str]]:
    """Pair each word with the language that inflects it. Most inflect only the last word."""
    others = name.language if name.language in INFLECT_WHOLE_NAMES else ""
    return [*((word, others) for word in name.words[:-1]), (name.words[-1], name.language)]


def _forms(word: str, code: str) -> list[Inflection]:
    """Return what a word may be: a nominative as it stands, or a case of another."""
    language = LANGUAGE_BY_CODE.get(code)
    as_it_stands = [Inflection(word, gender, "") for gender in GENDERS]
    return [*as_it_stands, *(inflections(word, language) if language else ())]


@lru_cache(maxsize=4_000)
def _spellings(word: str, code: str) -> frozenset[str]:
    return frozenset(form.nominative for form in _forms(word, code))


def _key(name: Name) -> str:
    fixed = 0 if name.language in INFLECT_WHOLE_NAMES else len(name.words) - 1
    inflected = name.words[fixed:]
    bases = nominatives(*inflected, language=name.language) or [inflected]
    return min(sorted(name_key(*name.words[:fixed], *base) for base in bases), key=len)
