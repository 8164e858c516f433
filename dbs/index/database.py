"""Opening the index: privately, at today's revision, and never someone else's database."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import sqlalchemy as sa

from dbs.index.records import IndexUnusableError, QueryError
from dbs.index.tables import properties

MIGRATIONS = Path(__file__).with_name("migrations")
REVISION = max(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
BUSY_SECONDS = 60
STEPS_BETWEEN_SIGNALS = 100_000
READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}


@contextmanager
def open_index(path: Path, create: bool = False) -> Iterator[sa.Engine]:
    """An engine whose transactions may write."""
    if create and not path.exists():
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600)
    if create and path.is_file() and path.stat().st_size == 0:
        path.chmod(0o600)  # SQLite gives its journal the same mode
    with _engine(path, "rw") as engine:
        with engine.connect() as connection:
            revision = _revision(connection, path, may_be_new=create)
            for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
                connection.exec_driver_sql(f"PRAGMA {pragma}")
        # A writer takes the lock at once: one that has read first cannot wait for it.
        sa.event.listen(engine, "begin", lambda begun: begun.exec_driver_sql("BEGIN IMMEDIATE"))
        if revision != REVISION:
            _upgrade(engine)
        yield engine


@contextmanager
def run_query(path: Path, sql: str) -> Iterator[tuple[list[str], Iterator[tuple[object, ...]]]]:
    """The column names and rows of a user's statement, which can only read."""
    with _engine(path, "ro") as engine, engine.connect() as connection:
        _revision(connection, path)
        driver = connection.connection.driver_connection
        assert driver is not None
        # Setting these up looks like a write to the authoriser.
        driver.execute("SELECT 1 FROM json_each('[]'), json_tree('[]')").fetchall()
        # A read-only connection could still write other files, by ATTACH or VACUUM INTO.
        driver.set_authorizer(_only_reading)
        driver.set_progress_handler(lambda: None, STEPS_BETWEEN_SIGNALS)  # lets Ctrl-C through
        try:
            cursor = driver.execute(sql)
            yield [column[0] for column in cursor.description or ()], cursor
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", None)
            if code == sqlite3.SQLITE_INTERRUPT:
                raise KeyboardInterrupt from None
            refused = code == sqlite3.SQLITE_AUTH
            raise QueryError("a query can only read" if refused else f"bad SQL: {error}") from None
        finally:
            driver.set_authorizer(None)


def get_property(connection: sa.Connection, name: str) -> str | None:
    value: str | None = connection.scalar(sa.select(properties.c.value).filter_by(name=name))
    return value


def set_property(connection: sa.Connection, name: str, value: str) -> None:
    connection.execute(properties.delete().where(properties.c.name == name))
    connection.execute(properties.insert().values(name=name, value=value))


@contextmanager
def _engine(path: Path, mode: str) -> Iterator[sa.Engine]:
    if not path.is_file():
        raise IndexUnusableError(f"no index at {path}")
    # Not `as_uri`: SQLite takes a Windows server's name only as a part of the path.
    rooted = "/" + path.absolute().as_posix().removeprefix("/")
    address = f"file://{quote(os.fsencode(rooted))}?mode={mode}"
    # SQLite cannot make its journal in a read-only folder. With none there, the file is whole.
    before = _state(path)
    is_frozen = mode == "ro" and not before[0] and not os.access(path.resolve().parent, os.W_OK)
    address += "&immutable=1" if is_frozen else ""
    engine = sa.create_engine(
        "sqlite://",
        creator=lambda: sqlite3.connect(address, BUSY_SECONDS, isolation_level=None, uri=True),
        poolclass=sa.StaticPool,
        hide_parameters=True,
    )
    try:
        yield engine
        if is_frozen and _state(path) != before:
            raise OSError(f"the index {path} was written to while it was read: ask again")
    except sa.exc.OperationalError as error:
        raise OSError(f"cannot use the index {path}: {error.orig}") from error
    except sa.exc.DatabaseError as error:
        raise IndexUnusableError(f"{path} is not a Drivesift index: {error.orig}") from error
    finally:
        engine.dispose()


def _state(path: Path) -> tuple[bool, int]:
    """Whether the index has a journal, and when it was last written."""
    return Path(f"{path.resolve()}-wal").exists(), path.stat().st_mtime_ns


def _revision(connection: sa.Connection, path: Path, may_be_new: bool = False) -> str | None:
    tables = sa.inspect(connection).get_table_names()
    if not tables and may_be_new:
        return None
    if properties.name not in tables:
        raise IndexUnusableError(f"{path} is not a Drivesift index")
    revision: str = connection.exec_driver_sql("SELECT * FROM alembic_version").scalar_one()
    if revision > REVISION:
        raise IndexUnusableError(f"{path} was made by a newer Drivesift")
    return revision


def _upgrade(engine: sa.Engine) -> None:
    from alembic import command, config  # slow to import, and seldom needed

    with engine.begin() as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(settings, "head")


def _only_reading(action: int, *_: str | None) -> int:
    return sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY
