"""Decides what is written in the place of each value of one file."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from urllib.parse import unquote

from dbs.lexicons import LANGUAGES, Language
from dbs.lexicons.local import WRITTEN_LANGUAGES, local
from extractors.rewriting import Edit
from matchers.people.gender_and_case import NameParser
from matchers.people.resolver import Name, Resolver
from matchers.people.user_names import (
    is_word_or_name,
)
from matchers.people.words import (
    WORD,
    folded,
    is_particle,
)
from scanner.canonical_forms import canonical
from scanner.keys import Key
from scanner.redaction.known_values import KnownValues, Occurrence
from scanner.redaction.modes_and_profiles import Mode
from scanner.redaction.pseudonyms.generator import PseudonymGenerator
from scanner.redaction.tokenising import TOKEN, compact, in_case_of

MASK = "*"
SECRET_MASK = MASK * 8  # its length would be a clue
FALLBACK_LANGUAGE = "en"
INITIALS = re.compile(r"(?<![\w.])(?:[A-Z]\. ?){1,3}$")
LONGEST_INITIALS = 9
# A finding is whole words, so that of "mysql -pSecret7" opens with the option's letter.
ATTACHED_OPTION = re.compile(r"(?<=\s-)(?:h?p|P)(?=.)")


class Substitution:
    """Gives each value of one file its tag, mask or stand-in, the same at every occurrence."""

    def __init__(self, values: KnownValues, mode: Mode, key: Key, language: str | None) -> None:
        self._values, self._mode, self._key, self._code = values, mode, key, language
        self._numbers: dict[str, dict[str, int]] = defaultdict(dict)
        self.written: dict[tuple[str, str], str] = {}  # by label and value
        self._resolver, self._pseudonyms = cache(self._resolver_in), cache(self._pseudonyms_in)

    def edits(self, text: str) -> Iterator[Edit]:
        for start, end, known in _with_names_joined(self._values.find(text), text):
            option = ATTACHED_OPTION.match(text, start, end) if known.label == "SECRET" else None
            first = option.end() if option else start
            value = text[first:end]
            identity = known.identity
            yield Edit(first, end, self.replacement(known.label, known.kind, value, identity))

    def replacement(self, label: str, kind: str, value: str, identity: str = "") -> str:
        if (label, value) not in self.written:
            self.written[label, value] = self._replacement(label, kind, value, identity)
        return self.written[label, value]

    def _replacement(self, label: str, kind: str, value: str, identity: str) -> str:
        value = " ".join((unquote(value) if label in ("PERSON", "EMAIL") else value).split())
        if self._mode == Mode.LABEL:
            return label
        if self._mode == Mode.MASK:
            return SECRET_MASK if label == "SECRET" else re.sub(r"\S", MASK, value)
        words = self._words_of_login(value) if label == "PERSON" else None
        if self._mode == Mode.PSEUDONYM and (new := self._stand_in(label, kind, words or value)):
            return in_case_of(value, compact(new)) if words else new
        numbers = self._numbers[label]
        one = (
            self._resolver(self._language).person(Name.of(words or value, self._language.code))
            if label == "PERSON"
            else identity or canonical(label, value)
        )
        return f"<{label}-{numbers.setdefault(one, len(numbers) + 1)}>"

    def _words_of_login(self, value: str) -> str | None:
        key = folded(value)
        words = self._values.user_names.get(key)
        is_one_word = TOKEN.fullmatch(value)  # "EvaWhitlock" is written as a name
        return words if words and is_one_word and not is_word_or_name(key) else None

    def _stand_in(self, label: str, kind: str, value: str) -> str | None:
        """Return a stand-in. A name known from another file gets the one that it has there."""
        language = self._language
        if label == "PERSON" and (known := self._values.from_other_files):
            keys = (folded(word) for word in WORD.findall(value) if len(word) > 1)
            from_other_files = [known.get(key) for key in keys if not is_particle(key)]
            if from_other_files and all(from_other_files) and (found := from_other_files[-1]):
                language = found.language
        return self._pseudonyms(language).stand_in(label, kind, value)

    @cached_property
    def _language(self) -> Language:
        return language_of(self._values, self._code)

    @cached_property
    def _names(self) -> list[str]:
        """List the file's names, and in full those that it has from other files."""
        elsewhere = dict.fromkeys(found.name for found in self._values.from_other_files.values())
        return [*self._values.names(), *elsewhere]

    def _resolver_in(self, language: Language) -> Resolver:
        resolver = Resolver(most_people=math.inf)
        resolver.resolve([Name.of(name, language.code) for name in self._names])
        return resolver

    def _pseudonyms_in(self, language: Language) -> PseudonymGenerator:
        values = self._values
        parser = NameParser(self._names, self._resolver(language), language, values.honorifics)
        return PseudonymGenerator(values, parser, language, self._key)


def language_of(values: KnownValues, code: str | None) -> Language:
    """Return a file's language. Where it has too few words to tell, its given names decide."""
    words = [] if code else [*map(folded, WORD.findall(" ".join(values.names())))]
    named = (each for each in WRITTEN_LANGUAGES if each.code == code)
    return max(
        (*LANGUAGES, *named),
        key=lambda each: (
            each.code == code,
            sum(word in local(each).genders for word in words),
            each.code == FALLBACK_LANGUAGE,
        ),
    )


def _with_names_joined(occurrences: list[Occurrence], text: str) -> list[Occurrence]:
    """Join the neighbouring words of a name, and any initials before them, into one occurrence."""
    joined: list[Occurrence] = []
    is_open = False
    for occurrence in occurrences:
        is_word = occurrence.known.label == "PERSON" and bool(
            WORD.fullmatch(text, occurrence.start, occurrence.end)
        )
        reached = joined[-1].end if joined else 0
        if is_word and is_open and _is_inside_name(text[reached : occurrence.start]):
            joined[-1] = joined[-1]._replace(end=occurrence.end)
            continue
        earliest = max(reached, occurrence.start - LONGEST_INITIALS)
        initials = INITIALS.search(text, earliest, occurrence.start) if is_word else None
        joined.append(occurrence._replace(start=initials.start()) if initials else occurrence)
        is_open = is_word
    return joined


def _is_inside_name(gap: str) -> bool:
    is_spaced = gap[:1] == gap[-1:] == " "
    return gap == "-" or (is_spaced and all(map(is_particle, gap.split())))
