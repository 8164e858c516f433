"""One scan or watcher at a time for each root of an index.

A claim holds while its process keeps a file beside the index locked, so none outlives a crash.
SQLite does the locking: it works on every system, and a forked worker does not inherit it.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from secrets import token_hex

import sqlalchemy as sa

from dbs.index.roots import Claim, add_claim, list_claims, remove_claims
from scanner.drive.mounts import is_within
from scanner.drive.walk import stored_path
from scanner.errors import UsageError


@contextmanager
def claimed(engine: sa.Engine, db: Path, roots: Sequence[str], command: str) -> Iterator[None]:
    lock = token_hex(8)
    with _locked(_lock_file(db, lock)):
        with engine.begin() as connection:
            for other in list_claims(connection):
                if not is_held(db, other):
                    remove_claims(connection, other.lock)
                    _lock_file(db, other.lock).unlink(missing_ok=True)
                elif any(overlap(stored_path(root), other.root) for root in roots):
                    raise UsageError(f"a {other.command} of {other.root} into {db} is running")
            for root in roots:
                add_claim(connection, Claim(stored_path(root), command, lock))
        try:
            yield
        finally:
            with suppress(sa.exc.OperationalError), engine.begin() as connection:
                remove_claims(connection, lock)


def is_held(db: Path, claim: Claim) -> bool:
    address = _lock_file(db, claim.lock).as_uri() + "?mode=ro"
    try:
        with closing(sqlite3.connect(address, timeout=0, uri=True)) as connection:
            connection.execute("PRAGMA schema_version")
    except sqlite3.OperationalError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def overlap(one: str, other: str) -> bool:
    return is_within(one, other) or is_within(other, one)


def _lock_file(db: Path, lock: str) -> Path:
    return Path(f"{db.resolve()}-lock-{lock}")


@contextmanager
def _locked(file: Path) -> Iterator[None]:
    file.touch(0o600)
    try:
        with closing(sqlite3.connect(file, isolation_level=None)) as connection:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN EXCLUSIVE")
            yield
    finally:
        file.unlink(missing_ok=True)
