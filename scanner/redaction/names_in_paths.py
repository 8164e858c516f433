"""Decides which words in the name of a file or folder are someone's name."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from dbs.lexicons.names import is_common_name
from matchers.people.ordinary_words import (
    has_known_gender,
    is_everyday,
    is_ordinary,
    listed_words,
)
from matchers.people.user_names import is_initial_and_surname
from matchers.people.words import folded, is_common_surname, is_keyword, is_plain

SHORTEST_NAME = 3


def names_among(words: Sequence[str], ordinary: Collection[str]) -> Iterator[str]:
    """Yield common names, user names, and full names even if both words are everyday ones."""
    yield from (word.title() for word in words if word not in ordinary and _is_surely_name(word))
    yield from filter(is_initial_and_surname, words)
    for given, surname in pairwise(words):
        if _is_full_name(folded(given), folded(surname)) and not is_keyword(folded(given), "month"):
            yield f"{given} {surname}".title()


def _is_surely_name(word: str) -> bool:
    key = folded(word)
    is_common = len(key) >= SHORTEST_NAME and is_common_name(key)
    return is_common and not is_everyday(key) and not is_keyword(key, "month")


def ordinary_words_among(words: Sequence[str]) -> set[str]:
    """Return the everyday words in lower case that nothing beside them makes a name.

    >>> ["spring" in ordinary_words_among(["spring", other]) for other in ("launch", "cv")]
    [True, False]
    """
    keys = [folded(word) for word in words]
    if not listed_words("personal_papers").isdisjoint(keys):
        return set()
    return {
        word
        for word, before, key, after in zip(words, ["", *keys], keys, [*keys[1:], ""], strict=False)
        if word.islower() and is_ordinary(key) and not _is_in_name(before, key, after)
    }


def _is_in_name(before: str, key: str, after: str) -> bool:
    return (
        is_keyword(before, "honorific")
        or is_keyword(before, "title")
        or any(_may_be_name(each) and not is_ordinary(each) for each in (before, after))
        or _is_full_name(before, key)
        or _is_full_name(key, after)
    )


def _may_be_name(key: str) -> bool:
    return len(key) >= SHORTEST_NAME and key.isalpha() and not is_plain(key)


def _is_full_name(given: str, surname: str) -> bool:
    is_given = len(given) >= SHORTEST_NAME and has_known_gender(given)
    return is_given and is_common_surname(surname)
