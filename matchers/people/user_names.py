"""Relates user names, such as "ewhitlock", to the names that they are made of."""

from collections.abc import Iterator

from dbs.lexicons import shipped
from dbs.lexicons.names import name_standing
from matchers.people.words import WORD, folded, frequency, is_plain

SHORTEST_USER_NAME = 5
SHORTEST_SURNAME = 5  # after an initial
SHORTEST_EMBEDDED_NAME = 6
LONGEST_AFFIX = 3  # initials, or a department's letters


def user_names_of(name: str) -> dict[str, str]:
    """Return the user names that a name's first and last word make, each with its words.

    >>> user_names_of("Eva Whitlock")["ewhitlock"], user_names_of("Eva Whitlock")["whitlockeva"]
    ('E Whitlock', 'Whitlock Eva')
    """
    words = WORD.findall(name)
    ends = [(words[0], words[-1]), (words[-1], words[0])] if len(words) > 1 else []
    pairs = (
        pair for one, other in ends for pair in ((one[0], other), (other, one[0]), (one, other))
    )
    joined = {"".join(map(folded, pair)): " ".join(pair) for pair in pairs}
    return {key: words for key, words in joined.items() if len(key) >= SHORTEST_USER_NAME}


def is_word_or_name(key: str) -> bool:
    """Tell whether it has a meaning of its own, and so is no user name: "shall" is not Sam Hall."""
    return is_plain(key) or bool(name_standing(key))


def is_initial_and_surname(word: str) -> bool:
    """Tell whether a word is a user name such as "jsmith", though no such person is known."""
    key = folded(word)
    surname = key[1:]
    if len(surname) < SHORTEST_SURNAME or frequency(key) or is_plain(surname):
        return False
    return bool(shipped("surnames").value(surname))


def embedded_names(key: str) -> Iterator[str]:
    """Yield the starts and ends of a word that leave only a few letters, a word or a name.

    >>> "whitlock" in embedded_names("hrwhitlock"), "whitlock" in embedded_names("whitlockfamily")
    (True, True)
    """
    for length in reversed(range(SHORTEST_EMBEDDED_NAME, len(key))):
        for piece, rest in ((key[:length], key[length:]), (key[-length:], key[:-length])):
            if len(rest) <= LONGEST_AFFIX or is_word_or_name(rest):
                yield piece
