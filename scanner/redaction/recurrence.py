"""When a word elsewhere in a file is taken for a name that was found in it."""

from functools import cache, lru_cache

from dbs.lexicons import LANGUAGES, base_forms, fold, shipped
from dbs.lexicons.local import local
from scanner.reading.plain_words import is_plain
from scanner.redaction.tokens import CACHED_WORDS

SHORTEST_STEM = 3
# In tenths of Zipf: from here on, a word is far more often itself than someone's name.
EVERYDAY, EVERYDAY_GIVEN_NAME, EVERYDAY_INFLECTED = 50, 56, 38


@lru_cache(maxsize=CACHED_WORDS)
def is_everyday(key: str) -> bool:
    """Whether a word in lower case stays, although someone is called so.

    >>> is_everyday("will"), is_everyday("peter"), is_everyday("novak")
    (True, False, False)
    """
    is_given = any(key in local(language).genders for language in LANGUAGES)
    return is_plain(key) or frequency(key) >= (EVERYDAY_GIVEN_NAME if is_given else EVERYDAY)


def is_word(key: str) -> bool:
    """Whether it is an ordinary word when nothing says that it is a name."""
    return key in listed("words_that_are_names") or is_everyday(key)


@cache
def listed(name: str) -> frozenset[str]:
    """Give the folded words of one of the languages' lists."""
    return frozenset(fold(word) for each in LANGUAGES for word in getattr(local(each), name))


def may_be_inflected(word: str, key: str) -> bool:
    return frequency(key) < (EVERYDAY_INFLECTED if word.islower() else EVERYDAY)


@lru_cache(maxsize=CACHED_WORDS)
def stems(key: str) -> frozenset[str]:
    """Two forms of one name share one of these.

    >>> bool(stems("hajkovi") & stems("hajkem")), bool(stems("janin") & stems("jana"))
    (True, True)
    """
    owners = [base for stem in owner_stems(key) for base in base_forms(stem + "ovi")]
    found = (key, *base_forms(key), *owner_stems(key), *owners)
    return frozenset(stem for stem in found if len(stem) >= SHORTEST_STEM)


def owner_stems(key: str) -> list[str]:
    """What is left of a possessive without its ending."""
    if not key.endswith(_possessives()):
        return []
    return [key.removesuffix(ending) for ending in _possessives() if key.endswith(ending)]


def frequency(key: str) -> int:
    return int(shipped("frequencies").value(key).max())


@cache
def _possessives() -> tuple[str, ...]:
    return tuple(fold(ending) for each in LANGUAGES for ending in local(each).possessives)
