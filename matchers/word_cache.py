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
    """Wraps a function from words to a row for each. When full, it keeps the most used half."""

    def __init__(self, compute: RowsOf, capacity: int = CAPACITY) -> None:
        self._compute = compute
        self._numbers: dict[str, int] = {}
        self._lock = Lock()
        sample = compute(["a"])
        self._rows = np.empty((capacity, *sample.shape[1:]), sample.dtype)
        self._uses = np.zeros(capacity, np.float32)

    def __call__(self, words: Sequence[str]) -> NDArray[Any]:
        if len(words) > len(self._rows) // 2:
            return self._compute(words)
        with self._lock:
            if len(self._numbers) + len(words) > len(self._rows):
                self._make_room()
            numbers = self._numbers
            if new := list(dict.fromkeys(filterfalse(numbers.__contains__, words))):
                first, last = len(numbers), len(numbers) + len(new)
                self._rows[first:last], self._uses[first:last] = self._compute(new), 0
                numbers.update(zip(new, range(first, last), strict=True))
            rows = np.fromiter(map(numbers.__getitem__, words), np.intp, len(words))
            self._uses[rows] += 1
            return self._rows.take(rows, axis=0)

    def _make_room(self) -> None:
        """Old uses count for less and less, so that a change of language is followed."""
        words = list(self._numbers)
        kept = self._uses[: len(words)].argsort()[-(len(self._rows) // 2) :]
        self._rows[: len(kept)], self._uses[: len(kept)] = self._rows[kept], self._uses[kept] / 2
        self._numbers = {words[old]: new for new, old in enumerate(kept.tolist())}
