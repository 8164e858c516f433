"""Splits a name into the words that are compared, and looks up what kind of word each is."""

import re
from functools import lru_cache

from dbs.lexicons import INVISIBLE, Standing, classes_of, fold, shipped
from dbs.lexicons.names import is_common_name, name_standing

MOST_WORDS = 6
LONGEST_PARTICLE = 6
CACHED_WORDS = 50_000

MARKS = f"[{INVISIBLE}\u0300-\u036f]*+"
WORD = re.compile(rf"(?:[^\W\d_]{MARKS})+")  # as it is written, before folding
ALPHANUMERICS = re.compile(r"[^\W_]+")
APOSTROPHE = re.compile(r"'(s\b)?")
LINE_BREAK_IN_WORD = re.compile(r"-\s*\n\s*(?=\w)")
JOINED_INITIALS = re.compile(r"\b[A-Z]{2}\b(?=.*[a-z])")  # "JP de Vries"
PLAIN_NUMBER = re.compile(r"\d{1,2}|20\d\d")
# How frequent a plain word is at least, in tenths of Zipf, by its standing as a name.
PLAIN_FREQUENCY = {Standing.UNLISTED: 30, Standing.RARE: 44, Standing.COMMON: 99}

folded = lru_cache(maxsize=CACHED_WORDS)(fold)


def name_words(name: str) -> list[str]:
    """Return the folded words of a name, without its particles.

    >>> name_words("JP van der Berg-O’Neill’s"), name_words("Van")
    (['j', 'p', 'berg', 'oneill'], ['van'])
    >>> name_words("Eva-\\nMarie Svobo-\\ndová")
    ['eva', 'marie', 'svobodova']
    """
    return list(_name_words(name))


@lru_cache(maxsize=4_000)  # counting and the search keys ask about the same names
def _name_words(name: str) -> list[str]:
    spaced = JOINED_INITIALS.sub(_spaced_initials, LINE_BREAK_IN_WORD.sub(_mended, name))
    words = ALPHANUMERICS.findall(APOSTROPHE.sub("", fold(spaced)))
    return ([word for word in words if not is_particle(word)] or words)[:MOST_WORDS]


def name_key(*words: str) -> str:
    """Join folded words into the form in which the index hashes a name, whatever their order."""
    return " ".join(sorted(words))


@lru_cache(maxsize=4_000)
def is_given_name(word: str) -> bool:
    return shipped("given_names").standing(word) is Standing.COMMON


def is_common_surname(word: str) -> bool:
    return shipped("surnames").standing(word) is Standing.COMMON


def is_particle(word: str) -> bool:
    return len(word) <= LONGEST_PARTICLE and is_keyword(word, "particle")  # length is quicker


@lru_cache(maxsize=10_000)
def is_keyword(word: str, sort: str) -> bool:
    return sort in classes_of(word)


def frequency(word: str) -> int:
    """Return a folded word's highest frequency in any core language, in tenths of Zipf."""
    return int(shipped("frequencies").value(word).max())


def is_plain(word: str) -> bool:
    """Tell whether a word or number, as written, is too usual to say anything about a person."""
    if word.isdigit():
        return bool(PLAIN_NUMBER.fullmatch(word))
    key = fold(word)
    return frequency(key) >= PLAIN_FREQUENCY[name_standing(key)]


def _mended(found: re.Match[str]) -> str:
    return "" if found.string[found.end()].islower() else "-"


def _spaced_initials(found: re.Match[str]) -> str:
    """Part two capitals into initials, unless they are a short name, as in "Wei LI"."""
    word = found[0].lower()
    return found[0] if is_common_name(word) or is_particle(word) else " ".join(word)
