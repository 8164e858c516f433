"""Opening the index, at today's revision: to write to it, to read it, or for a user's SQL."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import sqlalchemy as sa

from dbs.index.address import Address
from dbs.index.backend import Answer, backend_of
from dbs.index.revisions import REVISION, revision_of, upgrade
from dbs.index.schema import create_schema
from dbs.index.tables import properties


@contextmanager
def open_index(db: Address, create: bool = False) -> Iterator[sa.Engine]:
    """An engine whose transactions may write."""
    with backend_of(db).writing(db, create) as engine:
        with engine.begin() as connection:
            if not (revision := revision_of(connection, db, may_be_new=create)):
                create_schema(connection)
            elif revision != REVISION:
                upgrade(connection)
        yield engine


@contextmanager
def snapshot(db: Address) -> Iterator[sa.Connection]:
    """The index as it is now. It is only read, unless an older Drivesift made it."""
    with backend_of(db).reading(db) as connection:
        if revision_of(connection, db) != REVISION:
            connection.rollback()
            with open_index(db):
                pass
        yield connection


def run_query(db: Address, sql: str) -> AbstractContextManager[Answer]:
    """The column names and rows of one statement, which can only read."""
    return backend_of(db).asking(db, sql)


def get_property(connection: sa.Connection, name: str) -> str | None:
    value: str | None = connection.scalar(sa.select(properties.c.value).filter_by(name=name))
    return value


def set_property(connection: sa.Connection, name: str, value: str) -> None:
    connection.execute(properties.delete().where(properties.c.name == name))
    connection.execute(properties.insert().values(name=name, value=value))
