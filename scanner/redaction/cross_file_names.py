"""Finds, in one file, the names that were found in any other file of the run.

A word matches by itself only if it is hardly ever anything but a name. One that is also an ordinary
word (Will, Green, Dlouhá) matches only as a part of a full name or a user name.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple
from unicodedata import normalize

import apsw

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
from scanner.keys import Key
from scanner.redaction.run_context import RunContext
from scanner.redaction.tokenising import TokenFilter

SHORTEST_ALONE = 4
LONGEST_USER_NAME = 40
# In tenths of Zipf.
RARE = 30
FREQUENT, FAR_MORE_FREQUENT = 45, 8
WITHIN_A_NAME = re.compile(r"[ \xa0._+-]?|, ")


class FoundName(NamedTuple):
    """Holds a name as the file that it was found in writes it, and that file's language."""

    name: str
    language: Language


class NameRow(NamedTuple):
    """Carries one name from a worker to the table, with nothing readable in it."""

    rank: str  # of the names that share a spelling, the lowest is found, whichever came first
    name: bytes  # a FoundName, encrypted
    spellings: list[str]  # keyed hashes


class NameTable:
    """Stores a run's names on disk. One process fills and closes it, and then any may read it."""

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._database = apsw.Connection(str(context.scratch / "names"))
        self._database.execute(
            """
            PRAGMA journal_mode = OFF;
            PRAGMA synchronous = OFF;
            CREATE TABLE IF NOT EXISTS names (rank PRIMARY KEY, name) WITHOUT ROWID;
            CREATE TABLE IF NOT EXISTS spellings (spelling PRIMARY KEY, rank) WITHOUT ROWID;
            """
        ).fetchall()

    def add(self, rows: Sequence[NameRow]) -> None:
        with self._database as database:
            database.executemany(
                "INSERT OR IGNORE INTO names VALUES (?, ?)", (row[:2] for row in rows)
            )
            database.executemany(
                "INSERT INTO spellings VALUES (?, ?) ON CONFLICT (spelling)"
                " DO UPDATE SET rank = excluded.rank WHERE excluded.rank < rank",
                ((spelling, row.rank) for row in rows for spelling in row.spellings),
            )

    def look_up(self, spellings: Iterable[str]) -> Iterator[FoundName]:
        """Yield a name for each of these spellings that is listed, in their order."""
        for spelling in map(self._context.hashing.fingerprint, spellings):
            for (found,) in self._database.execute(
                "SELECT name FROM spellings JOIN names USING (rank) WHERE spelling = ?",
                [spelling],
            ).fetchall():
                assert isinstance(found, bytes)
                yield self._context.decrypted(found)

    def close(self) -> None:
        self._database.close()


class NameMatch(NamedTuple):
    """Ties words in one file to the name from another file that they stand for."""

    written: str
    found: FoundName
    stands_for: str = ""  # the words that a user name is made of


def name_rows(
    names: Iterable[str], language: Language, is_language_sure: bool, context: RunContext, key: Key
) -> Iterator[NameRow]:
    """Make the table's rows for one file's names. A full name in a sure language ranks first.

    The key of the pseudonyms breaks ties, so that each run gives a shared word to the same person.
    """
    for name in names:
        words = [folded(word) for word in WORD.findall(name)]
        words = [word for word in words if len(word) > 1 and not is_particle(word)]
        if any(name_standing(word) or not is_plain(word) for word in words):
            doubt = 2 * (len(words) == 1) + (not is_language_sure)
            rank = f"{doubt}{key.fingerprint(f'rank {language.code} {name}')}"
            spellings = list(map(context.hashing.fingerprint, _spellings(name, words, language)))
            yield NameRow(rank, context.encrypted(FoundName(name, language)), spellings)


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


class CrossFileNames:
    """Searches text for the table's names. A worker looks each distinct word up only once."""

    def __init__(self, table: NameTable) -> None:
        self._look_up = table.look_up
        self._alone = lru_cache(CACHED_WORDS)(self._mention_in_word)
        self._as_part = lru_cache(CACHED_WORDS)(self._parts_like)
        self._first_tokens = TokenFilter(
            lambda word: bool(self._alone(word) or self._as_part(word))
        )

    def mentions(self, text: str, is_known: Callable[[str], bool]) -> Iterator[NameMatch]:
        """Yield the names in a text that are not known already. One may come many times."""
        tokens = list(self._first_tokens.of(text))
        for (start, end, one), (next_start, next_end, other) in pairwise(tokens):
            between = WITHIN_A_NAME.fullmatch(text, end, next_start)
            is_new = between and not is_known(text[start:next_end])
            if between and is_new and (found := self._name_of_both(one, between[0], other)):
                yield NameMatch(f"{one} {other}", found)
        yield from filter(None, map(self._alone, {word for _, _, word in tokens}))

    def _name_of_both(self, one: str, between: str, other: str) -> FoundName | None:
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

    def _mention_in_word(self, word: str) -> NameMatch | None:
        key = folded(word)
        if not key.isalpha() or not SHORTEST_ALONE <= len(key) <= LONGEST_USER_NAME:
            return None
        if found := self._first([f"word {key}"]):
            return None if _is_other_word(word, found) else NameMatch(word, found)
        if found := self._inflected(word, key):
            return NameMatch(word, found)
        if is_word_or_name(key):
            return None
        if found := self._first([f"login {key}"]):
            return NameMatch(word, found, user_names_of(found.name)[key])
        for piece in () if frequency(key) else embedded_names(key):
            if found := self._first([f"word {piece}"]):
                return NameMatch(word, found, piece.title())
        return None

    def _inflected(self, word: str, key: str) -> FoundName | None:
        """Find the name that a word is a case of. English "tome" is no case of Czech Tom."""
        if not may_be_inflected_name(word, key) or (name_standing(key) and is_ordinary(key)):
            return None
        frequencies = shipped("frequencies").value(key)
        language = LANGUAGES[frequencies.argmax()] if frequencies.max() >= RARE else None
        names = self._look_up(f"stem {stem}" for stem in sorted(stems(key)))
        return next((each for each in names if language in (None, each.language)), None)

    def _first(self, spellings: Iterable[str]) -> FoundName | None:
        return next(self._look_up(spellings), None)


@lru_cache(maxsize=1)
def cross_file_names(context: RunContext) -> CrossFileNames:
    return CrossFileNames(NameTable(context))


def _is_other_word(word: str, found: FoundName) -> bool:
    """Tell whether a word only looks like the name, as Swedish "klara" does like Czech Klára."""
    key = folded(word)
    if not word.islower() or frequency(key) < RARE:
        return False
    at_home = frequency_in(found.language, key)
    return (
        frequency(key) >= max(FREQUENT, at_home + FAR_MORE_FREQUENT)
        or not (word.isascii() or normalize("NFC", word) in normalize("NFC", found.name).lower())
        or (len(key) == SHORTEST_ALONE and key not in local(found.language).genders)
    )
