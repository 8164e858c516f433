"""The protocol for all that SQLite and PostgreSQL do differently. Each has a package of its own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

import sqlalchemy as sa

BUSY_SECONDS = 60  # for which a writer waits for its turn

Rows = Iterator[tuple[Any, ...]]
Answer = tuple[list[str], Rows]  # the names of the columns first
TakeLock = Callable[[sa.Connection], None]


class Backend(Protocol):
    """The functions of one sort of database. `db` is its address, which errors name."""

    def exists(self, db: Any) -> bool:
        """Tell whether anything is at this address yet."""

    def writing(self, db: Any, create: bool) -> AbstractContextManager[sa.Engine]:
        """Open an engine whose transactions take turns with those of all other writers."""

    def reading(self, db: Any) -> AbstractContextManager[sa.Connection]:
        """Open a connection whose transactions each see one moment, and hold no writer up."""

    def asking(
        self, db: Any, sql: str, parameters: Sequence[object]
    ) -> AbstractContextManager[Answer]:
        """Run one statement of a user's, which can only read."""

    def lock(self, db: Any, name: str) -> AbstractContextManager[TakeLock]:
        """Hold a lock that ends with its process. It must be taken anew with each connection."""

    def is_locked(self, db: Any, connection: sa.Connection, name: str) -> bool: ...

    def clear_lock(self, db: Any, name: str) -> None:
        """Remove what a crash left of a lock."""
