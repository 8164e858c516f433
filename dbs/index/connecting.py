"""Connections to the index's file, and telling it from someone else's database."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import sqlalchemy as sa

from dbs.index.records import IndexUnusableError
from dbs.index.tables import properties

MIGRATIONS = Path(__file__).with_name("migrations")
REVISION = max(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
BUSY_SECONDS = 60
UNLOCKED = "mode=ro&immutable=1"


@contextmanager
def engine_for(path: Path, options: str) -> Iterator[sa.Engine]:
    """With the options of an SQLite URI. Errors come out as ones that name the index."""
    _check_exists(path)
    # Not `as_uri`: SQLite takes a Windows server's name only as a part of the path.
    rooted = "/" + path.absolute().as_posix().removeprefix("/")
    address = f"file://{quote(os.fsencode(rooted))}?{options}"
    engine = sa.create_engine(
        "sqlite://",
        creator=lambda: sqlite3.connect(address, BUSY_SECONDS, isolation_level=None, uri=True),
        poolclass=sa.StaticPool,
        hide_parameters=True,
    )
    try:
        yield engine
    except sa.exc.OperationalError as error:
        raise OSError(f"cannot use the index {path}: {error.orig}") from error
    except sa.exc.DatabaseError as error:
        is_damaged = getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_CORRUPT
        what = "is damaged" if is_damaged else "is not a Drivesift index"
        raise IndexUnusableError(f"{path} {what}: {error.orig}") from error
    finally:
        engine.dispose()


@contextmanager
def reading(path: Path) -> Iterator[tuple[sa.Connection, Callable[[], None]]]:
    """A connection that cannot write, and a check that all that it has read so far is sound.

    The check is made at the end. Whoever hands rows on before then must make it first.
    """
    _check_exists(path)
    _, has_journal = before = _state(path)
    # SQLite cannot make its journal in a read-only folder. With none there the file is whole,
    # but no lock keeps another account from starting to write to it.
    is_unlocked = not has_journal and not os.access(path.resolve().parent, os.W_OK)

    def check() -> None:
        if is_unlocked and _state(path) != before:
            raise OSError(f"the index {path} was written to while it was read: ask again")

    if not has_journal:
        _refuse_foreign(path, before)
    options = UNLOCKED if is_unlocked else "mode=ro"
    try:
        with engine_for(path, options) as engine, engine.connect() as connection:
            yield connection, check
    finally:
        check()  # after an error too, which half-written pages may have caused


def revision_of(connection: sa.Connection, path: Path, may_be_new: bool = False) -> str | None:
    tables = sa.inspect(connection).get_table_names()
    if not tables and may_be_new:
        return None
    if not {properties.name, "alembic_version"} <= set(tables):
        raise IndexUnusableError(f"{path} is not a Drivesift index")
    revision: str = connection.exec_driver_sql("SELECT * FROM alembic_version").scalar_one()
    if revision > REVISION:
        raise IndexUnusableError(f"{path} was made by a newer Drivesift")
    return revision


def _refuse_foreign(path: Path, before: tuple[int, bool]) -> None:
    """Without a lock, which would leave a journal beside someone else's database."""
    try:
        with engine_for(path, UNLOCKED) as engine, engine.connect() as connection:
            revision_of(connection, path)
    except IndexUnusableError:
        if _state(path) == before:  # or a writer has just begun, and the locked read decides
            raise


def _check_exists(path: Path) -> None:
    if not path.is_file():
        raise IndexUnusableError(f"no index at {path}")


def _state(path: Path) -> tuple[int, bool]:
    """When the file was last written, and then whether a writer may be at work on it."""
    return path.stat().st_mtime_ns, Path(f"{path.resolve()}-wal").exists()
