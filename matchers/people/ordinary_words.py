"""Tells names from the ordinary words that are spelt like them, such as Will and "will"."""

from functools import cache, lru_cache

from dbs.lexicons import LANGUAGES, fold
from dbs.lexicons.local import local
from matchers.people.words import CACHED_WORDS, frequency, is_plain

# In tenths of Zipf: from here on, a word is far more often itself than someone's name.
EVERYDAY, EVERYDAY_GIVEN_NAME, EVERYDAY_INFLECTED = 50, 56, 38


@lru_cache(maxsize=CACHED_WORDS)
def is_everyday(key: str) -> bool:
    """Tell whether a word in lower case is no name, although someone in the file is called so.

    >>> is_everyday("will"), is_everyday("peter"), is_everyday("novak")
    (True, False, False)
    """
    limit = EVERYDAY_GIVEN_NAME if has_known_gender(key) else EVERYDAY
    return is_plain(key) or frequency(key) >= limit


def is_ordinary(key: str) -> bool:
    """Tell whether it is an ordinary word when nothing says that it is a name."""
    return key in listed_words("words_that_are_names") or is_everyday(key)


def may_be_inflected_name(word: str, key: str) -> bool:
    """Tell whether a word, folded as `key`, is rare enough to be taken for a case of a name."""
    return frequency(key) < (EVERYDAY_INFLECTED if word.islower() else EVERYDAY)


def has_known_gender(key: str) -> bool:
    """Tell whether it is among the well-known given names of any core language."""
    return any(key in local(language).genders for language in LANGUAGES)


@cache
def listed_words(name: str) -> frozenset[str]:
    """Return the folded words of one list in the core languages' `writing.toml`."""
    return frozenset(fold(word) for each in LANGUAGES for word in getattr(local(each), name))
