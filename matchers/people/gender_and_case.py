"""Parses a name into given names and surnames, with its gender and case, to write a pseudonym."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from dbs.lexicons import LANGUAGES, Language, fold, shipped
from dbs.lexicons.local import local
from dbs.lexicons.names import name_standing
from matchers.people.honorifics import HonorificGenders
from matchers.people.inflection import GENDERS, inflections
from matchers.people.resolver import Name, Resolver
from matchers.people.words import CACHED_WORDS, WORD, folded, is_particle

NAME_WORD = re.compile(rf"{WORD.pattern}(?:['’]{WORD.pattern})*")
POSSESSIVE = re.compile(r"['’][sS]$")
NOMINATIVE = ""
# What speaks for one reading of a word, in steps of a name's standing in the lexicons.
AS_WRITTEN = 0.9
FOR_EACH_LETTER_OF_ENDING = 0.4
OTHER_FORM_IN_FILE = 1.1
NOMINATIVE_IN_FILE = 0.2
OF_THIS_GENDER = 1.5
AS_IN_FULLEST_NAME = 3
UNINFLECTED = 1  # against


class NamePart(NamedTuple):
    """Describes one word of a name, and where it stands in the name."""

    start: int
    end: int
    base: str  # folded, in the nominative; one letter for an initial
    case: str
    is_surname: bool


@dataclass(frozen=True)
class ParsedName:
    parts: tuple[NamePart, ...]
    gender: str

    def part(self, base: str) -> NamePart | None:
        return next((part for part in self.parts if part.base == base), None)


class NameParser:
    """Parses the names of one file, each in agreement with the fullest name of its person.

    `honorifics` pairs names with an honorific that stood before them.

    >>> parser = NameParser(["Jana Nováka", "Janě Novákové"], Resolver(), LANGUAGES[0])
    >>> [part[2:] for part in parser.parse("Janě Novákové").parts]
    [('jana', 'dat', False), ('novakova', 'dat', True)]
    """

    def __init__(
        self,
        mentions: Sequence[str],
        resolver: Resolver,
        language: Language,
        honorifics: Iterable[tuple[str, str]] = (),
    ) -> None:
        self._resolver, self._language = resolver, language
        addressed = ((_whole_words(name), honorific) for name, honorific in honorifics)
        self._honorifics = HonorificGenders(addressed, language)
        self._keys = {folded(word[0]) for mention in mentions for word in _words(mention)}
        self._forms = Counter(
            base
            for key in self._keys
            for base in {key, *(each.nominative for each in inflections(key, language))}
        )
        self._parsed: dict[str, tuple[ParsedName, ParsedName]] = {}  # with the fullest name
        self._fullest: dict[str, ParsedName] = {}  # by person
        for mention in sorted(mentions, key=lambda each: -len(_whole_words(each))):
            self.parse(mention)

    def parse(self, mention: str) -> ParsedName:
        return self._with_fullest(mention)[0]

    def fullest(self, mention: str) -> ParsedName:
        """Return the fullest name of the person who is mentioned."""
        return self._with_fullest(mention)[1]

    def _with_fullest(self, mention: str) -> tuple[ParsedName, ParsedName]:
        if mention not in self._parsed:
            person = self._resolver.person(Name.of(mention, self._language.code))
            name = self._as_addressed(mention, self._fullest.get(person))
            self._parsed[mention] = name, self._fullest.setdefault(person, name)
        return self._parsed[mention]

    def _as_addressed(self, mention: str, fullest: ParsedName | None) -> ParsedName:
        """Let an honorific decide the gender, unless the lists know that of a given name."""
        name = self._likeliest(mention, GENDERS, fullest)
        gender = self._honorifics.gender(_whole_words(mention))
        if not gender or gender == name.gender:
            return name
        given = (part.base for part in name.parts if not part.is_surname)
        is_known = any(_gender_of(base, self._language) for base in given)
        return name if is_known else self._likeliest(mention, gender, fullest)

    def _likeliest(self, mention: str, genders: str, fullest: ParsedName | None) -> ParsedName:
        """Try each gender and case, and keep those that suit all the words best."""
        words = _words(mention)
        keys = [folded(word[0]) for word in words]
        readings = [
            (gender, [self._best(keys, index, gender, case, fullest) for index in range(len(keys))])
            for gender in genders
            for case in _possible_cases(keys, self._language, gender)
        ]
        gender, best = max(readings, key=lambda each: sum(score for score, _, _ in each[1]))
        bases = [base for _, base, _ in best]
        surnames = self._surnames(bases, words, mention.find(","), fullest)
        parts = (
            NamePart(*word.span(), base, case, is_surname)
            for word, (_, base, case), is_surname in zip(words, best, surnames, strict=True)
        )
        return ParsedName(tuple(parts), gender)

    def _best(
        self, keys: list[str], index: int, gender: str, case: str, fullest: ParsedName | None
    ) -> tuple[float, str, str]:
        """Return the score, nominative and case of a word, if the name has this gender and case."""
        key = keys[index]
        if len(key) == 1:
            return 0, key, NOMINATIVE
        if not self._language.inflects_whole_names and index < len(keys) - 1:
            case = NOMINATIVE
        readings = [
            (self._score(key, each.nominative, gender, fullest), each.nominative, each.case)
            for each in inflections(key, self._language)
            if case and each.gender == gender and each.case.endswith(case)  # as "short_dat" does
        ]
        # A foreign name stays as it is among inflected ones.
        unchanged = self._score(key, key, gender, fullest) - UNINFLECTED * bool(case)
        return max([*readings, (unchanged, key, case)], key=itemgetter(0))

    def _score(self, key: str, base: str, gender: str, fullest: ParsedName | None) -> float:
        ending = len(key) - len(base)
        score = AS_WRITTEN if key == base else FOR_EACH_LETTER_OF_ENDING * max(ending, 0)
        score += OTHER_FORM_IN_FILE * (self._forms[base] > 1)
        score += NOMINATIVE_IN_FILE * (base in self._keys)
        if fullest and fullest.gender == gender and fullest.part(base):
            score += AS_IN_FULLEST_NAME
        return score + _score_as_name(base, self._language, gender)

    def _surnames(
        self, bases: list[str], words: list[re.Match[str]], comma: int, fullest: ParsedName | None
    ) -> list[bool]:
        """Tell of each word whether it is a surname."""
        if comma > 0:
            return [word.start() < comma for word in words]
        if len(bases) == 1 and fullest and (known := fullest.part(bases[0])):
            return [known.is_surname]
        whole = [base for base in bases if len(base) > 1]
        ranks = {base: _given_name_rank(base, self._language) for base in whole}
        if len(bases) == 1 or not whole:
            return [ranks.get(base) == 0 for base in bases]
        first, last = whole[0], whole[-1]
        surname, given = (first, last) if ranks[last] > ranks[first] + 1 else (last, first)
        return [base == surname or (base != given and ranks.get(base) == 0) for base in bases]


def is_womans_surname(base: str, language: Language) -> bool:
    """Tell whether a surname has the usual feminine ending, or is a listed adjective's feminine."""
    feminine = local(language).feminine
    if not feminine:
        return False
    adjectives = (
        base.removesuffix(fold(hers)) + fold(his)
        for his, hers in feminine.items()
        if len(his) == len(hers) and his != hers and base.endswith(fold(hers))
    )
    return base.endswith(fold(feminine[""])) or any(
        shipped("surnames").value(his) >= max(1, name_standing(base)) for his in adjectives
    )


