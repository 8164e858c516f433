"""Runs a user's SQL on PostgreSQL, and lets it only read. Values come out as from SQLite."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

import psycopg
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Loader

from dbs.index.address import Server
from dbs.index.backend import Answer
from dbs.index.errors import ONLY_READS, QueryError
from dbs.index.postgres.connecting import cause_of, reading
from dbs.index.revisions import revision_of

ROWS_A_FETCH = 5_000
# A cursor is one SELECT and nothing else, and a transaction that has read cannot become one that
# writes. But a superuser's SELECT could still write files; with this, only on purpose.
GIVE_UP_POWERS = """
    SELECT set_config('role', 'pg_read_all_data', true) WHERE current_setting('is_superuser')::bool
"""
REFUSALS = (psycopg.errors.ReadOnlySqlTransaction, psycopg.errors.ActiveSqlTransaction)


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


def _time(text: str) -> str:
    """Write a time as SQLite stores it.

    >>> _time("2031-03-14 09:30:00.25+00"), _time("infinity")
    ('2031-03-14 09:30:00.250000', 'infinity')
    """
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None).isoformat(" ", "microseconds")
    except ValueError:
        return text


# Any other type stays the text that the server made of it.
READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(["int2", "int4", "int8", "numeric"], _number),
    **dict.fromkeys(["float4", "float8"], float),
    **dict.fromkeys(["timestamp", "timestamptz"], _time),
    "bool": lambda text: int(text == "t"),
    "bytea": lambda text: bytes.fromhex(text.removeprefix("\\x")),
}


class _Plain(Loader):
    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        known = psycopg.adapters.types.get(oid)
        self._read = READERS.get(known.name, str) if known and known.oid == oid else str

    def load(self, data: Buffer) -> object:
        return self._read(str(data, "utf-8"))


@contextmanager
def asking(db: Server, sql: str, parameters: Sequence[object]) -> Iterator[Answer]:
    with reading(db) as connection:
        revision_of(connection, db)
        session = connection.connection.driver_connection
        assert session is not None
        session.execute(GIVE_UP_POWERS)
        try:
            with psycopg.RawServerCursor(session, "answer") as cursor:
                for oid in (oid for it in cursor.adapters.types for oid in (it.oid, it.array_oid)):
                    cursor.adapters.register_loader(oid, _Plain)
                cursor.itersize = ROWS_A_FETCH
                cursor.execute(sql, parameters)
                yield [column.name for column in cursor.description or ()], iter(cursor)
        except psycopg.Error as error:
            if session.broken:
                raise
            raise QueryError(_why_refused(error)) from None


def _why_refused(error: psycopg.Error) -> str:
    cause = cause_of(error)
    if isinstance(error, REFUSALS):
        return f"{ONLY_READS}: {cause}"
    is_syntax = isinstance(error, psycopg.errors.SyntaxError)
    return f"bad SQL: {cause}" + (f"; {ONLY_READS}, with one SELECT" if is_syntax else "")
