"""A lock is a file beside the index, which its process keeps locked.

SQLite does the locking: it works on every system, and a forked worker does not inherit it.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa

from dbs.index.backend import TakeLock
from dbs.index.sqlite.connecting import address_of
from dbs.private_files import create_file


@contextmanager
def lock(db: Path, name: str) -> Iterator[TakeLock]:
    create_file(_file(db, name), exist_ok=True)
    try:
        with closing(sqlite3.connect(_file(db, name), isolation_level=None)) as connection:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN EXCLUSIVE")
            yield lambda _: None  # it is taken already, and is never lost
    finally:
        clear_lock(db, name)


def is_locked(db: Path, connection: sa.Connection, name: str) -> bool:
    address = address_of(_file(db, name), "mode=ro")
    try:
        with closing(sqlite3.connect(address, timeout=0, uri=True)) as other:
            other.execute("PRAGMA schema_version")
    except sqlite3.OperationalError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def clear_lock(db: Path, name: str) -> None:
    _file(db, name).unlink(missing_ok=True)


def _file(db: Path, name: str) -> Path:
    return Path(f"{db.resolve()}-lock-{name}")
