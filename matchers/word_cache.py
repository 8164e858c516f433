"""Work that depends on a word alone is done once for it, across files."""

from collections.abc import Callable, Sequence
from itertools import filterfalse
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

CAPACITY = 50_000

RowsOf = Callable[[Sequence[str]], NDArray[Any]]


class WordCache:
    """Wraps a function from words to a row for each. It starts afresh when full."""

    def __init__(self, compute: RowsOf, capacity: int = CAPACITY) -> None:
        self._compute = compute
        self._numbers: dict[str, int] = {}
        self._lock = Lock()
        sample = compute(["a"])
        self._rows = np.empty((capacity, *sample.shape[1:]), sample.dtype)

    def __call__(self, words: Sequence[str]) -> NDArray[Any]:
        if len(words) > len(self._rows):
            return self._compute(words)
        with self._lock:
            numbers = self._numbers
            new = list(dict.fromkeys(filterfalse(numbers.__contains__, words)))
            if len(numbers) + len(new) > len(self._rows):
                numbers.clear()
                new = list(dict.fromkeys(words))
            if new:
                first, last = len(numbers), len(numbers) + len(new)
                self._rows[first:last] = self._compute(new)
                numbers.update(zip(new, range(first, last), strict=True))
            rows = np.fromiter(map(numbers.__getitem__, words), np.intp, len(words))
            return self._rows.take(rows, axis=0)
