"""The words of a person's name, as `find` compares them."""

import re
from functools import lru_cache

from dbs.lexicons import Standing, classes_of, fold, shipped
from dbs.lexicons.names import is_common_name
from scanner.reading.values import WORDS

APOSTROPHE = re.compile(r"'(s\b)?")
LINE_BREAK_IN_WORD = re.compile(r"-\s*\n\s*(?=\w)")
JOINED_INITIALS = re.compile(r"\b[A-Z]{2}\b(?=.*[a-z])")  # "JP de Vries"
MOST_WORDS = 6
CACHED_WORDS = 10_000


def name_words(name: str) -> list[str]:
    """Folded, and without particles.

    >>> name_words("JP van der Berg-O’Neill’s"), name_words("Van")
    (['j', 'p', 'berg', 'oneill'], ['van'])
    >>> name_words("Eva-\\nMarie Svobo-\\ndová")
    ['eva', 'marie', 'svobodova']
    """
    spaced = JOINED_INITIALS.sub(_spaced_initials, LINE_BREAK_IN_WORD.sub(_mended, name))
    words = WORDS.findall(APOSTROPHE.sub("", fold(spaced)))
    return ([word for word in words if not is_keyword(word, "particle")] or words)[:MOST_WORDS]


def surnames(words: list[str]) -> list[str]:
    """Those that may be one, whichever way round the name is written."""
    whole = [word for word in words if len(word) > 1]
    return [word for word in whole if not is_given_name(word)] or whole[-1:]


def phrase(*words: str) -> str:
    """The same as the canonical form of a name of just these words."""
    return " ".join(sorted(words))


def abbreviated(given_name: str, surname: str) -> str:
    """Stands for a whole name, for those who ask by less."""
    initial = given_name[0] if "a" <= given_name[0] <= "z" else "?"
    return f"\0short for {initial} {surname}"


def in_address(one: str, other: str) -> str:
    return f"\0in an address {phrase(one, other)}"


def is_given_name(word: str) -> bool:
    return shipped("given_names").standing(word) is Standing.COMMON


@lru_cache(maxsize=CACHED_WORDS)
def is_keyword(word: str, sort: str) -> bool:
    return sort in classes_of(word)


def _mended(found: re.Match[str]) -> str:
    return "" if found.string[found.end()].islower() else "-"


def _spaced_initials(found: re.Match[str]) -> str:
    """Not a short name in capitals, as in "Wei LI"."""
    word = found[0].lower()
    return found[0] if is_common_name(word) or is_keyword(word, "particle") else " ".join(word)
