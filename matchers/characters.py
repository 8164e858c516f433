"""Facts about characters, looked up for a whole text at once."""

import unicodedata
from collections.abc import Callable
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from matchers.arrays import CodePoints

UNSEEN = 255
# From Hebrew to the scripts of South-East Asia, and from those of East Asia on.
CASELESS_SCRIPTS = (range(0x0590, 0x1AB0), range(0x3000, 0x110000))


class Character(IntEnum):
    LETTER = 0  # digits and combining accents too
    SIGN = 1
    BLANK = 2
    TAB = 3
    LINE_BREAK = 4
    RETURN = 5
    CASELESS = (
        6  # a letter of a script such as Chinese or Thai, which puts no space before a number
    )


def code_points(text: str) -> CodePoints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def tabulated(fact: Callable[[str], int]) -> Callable[[CodePoints], NDArray[np.uint8]]:
    """Turn a function of one character into one of many, that asks once for each character."""
    table = np.full(0x110000, UNSEEN, np.uint8)

    def look_up(points: CodePoints) -> NDArray[np.uint8]:
        facts = table.take(points)
        if (unseen := facts == UNSEEN).any():
            for point in set(points[unseen].tolist()):
                table[point] = fact(chr(point))
            return table.take(points)
        return facts

    return look_up


@tabulated
def classify(character: str) -> int:
    category = unicodedata.category(character)
    if category in ("Lo", "Lm", "Mn", "Mc") and any(
        ord(character) in scripts for scripts in CASELESS_SCRIPTS
    ):
        return Character.CASELESS
    if category[0] in "LNM":
        return Character.LETTER
    if character in "\n\v\f\x85\u2028\u2029":
        return Character.LINE_BREAK
    if category[0] in "ZC":
        return {"\t": Character.TAB, "\r": Character.RETURN}.get(character, Character.BLANK)
    return Character.SIGN


@tabulated
def _nearest_ascii(character: str) -> int:
    plain = unicodedata.normalize("NFKD", character)[0]
    if plain.isascii():
        return ord(plain)
    category = unicodedata.category(character)
    if category == "Pd" or character == "\N{MINUS SIGN}":
        return ord("-")
    return ord({"L": "x", "M": "x", "Z": " ", "C": " "}.get(category[0], "~"))


def skeleton(text: str) -> bytes:
    """One ASCII byte for each character, so that patterns see through accents and odd spaces.

    >>> skeleton("č.\\N{NO-BREAK SPACE}12–3 €")
    b'c. 12-3 ~'
    """
    return _nearest_ascii(code_points(text)).tobytes()
