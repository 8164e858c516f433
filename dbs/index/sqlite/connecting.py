"""Connects to the index's file, and tells it from someone else's database."""

import os
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from urllib.parse import quote

import sqlalchemy as sa

from dbs.index.backend import BUSY_SECONDS
from dbs.index.errors import IndexUnusableError
from dbs.index.revisions import revision_of
from dbs.private_files import create_file, ensure_folder, make_private

UNLOCKED = "mode=ro&immutable=1"
WRITERS_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = NORMAL",
    "foreign_keys = ON",
    "cache_size = -64000",  # kilobytes. Hashes fall all over their indexes
)


def exists(db: Path) -> bool:
    return db.exists()


@contextmanager
def writing(db: Path, create: bool) -> Iterator[sa.Engine]:
    if create and not db.exists():
        ensure_folder(db.parent)
        create_file(db.resolve(), exist_ok=True)
    elif create and db.is_file() and db.stat().st_size == 0:
        make_private(db)
    with _engine_for(db, "mode=rw") as engine:
        with engine.connect() as connection:
            revision_of(connection, db, may_be_new=create)  # someone else's keeps its journal mode
            for pragma in WRITERS_PRAGMAS:
                connection.exec_driver_sql(f"PRAGMA {pragma}")
        # A writer takes the lock at once: one that has read first cannot wait for it.
        sa.event.listen(engine, "begin", lambda begun: begun.exec_driver_sql("BEGIN IMMEDIATE"))
        yield engine


@contextmanager
def reading(db: Path) -> Iterator[sa.Connection]:
    with checked_reading(db) as (connection, _):
        sa.event.listen(connection, "begin", lambda begun: begun.exec_driver_sql("BEGIN"))
        yield connection


def address_of(path: Path, options: str) -> str:
    """Make SQLite's URI. `as_uri` will not do, as a Windows server must be a part of the path."""
    rooted = "/" + path.absolute().as_posix().removeprefix("/")
    return f"file://{quote(os.fsencode(rooted))}?{options}"


@contextmanager
def _engine_for(path: Path, options: str) -> Iterator[sa.Engine]:
    """Open an engine with the options of an SQLite URI. Its errors name the index."""
    _check_exists(path)
    address = address_of(path, options)
    engine = sa.create_engine(
        "sqlite://",
        creator=lambda: sqlite3.connect(address, BUSY_SECONDS, isolation_level=None, uri=True),
        poolclass=sa.StaticPool,
        hide_parameters=True,
    )
    try:
        with nullcontext() if options == UNLOCKED else _journals_guarded(path):
            yield engine
    except sa.exc.OperationalError as error:
        raise OSError(f"cannot use the index {path}: {error.orig}") from error
    except sa.exc.DatabaseError as error:
        is_damaged = getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_CORRUPT
        what = "is damaged" if is_damaged else "is not a Drivesift index"
        raise IndexUnusableError(f"{path} {what}: {error.orig}") from error
    finally:
        engine.dispose()


if sys.platform == "win32":
    from dbs.private_files import temporary_file
    from dbs.private_files.windows import held_with_acl_of

    @contextmanager
    def _journals_guarded(db: Path) -> Iterator[None]:
        """Make the files that SQLite keeps beside the index, since its own get the folder's ACL.

        They are held open, or a process that closes the index could delete them before they are
        used. SQLite takes an empty journal for none.
        """
        journals = [Path(f"{db.resolve()}{ending}") for ending in ("-wal", "-shm")]
        try:
            with ExitStack() as held:
                for journal in journals:
                    held.enter_context(held_with_acl_of(db, journal))
                yield
        finally:
            for journal in journals:
                with suppress(OSError):  # Windows refuses while it is in use
                    if journal.stat().st_size == 0:
                        journal.unlink()

    def _is_writable(folder: Path) -> bool:
        """Try it, since `os.access` looks at no ACL."""
        try:
            temporary_file(folder).close()
        except OSError:
            return False
        return True

else:

    def _journals_guarded(db: Path) -> AbstractContextManager[None]:
        """Do nothing: here SQLite gives the files beside the index the index's own mode."""
        return nullcontext()

    def _is_writable(folder: Path) -> bool:
        return os.access(folder, os.W_OK)


@contextmanager
def checked_reading(path: Path) -> Iterator[tuple[sa.Connection, Callable[[], None]]]:
    """Give a connection that cannot write, and a check that all it has read so far is sound.

    The check is made at the end. Whoever hands rows on before then must make it first.
    """
    _check_exists(path)
    _, has_journal = before = _state(path)
    # SQLite cannot make its journal in a read-only folder. With none there the file is whole,
    # but no lock keeps another account from starting to write to it.
    is_unlocked = not has_journal and not _is_writable(path.resolve().parent)

    def check() -> None:
        if is_unlocked and _state(path) != before:
            raise OSError(f"the index {path} was written to while it was read: ask again")

    if not has_journal:
        _refuse_foreign(path, before)
    options = UNLOCKED if is_unlocked else "mode=ro"
    try:
        with _engine_for(path, options) as engine, engine.connect() as connection:
            yield connection, check
    finally:
        check()  # after an error too, which half-written pages may have caused


def _refuse_foreign(path: Path, before: tuple[int, bool]) -> None:
    """Refuse someone else's database, without a lock that would leave a journal beside it."""
    try:
        with _engine_for(path, UNLOCKED) as engine, engine.connect() as connection:
            revision_of(connection, path)
    except IndexUnusableError:
        if _state(path) == before:  # or a writer has just begun, and the locked read decides
            raise


def _check_exists(path: Path) -> None:
    if not path.is_file():
        raise IndexUnusableError(f"no index at {path}")


def _state(path: Path) -> tuple[int, bool]:
    """Give when the file was last written, and whether a writer may be at work on it."""
    return path.stat().st_mtime_ns, Path(f"{path.resolve()}-wal").exists()
