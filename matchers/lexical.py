"""The database columns of the vertical: what the lexicons know of each word."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache, partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dbs.lexicons import (
    ADDED_LANGUAGES,
    LANGUAGES,
    Language,
    Standing,
    base_forms,
    fold_all,
    shipped,
)
from dbs.lexicons.added import FREQUENCIES, NAMES, own_lexicon
from dbs.lexicons.inflection import inflection_rules
from dbs.lexicons.keywords import keys_matching
from dbs.lexicons.language import Origin
from matchers.arrays import Indexes, Mask
from matchers.passages import CORE, added_languages
from matchers.word_cache import WordCache
from matchers.words import Words

NAME_LEXICONS = ("given_names", "surnames", "places")
LANGUAGE_REACH = 30  # words on each side
CACHED_PHRASES = 10_000
KNOWN_FREQUENCY = 30  # tenths of Zipf
# A word that an added language lists is foreign by a lead in tenths of Zipf, if it is long enough.
HINT_LEAD, SHORTEST_HINT, SHORTEST_FOREIGN_HINT = 20, 5, 4
CACHED_LANGUAGES = 4
# Letters past the Latin blocks, but for Vietnamese, ligatures, full-width and mathematical ones.
OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u1f00-\u1fff\u2d00-\ud7ff\ufb1d-\ufeff\uff66-\uffdc]")

Entries = NDArray[Any]
ENTRY = np.dtype(
    [
        ("listed", np.uint8, len(NAME_LEXICONS)),  # a Standing, of the word as it is
        ("listed_base", np.uint8, len(NAME_LEXICONS)),  # and of the best nominative it could have
        ("frequencies", np.uint8, len(LANGUAGES)),
        ("frequency", np.uint8),  # the highest of them
        ("language", np.uint8),  # of its passage: see `added_languages`
        ("own_frequency", np.uint8),  # in that language, if it is an added one
        ("is_hint", np.bool_),  # foreign, and enough alone to suspect an added language
        ("shape", np.uint8),
        ("origin", np.uint8),
        ("is_keyword", np.bool_),
        ("opens_keyword", np.bool_),
        ("continues_keyword", np.bool_),
        ("opens_place", np.bool_),
    ],
    align=True,
)


class Shape(IntEnum):
    LOWER = 0
    CAPITALISED = 1
    CAPITALS = 2
    INITIAL = 3
    DIGITS = 4
    ALPHANUMERIC = 5
    SIGN = 6


def shape_of(word: str) -> Shape:
    """
    >>> [shape_of(word).name for word in ("McKay", "J", "12a")]
    ['CAPITALISED', 'INITIAL', 'ALPHANUMERIC']
    """
    if not word.isalpha():
        if word.isdigit():
            return Shape.DIGITS
        if any(map(str.isdigit, word)):
            return Shape.ALPHANUMERIC
        if not word[0].isalpha():
            return Shape.SIGN
    if word.isupper():
        return Shape.INITIAL if len(word) == 1 else Shape.CAPITALS
    return Shape.CAPITALISED if word[0].isupper() else Shape.LOWER


def describe(words: Sequence[str]) -> Entries:
    """An entry for each word, taken alone."""
    keys = fold_all(words)
    entries = np.zeros(len(words), ENTRY)
    entries["shape"] = np.fromiter(map(shape_of, words), np.uint8)
    entries["is_keyword"] = [bool(keys_matching(word)) for word in words]
    entries["frequencies"] = frequencies = shipped("frequencies").look_up(keys)
    entries["frequency"] = np.maximum.reduce(frequencies, axis=1)
    entries["opens_keyword"] = list(map(shipped("keywords").continues, keys))
    entries["continues_keyword"] = list(map(_second_keywords().__contains__, keys))
    entries["opens_place"] = list(map(shipped("places").continues, keys))
    entries["listed"], entries["listed_base"] = _standings(keys), _base_standings(keys)
    entries["origin"] = _origins(words, entries)
    _mark_hints(keys, entries)
    return entries


def describe_in(language: Language, words: Sequence[str]) -> Entries:
    """Give what an added language knows of each word: its frequency and its standings as a name."""
    keys, entries = fold_all(words), np.zeros(len(words), ENTRY)
    entries["frequency"] = own_lexicon(language, FREQUENCIES).look_up(keys)
    entries["listed"] = _standings(keys, language)
    entries["listed_base"] = _base_standings(keys, language)
    return entries


def with_languages(words: Sequence[str], entries: Entries, added: Sequence[Language]) -> Entries:
    """Give each word its highest frequency and standings in the core and the `added` languages."""
    keys, entries = fold_all(words), entries.copy()
    for language in added:
        own = {
            "frequency": own_lexicon(language, FREQUENCIES).look_up(keys),
            "listed": own_lexicon(language, NAMES).look_up(keys),
        }
        if inflection_rules(language):
            own["listed_base"] = _base_standings(keys, language)
        for name, column in own.items():
            entries[name] = np.maximum(entries[name], column)
    return entries


def _standings(keys: list[str], language: Language | None = None) -> Entries:
    """Look up words as names and places, in the core lexicons and in an added language's own."""
    listed = np.array([shipped(name).look_up(keys) for name in NAME_LEXICONS]).T
    return np.maximum(listed, own_lexicon(language, NAMES).look_up(keys)) if language else listed


