"""Chance that only the key's holder can repeat."""

import string
from random import Random

from matchers.people.words import folded
from scanner.keys import Key

LONGEST_NUMBER = 100  # that is drawn at once


def chance(key: Key, *about: object) -> Random:
    # The prefix keeps these hashes apart from those in an index.
    return Random(int(key.fingerprint("\0".join(map(str, ("\0stand-in", *about)))), 16))


def scrambled(value: str, rng: Random) -> str:
    """Other digits for its digits, and other letters for its letters."""
    if value.isdecimal() and len(value) <= LONGEST_NUMBER:
        return f"{rng.randrange(10 ** len(value)):0{len(value)}}"
    return "".join(
        rng.choice(string.digits if sign.isdigit() else string.ascii_lowercase)
        if sign.isalnum()
        else sign
        for sign in folded(value)
    )


def poured(signs: str, layout: str) -> str:
    """The layout with these as its last letters and digits.

    >>> poured("777123456", "+420 601 000 999"), poured("ab12", "XY-99")
    ('+420 777 123 456', 'AB-12')
    """
    if layout.isdecimal() and signs.isdecimal() and len(signs) == len(layout):
        return signs
    left, written = list(signs), list(layout)
    for index in reversed(range(len(layout))):
        if left and layout[index].isalnum():
            written[index] = left.pop().upper() if layout[index].isupper() else left.pop().lower()
    return "".join(written)
