"""Reads the names of a file: each word's nominative and role, and which mentions are one person."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

from dbs.lexicons import Language
from scanner.redaction.honorifics import MOST_NAMESAKES, Addressed
from scanner.redaction.name_forms import (
    NOMINATIVE,
    bases_of,
    cases_of,
    fit,
    gender_of,
    given_name_rank,
    readings_of,
)
from scanner.redaction.tokens import WORD, folded, is_particle

NAME_WORD = re.compile(rf"{WORD.pattern}(?:['’]{WORD.pattern})*")
POSSESSIVE = re.compile(r"['’][sS]$")
# What speaks for one reading of a word, in steps of a name's standing in the lexicons.
AS_WRITTEN = 0.9
FOR_EACH_LETTER_OF_ENDING = 0.4
OTHER_FORM_IN_FILE = 1.1
NOMINATIVE_IN_FILE = 0.2
KNOWN_PERSON = 3
UNINFLECTED = 1  # against


class Part(NamedTuple):
    start: int
    end: int
    base: str  # folded, in the nominative; one letter for an initial
    case: str
    is_surname: bool


@dataclass(frozen=True)
class Name:
    parts: tuple[Part, ...]
    gender: str

    @property
    def bases(self) -> frozenset[str]:
        return frozenset(part.base for part in self.parts)


class People:
    """
    >>> from dbs.lexicons import LANGUAGES
    >>> people = People(["Jana Nováka", "Janě Novákové"], LANGUAGES[0])
    >>> [sorted(people.whose(name).bases) for name in ("Novákovi", "J. Novákovou")]
    [['jan', 'novak'], ['jana', 'novakova']]
    """

    def __init__(
        self,
        mentions: Iterable[str],
        language: Language,
        honorifics: Iterable[tuple[str, str]] = (),
    ) -> None:
        self._language = language
        addressed = ((_whole_words(name), honorific) for name, honorific in honorifics)
        self._addressed = Addressed(addressed, language)
        worded = {mention: _words(mention) for mention in mentions}
        self._keys = {folded(word[0]) for words in worded.values() for word in words}
        self._forms = Counter(base for key in self._keys for base in bases_of(key, language))
        self._bearers: dict[str, list[Name]] = defaultdict(list)
        self._names: dict[str, Name] = {}
        self._by_bases: dict[frozenset[str], Name] = {}
        for mention in sorted(worded, key=lambda each: -sum(len(w[0]) > 1 for w in worded[each])):
            self.whose(mention)

    def read(self, mention: str) -> Name:
        if mention not in self._names:
            self._names[mention] = self._as_addressed(mention)
        return self._names[mention]

    def whose(self, mention: str) -> Name:
        """The fullest name that fits the mention."""
        name = self.read(mention)
        words = [base for base in name.bases if len(base) > 1] or ["".join(sorted(name.bases))]
        namesakes = min((self._bearers[word] for word in words), key=len)
        if name.bases in self._by_bases:
            return self._by_bases[name.bases]
        for bearer in namesakes[:MOST_NAMESAKES]:
            if name.bases <= bearer.bases | {base[0] for base in bearer.bases}:
                return bearer
        for word in words:
            self._bearers[word].append(name)
        return self._by_bases.setdefault(name.bases, name)

    def _as_addressed(self, mention: str) -> Name:
        """An honorific decides the gender, unless the lists know that of a given name."""
        name, words = self._read(mention, "mf"), _whole_words(mention)
        gender = self._addressed.gender(words)
        if not gender or gender == name.gender:
            return name
        given = (part.base for part in name.parts if not part.is_surname)
        is_known = any(gender_of(base, self._language) for base in given)
        return name if is_known else self._read(mention, gender)

    def _read(self, mention: str, genders: str) -> Name:
        words = _words(mention)
        keys = [folded(word[0]) for word in words]
        readings = [
            (gender, [self._best(keys, index, gender, case) for index in range(len(keys))])
            for gender in genders
            for case in cases_of(keys, self._language, gender)
        ]
        gender, best = max(readings, key=lambda each: sum(score for score, _, _ in each[1]))
        bases = [base for _, base, _ in best]
        surnames = self._surnames(bases, words, mention.find(","))
        parts = (
            Part(*word.span(), base, case, is_surname)
            for word, (_, base, case), is_surname in zip(words, best, surnames, strict=True)
        )
        return Name(tuple(parts), gender)

    def _best(self, keys: list[str], index: int, gender: str, case: str) -> tuple[float, str, str]:
        """The likeliest nominative of one word, if the name has this gender and case."""
        key = keys[index]
        if len(key) == 1:
            return 0, key, NOMINATIVE
        if not self._language.inflects_whole_names and index < len(keys) - 1:
            case = NOMINATIVE
        is_alone = sum(len(each) > 1 for each in keys) == 1
        readings = [
            (self._likelihood(key, base, gender, is_alone), base, form)
            for base, form in readings_of(key, self._language, gender)
            if case and form.endswith(case)  # "short_dat" is a dative
        ]
        # A foreign name stays as it is among inflected ones.
        unchanged = self._likelihood(key, key, gender, is_alone) - UNINFLECTED * bool(case)
        return max([*readings, (unchanged, key, case)], key=itemgetter(0))

    def _likelihood(self, key: str, base: str, gender: str, is_alone: bool) -> float:
        ending = len(key) - len(base)
        likelihood = AS_WRITTEN if key == base else FOR_EACH_LETTER_OF_ENDING * max(ending, 0)
        likelihood += OTHER_FORM_IN_FILE * (self._forms[base] > 1)
        likelihood += NOMINATIVE_IN_FILE * (base in self._keys)
        bearers = self._bearers.get(base, [])[:MOST_NAMESAKES] if is_alone else []
        likelihood += KNOWN_PERSON * any(bearer.gender == gender for bearer in bearers)
        return likelihood + fit(base, self._language, gender)

    def _surnames(self, bases: list[str], words: list[re.Match[str]], comma: int) -> list[bool]:
        if comma > 0:
            return [word.start() < comma for word in words]
        whole = [base for base in bases if len(base) > 1]
        if len(bases) == 1 and (bearers := self._bearers.get(bases[0])):
            return [any(part.is_surname for part in bearers[0].parts if part.base == bases[0])]
        ranks = {base: given_name_rank(base, self._language) for base in whole}
        if len(bases) == 1 or not whole:
            return [ranks.get(base) == 0 for base in bases]
        first, last = whole[0], whole[-1]
        surname, given = (first, last) if ranks[last] > ranks[first] + 1 else (last, first)
        return [base == surname or (base != given and ranks.get(base) == 0) for base in bases]


def _whole_words(mention: str) -> frozenset[str]:
    return frozenset(folded(word[0]) for word in _words(mention) if len(word[0]) > 1)


def _words(mention: str) -> list[re.Match[str]]:
    words = list(NAME_WORD.finditer(POSSESSIVE.sub("", mention)))
    return [word for word in words if not is_particle(folded(word[0]))] or words
