"""Opens the index at today's revision: to write to it, to read it, or for a user's SQL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa

from dbs.index.address import Address, Server
from dbs.index.backend import Answer, Backend
from dbs.index.errors import IndexUnusableError
from dbs.index.revisions import REVISION, revision_of, upgrade
from dbs.index.schema import create_schema
from dbs.index.tables import properties
from dbs.private_files import create_file, temporary_folder


def backend_of(db: Address) -> Backend:
    """Give the functions for this address's sort of database."""
    if not isinstance(db, Server):
        from dbs.index import sqlite

        return sqlite
    try:
        from dbs.index import postgres
    except ImportError:
        raise IndexUnusableError(
            f"the index {db} needs the postgres extra: pip install 'drivesift[postgres]'"
        ) from None
    return postgres


@contextmanager
def open_index(db: Address, create: bool = False) -> Iterator[sa.Engine]:
    """Open an engine whose transactions may write, after creating or upgrading the tables."""
    with backend_of(db).writing(db, create) as engine:
        with engine.begin() as connection:
            if not (revision := revision_of(connection, db, may_be_new=create)):
                create_schema(connection)
            elif revision != REVISION:
                upgrade(connection)
        yield engine


@contextmanager
def snapshot(db: Address) -> Iterator[sa.Connection]:
    """Open the index as it is now. It is only read, unless an older Drivesift made it."""
    with backend_of(db).reading(db) as connection:
        if revision_of(connection, db) == REVISION:
            yield connection
            return
    with _upgraded(db) as current, backend_of(db).reading(current) as connection:
        if revision_of(connection, db) != REVISION:
            raise IndexUnusableError(
                f"an older Drivesift made {db}: run any command on it once as its owner"
            )
        yield connection


@contextmanager
def run_query(db: Address, sql: str, parameters: Sequence[object] = ()) -> Iterator[Answer]:
    """Give the column names and rows of one statement, which can only read."""
    with _upgraded(db) as current, backend_of(db).asking(current, sql, parameters) as answer:
        yield answer


def get_property(connection: sa.Connection, name: str) -> str | None:
    value: str | None = connection.scalar(sa.select(properties.c.value).filter_by(name=name))
    return value


def set_property(connection: sa.Connection, name: str, value: str) -> None:
    connection.execute(properties.delete().where(properties.c.name == name))
    connection.execute(properties.insert().values(name=name, value=value))


@contextmanager
def _upgraded(db: Address) -> Iterator[Address]:
    """Upgrade an older index for a reader. Of a file that cannot be written, upgrade a copy.

    A server that refuses the upgrade is left as it is.
    """
    if not _is_current(db):
        with suppress(OSError, IndexUnusableError), open_index(db):
            pass
        if isinstance(db, Path) and not _is_current(db):
            with temporary_folder() as folder:
                create_file(copy := folder / db.name)
                with backend_of(db).reading(db) as connection:
                    # Not through SQLAlchemy, which would begin a transaction.
                    connection.connection.cursor().execute("VACUUM INTO ?", [str(copy)])
                with open_index(copy):
                    pass
                yield copy
            return
    yield db


def _is_current(db: Address) -> bool:
    with backend_of(db).reading(db) as connection:
        return revision_of(connection, db) == REVISION
