"""Lines as a grid that has each character's class."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

SPACE, DIGIT, LETTER, SIGN = range(4)

Grid = NDArray[np.uint8]


def _class_of(character: str) -> int:
    if character == " ":
        return SPACE
    return DIGIT if "0" <= character <= "9" else LETTER if character.isalpha() else SIGN


_CLASSES = np.array([_class_of(chr(code)) for code in range(256)], np.uint8)


def class_grid(lines: Sequence[str]) -> Grid:
    """Short lines are padded with spaces, and every character past Latin-1 counts as a letter.

    >>> class_grid(["7Ž-", "a"]).tolist()
    [[1, 2, 3], [2, 0, 0]]
    """
    width = max(map(len, lines))
    padded = "".join(line.ljust(width) for line in lines).encode("utf-32-le", "surrogatepass")
    grid: Grid = _CLASSES.take(np.frombuffer(padded, "<u4"), mode="clip")
    return grid.reshape(len(lines), width)
