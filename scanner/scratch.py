"""Collections that keep all but a few megabytes on disk, for scans of any number of files."""

import pickle
import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Generic, TypeVar

T = TypeVar("T")

ITEMS_IN_MEMORY = 1_000


class Scratch:
    """A scratch database lives in a private temporary file, which no crash leaves behind."""

    def __init__(self, *schema: str) -> None:
        self._connection = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        weakref.finalize(self, self._connection.close)
        for statement in ("PRAGMA journal_mode = OFF", *schema, "BEGIN"):  # it need never commit
            self.run(statement)

    def run(self, statement: str, *values: object) -> list[Any]:
        with _as_os_error():
            return self._connection.execute(statement, values).fetchall()

    def run_for_each(self, statement: str, rows: Iterable[tuple[object, ...]]) -> int:
        """Run a statement with each row of values, and return how many rows it changed."""
        with _as_os_error():
            return self._connection.executemany(statement, rows).rowcount


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise OSError(f"cannot use a temporary file: {error}; TMPDIR says where") from None


class Spool(Generic[T]):
    """A spool is a list that can only be appended to and iterated over.

    >>> spool = Spool()
    >>> spool.extend(range(2_500))
    >>> len(spool), list(spool) == list(range(2_500))
    (2500, True)
    """

    def __init__(self) -> None:
        self._latest: list[T] = []
        self._pages = 0

    def __len__(self) -> int:
        return self._pages * ITEMS_IN_MEMORY + len(self._latest)

    def __iter__(self) -> Iterator[T]:
        for number in range(self._pages):
            [(page,)] = self._scratch.run("SELECT items FROM pages WHERE number = ?", number)
            yield from pickle.loads(page)
        yield from self._latest

    def append(self, item: T) -> None:
        self._latest.append(item)
        if len(self._latest) == ITEMS_IN_MEMORY:
            page = pickle.dumps(self._latest)
            self._scratch.run("INSERT INTO pages VALUES (?, ?)", self._pages, page)
            self._latest, self._pages = [], self._pages + 1

    def extend(self, items: Iterable[T]) -> None:
        for item in items:
            self.append(item)

    @cached_property
    def _scratch(self) -> Scratch:
        return Scratch("CREATE TABLE pages (number INTEGER PRIMARY KEY, items BLOB)")


class NumberSet:
    """This set of integers takes a bit for each, as long as they lie close together.

    >>> numbers = NumberSet()
    >>> numbers.add(2**40)
    >>> 2**40 in numbers, 0 in numbers
    (True, False)
    """

    def __init__(self) -> None:
        self._words: dict[int, int] = {}

    def __contains__(self, number: int) -> bool:
        word, bit = divmod(number, 512)
        return bool(self._words.get(word, 0) >> bit & 1)

    def add(self, number: int) -> None:
        word, bit = divmod(number, 512)
        self._words[word] = self._words.get(word, 0) | 1 << bit
