"""All that SQLite and PostgreSQL do in different ways. Each has a package with these functions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

import sqlalchemy as sa

BUSY_SECONDS = 60  # for which a writer waits for its turn

Rows = Iterator[tuple[Any, ...]]
Answer = tuple[list[str], Rows]  # the names of the columns first
TakeLock = Callable[[sa.Connection], None]


class Backend(Protocol):
    """`db` is the sort of address that it was chosen for. Errors come out naming the index."""

    def exists(self, db: Any) -> bool:
        """Whether anything is there yet."""

    def writing(self, db: Any, create: bool) -> AbstractContextManager[sa.Engine]:
        """Its transactions take turns with those of all other writers."""

    def reading(self, db: Any) -> AbstractContextManager[sa.Connection]:
        """Each of its transactions sees the index at one moment, and holds no writer up."""

    def asking(
        self, db: Any, sql: str, parameters: Sequence[object]
    ) -> AbstractContextManager[Answer]:
        """Runs one statement of a user's, which can only read."""

    def lock(self, db: Any, name: str) -> AbstractContextManager[TakeLock]:
        """One that ends with its process. It must be taken anew with each new connection."""

    def is_locked(self, db: Any, connection: sa.Connection, name: str) -> bool: ...

    def clear_lock(self, db: Any, name: str) -> None:
        """Remove what a crash left of it."""
