"""Finds, in one file, the names that were found in any file of the run.

A word goes by itself only if it is hardly ever anything but a name. One that is also an ordinary
word (Will, Green, Dlouhá) goes only as a part of its bearer's full name or user name.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple
from unicodedata import normalize

from dbs.lexicons import LANGUAGES, Language, shipped
from dbs.lexicons.added import frequency_in
from dbs.lexicons.inflection import inflection_rules
from dbs.lexicons.local import local
from dbs.lexicons.names import name_standing
from matchers.people.inflection import stems
from matchers.people.ordinary_words import is_ordinary, may_be_inflected_name
from matchers.people.user_names import embedded_names, is_word_or_name, user_names_of
from matchers.people.words import (
    CACHED_WORDS,
    WORD,
    folded,
    frequency,
    is_keyword,
    is_particle,
    is_plain,
)
from scanner.redaction.openings import Openings
from scanner.redaction.plan import Plan
from scanner.redaction.register import Bearer, Entry, Register, entry_for

SHORTEST_ALONE = 4
LONGEST_USER_NAME = 40
# In tenths of Zipf.
RARE = 30
FREQUENT, FAR_MORE_FREQUENT = 45, 8
WITHIN_A_NAME = re.compile(r"[ \xa0._+-]?|, ")


class Mention(NamedTuple):
    written: str
    bearer: Bearer
    stands_for: str = ""  # the words that a user name is made of


def entries_for(
    names: Iterable[str], language: Language, is_language_sure: bool, plan: Plan
) -> Iterator[Entry]:
    """Give the register's entries for the names of one file."""
    for name in names:
        keys = [folded(word) for word in WORD.findall(name)]
        keys = [key for key in keys if len(key) > 1 and not is_particle(key)]
        if any(name_standing(key) or not is_plain(key) for key in keys):
            doubt = 2 * (len(keys) == 1) + (not is_language_sure)
            spellings = _spellings(name, keys, language)
            yield entry_for(Bearer(name, language), spellings, doubt, plan)


def _spellings(name: str, keys: list[str], language: Language) -> Iterator[str]:
    for key in keys:
        if not is_ordinary(key) and not is_keyword(key, "month"):
            yield f"word {key}"
            if inflection_rules(language):
                yield from (f"stem {stem}" for stem in stems(key))
    if len(keys) > 1:
        yield from (f"part {key}" for key in keys)
        yield from (f"pair {one} {other}" for one, other in {*pairwise(keys), (keys[0], keys[-1])})
        yield from (f"login {login}" for login in user_names_of(name))


class SharedNames:
    """Looks each distinct word up once, however many files of a worker have it."""

    def __init__(self, register: Register) -> None:
        self._bearers = register.bearers
        self._alone = lru_cache(CACHED_WORDS)(self._mention_in_word)
        self._as_part = lru_cache(CACHED_WORDS)(self._parts_like)
        self._openings = Openings(lambda word: bool(self._alone(word) or self._as_part(word)))

    def mentions(self, text: str, is_known: Callable[[str], bool]) -> Iterator[Mention]:
        """Give those that are not known already. One may come many times."""
        tokens = list(self._openings.of(text))
        for (start, end, one), (next_start, next_end, other) in pairwise(tokens):
            between = WITHIN_A_NAME.fullmatch(text, end, next_start)
            is_new = between and not is_known(text[start:next_end])
            if between and is_new and (bearer := self._bearer_of_both(one, between[0], other)):
                yield Mention(f"{one} {other}", bearer)
        yield from filter(None, map(self._alone, {word for _, _, word in tokens}))

    def _bearer_of_both(self, one: str, between: str, other: str) -> Bearer | None:
        pairs = list(product(self._as_part(one), self._as_part(other)))
        is_capitalised = one[0].isupper() and other[0].isupper()
        is_prose = not is_capitalised and is_ordinary(folded(one)) and is_ordinary(folded(other))
        if is_prose and between == ", ":
            return None
        if not is_prose or between != " ":  # "the green will fade" is not Will Green
            pairs += [pair[::-1] for pair in pairs]
        return self._first(f"pair {first} {second}" for first, second in pairs)

    def _parts_like(self, word: str) -> list[str]:
        """Give the words of full names that this one may be a form of."""
        key = folded(word)
        forms = sorted({key, *stems(key)}) if key.isalpha() else []
        return [form for form in forms if self._first([f"part {form}"])]

    def _mention_in_word(self, word: str) -> Mention | None:
        key = folded(word)
        if not key.isalpha() or not SHORTEST_ALONE <= len(key) <= LONGEST_USER_NAME:
            return None
        if bearer := self._first([f"word {key}"]):
            return None if _is_other_word(word, bearer) else Mention(word, bearer)
        if bearer := self._inflected(word, key):
            return Mention(word, bearer)
        if is_word_or_name(key):
            return None
        if bearer := self._first([f"login {key}"]):
            return Mention(word, bearer, user_names_of(bearer.name)[key])
        for piece in () if frequency(key) else embedded_names(key):
            if bearer := self._first([f"word {piece}"]):
                return Mention(word, bearer, piece.title())
        return None

    def _inflected(self, word: str, key: str) -> Bearer | None:
        """A frequent word of another language is none: English "tome" is no case of Czech Tom."""
        if not may_be_inflected_name(word, key) or (name_standing(key) and is_ordinary(key)):
            return None
        frequencies = shipped("frequencies").value(key)
        language = LANGUAGES[frequencies.argmax()] if frequencies.max() >= RARE else None
        bearers = self._bearers(f"stem {stem}" for stem in sorted(stems(key)))
        return next((each for each in bearers if language in (None, each.language)), None)

    def _first(self, spellings: Iterable[str]) -> Bearer | None:
        return next(self._bearers(spellings), None)


@lru_cache(maxsize=1)
def shared_names(plan: Plan) -> SharedNames:
    return SharedNames(Register(plan))


def _is_other_word(word: str, bearer: Bearer) -> bool:
    """Whether it only looks like the name: Swedish "förs" is not Fors, nor "klara" Czech Klára."""
    key = folded(word)
    if not word.islower() or frequency(key) < RARE:
        return False
    at_home = frequency_in(bearer.language, key)
    return (
        frequency(key) >= max(FREQUENT, at_home + FAR_MORE_FREQUENT)
        or not (word.isascii() or normalize("NFC", word) in normalize("NFC", bearer.name).lower())
        or (len(key) == SHORTEST_ALONE and key not in local(bearer.language).genders)
    )