def _possible_cases(keys: list[str], language: Language, gender: str) -> list[str]:
    found = (each for key in keys for each in inflections(key, language) if each.gender == gender)
    return [NOMINATIVE, *dict.fromkeys(each.case.rpartition("_")[2] for each in found)]


@lru_cache(maxsize=CACHED_WORDS)
def _score_as_name(base: str, language: Language, gender: str) -> float:
    """Score how well a nominative does as a name of someone of this gender."""
    if known := _gender_of(base, language):
        return name_standing(base) + (OF_THIS_GENDER if known == gender else -OF_THIS_GENDER)
    if is_womans_surname(base, language):
        return max(name_standing(base), 1) + (OF_THIS_GENDER if gender == "f" else -OF_THIS_GENDER)
    return name_standing(base) + 0.1 * (base.endswith("a") == (gender == "f"))


def _gender_of(base: str, language: Language) -> str | None:
    """Return a given name's gender. Other languages are not asked about a common surname."""
    is_rather_given = shipped("surnames").value(base) < shipped("given_names").value(base)
    asked = (language, *(LANGUAGES if is_rather_given else ()))
    return next(filter(None, (local(each).genders.get(base) for each in asked)), None)


@lru_cache(maxsize=CACHED_WORDS)
def _given_name_rank(base: str, language: Language) -> int:
    """Rank a word from 0, for what is rather a surname, to 2, for what is hardly ever one."""
    given, surname = (int(shipped(name).value(base)) for name in ("given_names", "surnames"))
    if base in local(language).genders:
        return 2 if given > surname else 1
    return int(given > surname)


def _whole_words(mention: str) -> frozenset[str]:
    return frozenset(folded(word[0]) for word in _words(mention) if len(word[0]) > 1)


def _words(mention: str) -> list[re.Match[str]]:
    words = list(NAME_WORD.finditer(POSSESSIVE.sub("", mention)))
    return [word for word in words if not is_particle(folded(word[0]))] or words
