"""Runs a user's SQL on SQLite, and lets it only read."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from dbs.index.backend import Answer, Rows
from dbs.index.errors import ONLY_READS, QueryError
from dbs.index.revisions import revision_of
from dbs.index.sqlite.connecting import checked_reading

STEPS_BETWEEN_SIGNALS = 100_000
ROWS_A_CHECK = 100
READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}


@contextmanager
def asking(db: Path, sql: str, parameters: Sequence[object]) -> Iterator[Answer]:
    with checked_reading(db) as (connection, check):
        revision_of(connection, db)
        driver = connection.connection.driver_connection
        assert driver is not None
        # Setting these up looks like a write to the authoriser.
        driver.execute("SELECT 1 FROM json_each('[]'), json_tree('[]')").fetchall()
        # A read-only connection could still write other files, by ATTACH or VACUUM INTO.
        driver.set_authorizer(_only_reading)
        driver.set_progress_handler(lambda: None, STEPS_BETWEEN_SIGNALS)  # lets Ctrl-C through
        by_name = {str(number): value for number, value in enumerate(parameters, 1)}
        try:
            with closing(driver.execute(sql, by_name)) as cursor:  # an open one holds the index
                yield [column[0] for column in cursor.description or ()], _checked(cursor, check)
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", None)
            if code == sqlite3.SQLITE_INTERRUPT:
                raise KeyboardInterrupt from None
            refused = code == sqlite3.SQLITE_AUTH
            raise QueryError(ONLY_READS if refused else f"bad SQL: {error}") from None
        finally:
            driver.set_authorizer(None)


def _checked(cursor: sqlite3.Cursor, check: Callable[[], None]) -> Rows:
    while rows := cursor.fetchmany(ROWS_A_CHECK):
        check()
        yield from rows


def _only_reading(action: int, *_: str | None) -> int:
    return sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY
