"""The database columns of the vertical: what the lexicons know of each word."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dbs.lexicons import LANGUAGES, Lexicon, base_forms, fold_all, keyword_flags, shipped
from matchers.arrays import Indexes, Mask
from matchers.word_cache import WordCache
from matchers.words import Words

NAME_LEXICONS = ("given_names", "surnames", "places")
LANGUAGE_REACH = 30  # words on each side

Entries = NDArray[Any]
ENTRY = np.dtype(
    [
        ("keywords_by_language", np.uint64, len(LANGUAGES)),
        ("keywords", np.uint64),  # in the language around the word
        ("listed", np.uint8, len(NAME_LEXICONS)),  # a Standing, of the word as it is
        ("listed_base", np.uint8, len(NAME_LEXICONS)),  # and of the best nominative it could have
        ("frequencies", np.uint8, len(LANGUAGES)),
        ("frequency", np.uint8),  # the highest of them
        ("shape", np.uint8),
        ("opens_keyword", np.bool_),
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
    entries["shape"] = [shape_of(word) for word in words]
    entries["keywords_by_language"] = keyword_flags(words)
    entries["frequencies"] = shipped("frequencies").look_up(keys)
    entries["frequency"] = entries["frequencies"].max(axis=1)
    entries["opens_keyword"] = list(map(shipped("keywords").continues, keys))
    entries["opens_place"] = list(map(shipped("places").continues, keys))
    bases = [base_forms(key) if key.isalpha() else [] for key in keys]
    owners = np.repeat(np.arange(len(keys)), [len(forms) for forms in bases])
    all_bases = [form for forms in bases for form in forms]
    for column, lexicon in enumerate(map(shipped, NAME_LEXICONS)):
        entries["listed"][:, column] = lexicon.look_up(keys)
        np.maximum.at(entries["listed_base"][:, column], owners, lexicon.look_up(all_bases))
    return entries


@cache
def cached_describe() -> WordCache:
    return WordCache(describe)


def look_up(words: Words) -> Entries:
    """An entry for each word in its place: a listed phrase marks all of its words."""
    entries = cached_describe()(words.distinct).take(words.numbers)
    keywords = entries["keywords_by_language"]
    for phrase, flags in find_phrases(words, entries["opens_keyword"], shipped("keywords")):
        keywords[phrase] |= flags
    entries["keywords"] = keywords[np.arange(len(words)), _local_languages(entries)]
    places = entries["listed"][:, NAME_LEXICONS.index("places")]
    capitalised = entries["shape"] != Shape.LOWER
    for phrase, standing in find_phrases(
        words, entries["opens_place"] & capitalised, shipped("places")
    ):
        places[phrase] = np.maximum(places[phrase], standing)
    return entries


def _local_languages(entries: Entries) -> Indexes:
    """For each word, the language in which the words around it are most frequent."""
    votes = np.pad(entries["frequencies"], ((LANGUAGE_REACH + 1, LANGUAGE_REACH), (0, 0)))
    running = votes.cumsum(axis=0, dtype=np.int32)
    languages: Indexes = (running[2 * LANGUAGE_REACH + 1 :] - running[: len(entries)]).argmax(
        axis=1
    )
    return languages


def find_phrases(words: Words, opens: Mask, lexicon: Lexicon) -> Iterator[tuple[slice, Any]]:
    """The listed phrases of two words or more that start where `opens`, with their values."""
    keys, numbers = words.keys, words.numbers.tolist()
    for first in np.flatnonzero(opens).tolist():
        phrase = keys[numbers[first]]
        for last in range(first + 1, len(numbers)):
            phrase = f"{phrase} {keys[numbers[last]]}"
            if phrase in lexicon:
                yield slice(first, last + 1), lexicon.value(phrase)
            if not lexicon.continues(phrase):
                break