def _base_standings(keys: list[str], language: Language | None = None) -> Entries:
    """Give the best standings of each word's nominatives, by an added language or the core ones."""
    code = language.code if language else None
    bases = [base_forms(key, code) if key.isalpha() else [] for key in keys]
    best = np.zeros((len(keys), len(NAME_LEXICONS)), np.uint8)
    if owners := [number for number, forms in enumerate(bases) for _ in forms]:
        np.maximum.at(best, owners, _standings(list(chain.from_iterable(bases)), language))
    return best


def _mark_hints(keys: list[str], entries: Entries) -> None:
    hinted = shipped("hints").look_up(keys).max(axis=1).astype(np.intp)
    if hinted.any():
        lengths = np.fromiter(map(len, keys), np.intp, len(keys))
        is_rare = (hinted - entries["frequency"] >= HINT_LEAD) & (lengths >= SHORTEST_HINT)
        is_rare &= (entries["listed"].max(axis=1) < Standing.COMMON.value) & (
            entries["origin"] < Origin.FOREIGN.value
        )
        is_foreign = (entries["origin"] == Origin.FOREIGN.value) & (hinted > 0)
        entries["is_hint"] = is_rare | is_foreign & (lengths >= SHORTEST_FOREIGN_HINT)
        entries["origin"][is_rare] = Origin.FOREIGN


def _origins(words: Sequence[str], entries: Entries) -> NDArray[np.uint8]:
    is_lower, standing = entries["shape"] == Shape.LOWER.value, entries["listed"].max(axis=1)
    is_unknown = is_lower & (entries["frequency"] < KNOWN_FREQUENCY) & (standing < Standing.COMMON)
    listed = shipped("foreign").look_up([word.lower() for word in words])
    origins = np.where(is_unknown, Origin.UNKNOWN, Origin.NONE).astype(np.uint8)
    np.copyto(origins, listed, where=(listed > 0) & (is_lower | (standing == 0)))
    origins[[bool(OTHER_SCRIPT.match(word)) for word in words]] = Origin.OTHER_SCRIPT
    return origins


@cache
def _second_keywords() -> set[str]:
    """The words that stand second in some phrase."""
    return {key.split(" ")[1] for key in shipped("keywords").trie if " " in key}


@cache
def cached_describe() -> WordCache:
    return WordCache(describe)


@lru_cache(maxsize=CACHED_LANGUAGES)
def _cached_describe_in(language: Language) -> WordCache:
    return WordCache(partial(describe_in, language))


def look_up(words: Words) -> Entries:
    """An entry for each word in its place: a listed place marks all of its words."""
    entries = cached_describe()(words.distinct).take(words.numbers)
    places = entries["listed"][:, NAME_LEXICONS.index("places")]
    capitalised = entries["shape"] != Shape.LOWER.value
    for span, phrase in phrases(words, entries["opens_place"] & capitalised, "places"):
        places[span] = np.maximum(places[span], shipped("places").value(phrase))
    if (languages := added_languages(words, entries)) is not None:
        entries["language"] = languages
        for number in set(np.unique(languages).tolist()) - {CORE}:
            inside = (languages == number).nonzero()[0]
            _add_own(ADDED_LANGUAGES[number - 1], words, inside, entries)
    return entries


def _add_own(language: Language, words: Words, inside: Indexes, entries: Entries) -> None:
    """Add what a language knows of the words that are inside its passages."""
    distinct, places = np.unique(words.numbers[inside], return_inverse=True)
    own = _cached_describe_in(language)([words.distinct[each] for each in distinct.tolist()])[
        places
    ]
    entries["own_frequency"][inside] = own["frequency"]
    for name in ("listed", "listed_base"):
        entries[name][inside] = np.maximum(entries[name][inside], own[name])


def in_passages_of(languages: Sequence[Language], entries: Entries) -> Mask:
    """Tell which words stand in one of these added languages."""
    is_chosen = np.array([False, *(each in languages for each in ADDED_LANGUAGES)])
    inside: Mask = is_chosen[entries["language"]]
    return inside


def frequencies_around(words: Indexes, frequencies: NDArray[np.uint8]) -> NDArray[np.int32]:
    """For each of these words and each language, add up how frequent the words around it are."""
    running = np.zeros((len(frequencies) + 1, len(LANGUAGES)), np.int32)
    np.add.accumulate(frequencies, dtype=np.int32, out=running[1:])
    ends = running.take(words + (LANGUAGE_REACH + 1), axis=0, mode="clip")
    return ends - running.take(words - LANGUAGE_REACH, 0, mode="clip")


def phrases(words: Words, opens: Mask, lexicon: str) -> Iterator[tuple[slice, str]]:
    """The listed phrases of two words or more that start where `opens`, with their keys."""
    keys, numbers, look_up_phrase = words.keys, words.numbers.data, _phrase_book(lexicon)
    for first in opens.nonzero()[0].tolist():
        phrase = keys[numbers[first]]
        for last in range(first + 1, len(numbers)):
            phrase = f"{phrase} {keys[numbers[last]]}"
            is_listed, continues = look_up_phrase(phrase)
            if is_listed:
                yield slice(first, last + 1), phrase
            if not continues:
                break


@cache
def _phrase_book(name: str) -> Callable[[str], tuple[bool, bool]]:
    """Tells whether a phrase is listed, and whether a longer one starts with it."""
    lexicon = shipped(name)

    @lru_cache(maxsize=CACHED_PHRASES)
    def look_up_phrase(phrase: str) -> tuple[bool, bool]:
        return phrase in lexicon, lexicon.continues(phrase)

    return look_up_phrase
