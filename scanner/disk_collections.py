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
    """A spool gives its items back by falling rank, and those of one rank as they were appended.

    >>> spool = Spool()
    >>> for number in range(2_500):
    ...     spool.append(number, rank=number % 3)
    >>> len(spool), list(spool) == sorted(range(2_500), key=lambda number: -(number % 3))
    (2500, True)
    """

    def __init__(self) -> None:
        self._latest: dict[int, list[T]] = {}  # by rank
        self._ranks_on_disk: set[int] = set()
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[T]:
        query = "SELECT rowid, items FROM pages WHERE rank = ? AND rowid > ? ORDER BY rowid LIMIT 1"
        for rank in sorted({*self._ranks_on_disk, *self._latest}, reverse=True):
            last = 0
            while rank in self._ranks_on_disk and (rows := self._scratch.run(query, rank, last)):
                [(last, page)] = rows
                yield from pickle.loads(page)
            yield from self._latest.get(rank, ())

    def append(self, item: T, rank: int = 0) -> None:
        self._latest.setdefault(rank, []).append(item)
        self._count += 1
        if self._count % ITEMS_IN_MEMORY == 0:
            pages = ((each, pickle.dumps(items)) for each, items in self._latest.items())
            self._scratch.run_for_each("INSERT INTO pages VALUES (?, ?)", pages)
            self._ranks_on_disk.update(self._latest)
            self._latest = {}

    @cached_property
    def _scratch(self) -> Scratch:
        return Scratch(
            "CREATE TABLE pages (rank INTEGER, items BLOB)", "CREATE INDEX ranks ON pages (rank)"
        )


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
