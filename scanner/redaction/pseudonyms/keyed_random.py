"""Draws random characters that only the holder of the key can draw again."""

import string
from random import Random

from matchers.people.words import folded
from scanner.keys import Key

LONGEST_NUMBER = 100  # that is drawn at once


def keyed_random(key: Key, *about: object) -> Random:
    # The prefix keeps these hashes apart from those in an index.
    return Random(int(key.fingerprint("\0".join(map(str, ("\0stand-in", *about)))), 16))


def scrambled(value: str, rng: Random) -> str:
    """Replace each digit of a value with a random digit, and each letter with a random letter."""
    if value.isdecimal() and len(value) <= LONGEST_NUMBER:
        return f"{rng.randrange(10 ** len(value)):0{len(value)}}"
    return "".join(
        rng.choice(string.digits if sign.isdigit() else string.ascii_lowercase)
        if sign.isalnum()
        else sign
        for sign in folded(value)
    )


def in_layout_of(signs: str, layout: str) -> str:
    """Write `signs` over the last letters and digits of `layout`, keeping its separators.

    >>> in_layout_of("777123456", "+420 601 000 999"), in_layout_of("ab12", "XY-99")
    ('+420 777 123 456', 'AB-12')
    """
    if layout.isdecimal() and signs.isdecimal() and len(signs) == len(layout):
        return signs
    left, written = list(signs), list(layout)
    for index in reversed(range(len(layout))):
        if left and layout[index].isalnum():
            written[index] = left.pop().upper() if layout[index].isupper() else left.pop().lower()
    return "".join(written)
