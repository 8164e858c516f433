"""The positions of lines, and the class of the character at each."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

SPACE, DIGIT, LETTER, SIGN = range(4)

MIN_EVEN_SHARE = 0.7
FILLER = "\ufdd0"  # Unicode keeps this code for a program's own use

Grid = NDArray[np.uint8]


def _class_of(character: str) -> int:
    if character == " ":
        return SPACE
    return DIGIT if "0" <= character <= "9" else LETTER if character.isalpha() else SIGN


_WIDE = re.compile(r"[^\0-\x7f]")
_CLASSES = np.array([_class_of(chr(code)) for code in range(256)], np.uint8)


def counts_bytes(lines: Sequence[str]) -> bool:
    """Tell whether lines were padded to one length in the bytes of UTF-8, not in characters."""
    by_characters, by_bytes = Counter(map(len, lines)), Counter(len(filled(x)) for x in lines)
    return max(by_bytes.values(), default=0) > max(
        MIN_EVEN_SHARE * len(lines), *by_characters.values(), 0
    )


def filled(line: str) -> str:
    """Follow each character with a filler for each further byte that it takes in UTF-8."""
    return line if line.isascii() else _WIDE.sub(_with_fillers, line)


def _with_fillers(wide: re.Match[str]) -> str:
    return wide[0].ljust(len(wide[0].encode(errors="replace")), FILLER)


def class_grid(lines: Sequence[str]) -> Grid:
    """Short lines are padded with spaces, and every character past Latin-1 counts as a letter.

    >>> class_grid(["7Ž-", "a"]).tolist()
    [[1, 2, 3], [2, 0, 0]]
    """
    width = max(map(len, lines))
    padded = "".join(line.ljust(width) for line in lines).encode("utf-32-le", "surrogatepass")
    grid: Grid = _CLASSES.take(np.frombuffer(padded, "<u4"), mode="clip")
    return grid.reshape(len(lines), width)
