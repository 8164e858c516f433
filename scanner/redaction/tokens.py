"""The pieces in which values are compared, so that case, accents and separators do not matter."""

import re
from functools import lru_cache

from dbs.lexicons import INVISIBLE, fold
from scanner.reading.name_words import is_keyword

CACHED_WORDS = 50_000
LONGEST_PARTICLE = 6
_CAPITALS = "".join(filter(str.isupper, map(chr, range(0x530))))  # Latin, Greek and Cyrillic
_MARKS = f"[{INVISIBLE}\u0300-\u036f]*+"
_UPPER, _LOWER = f"(?:[{_CAPITALS}]{_MARKS})", rf"(?:[^\W\d_{_CAPITALS}]++{_MARKS})"
TOKEN = re.compile(rf"\d+|{_UPPER}?{_LOWER}++|{_UPPER}+(?!{_LOWER})")
WORD = re.compile(rf"(?:[^\W\d_]{_MARKS})+")
NO_TOKEN = re.compile(r"[\W_]+")

folded = lru_cache(maxsize=CACHED_WORDS)(fold)


def compact(value: str) -> str:
    """
    >>> compact("NOVÁK, Jan"), compact("850101/1233")
    ('novakjan', '8501011233')
    """
    if value.isascii():
        return NO_TOKEN.sub("", value).lower()
    return "".join(map(folded, TOKEN.findall(value)))


def is_particle(key: str) -> bool:
    """The look-up is slow, and most names are too long to need it."""
    return len(key) <= LONGEST_PARTICLE and is_keyword(key, "particle")


def in_case_of(model: str, word: str) -> str:
    """
    >>> [in_case_of(model, "Eva") for model in ("JANA", "jana", "Jana")]
    ['EVA', 'eva', 'Eva']
    """
    if model.islower():
        return word.lower()
    return word.upper() if model.isupper() and len(model) > 1 else word[:1].upper() + word[1:]
