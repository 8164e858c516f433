"""Paths that each wait for a time of their own."""

import heapq
import time
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")

SPARE_PLACES = 100


class Agenda(Generic[T]):
    """
    >>> agenda = Agenda()
    >>> agenda.put("a", 1, 0), agenda.put("b", 2, 0), agenda.put("a", 3, 60)
    (None, None, None)
    >>> list(agenda.take_due()), len(agenda)
    ([('b', 2)], 1)
    """

    def __init__(self) -> None:
        self._items: dict[str, tuple[float, T]] = {}
        self._order: list[tuple[float, str]] = []  # a heap, which may hold times since replaced

    def __len__(self) -> int:
        return len(self._items)

    def __contains__(self, path: str) -> bool:
        return path in self._items

    def get(self, path: str) -> T | None:
        return self._items[path][1] if path in self._items else None

    def put(self, path: str, item: T, seconds: float) -> None:
        due = time.monotonic() + seconds
        self._items[path] = due, item
        heapq.heappush(self._order, (due, path))
        if len(self._order) > 2 * len(self._items) + SPARE_PLACES:
            self._order = sorted((due, path) for path, (due, _) in self._items.items())

    def remove(self, path: str) -> None:
        self._items.pop(path, None)

    def has_due(self) -> bool:
        while self._order and self._order[0][0] <= time.monotonic():
            due, path = self._order[0]
            if path in self._items and self._items[path][0] == due:
                return True
            heapq.heappop(self._order)
        return False

    def take_due(self) -> Iterator[tuple[str, T]]:
        while self.has_due():
            _, path = heapq.heappop(self._order)
            yield path, self._items.pop(path)[1]
