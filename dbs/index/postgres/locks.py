"""A lock is an advisory lock of the connection that writes, so nothing is written without it."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from dbs.index.address import Server
from dbs.index.backend import TakeLock
from dbs.index.records import short_key

# Shared, since the server may not have noticed yet that an earlier connection is lost.
TAKE = sa.text("SELECT pg_advisory_lock_shared(:key)")
IS_LOCKED = sa.text("""
    SELECT EXISTS (
        SELECT FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1
        AND (classid::bigint << 32 | objid::bigint) = :key
    )""")


@contextmanager
def lock(db: Server, name: str) -> Iterator[TakeLock]:
    yield lambda connection: connection.execute(TAKE, {"key": short_key(name)}).close()


def is_locked(db: Server, connection: sa.Connection, name: str) -> bool:
    return bool(connection.scalar(IS_LOCKED, {"key": short_key(name)}))


def clear_lock(db: Server, name: str) -> None:
    """Do nothing, since the server releases the locks of a lost connection."""
