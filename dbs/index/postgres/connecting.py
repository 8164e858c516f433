"""Connects to the server. Writers take turns, as they do in SQLite."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import cast

import psycopg
import sqlalchemy as sa
from psycopg.errors import DuplicateTable, InsufficientPrivilege, ReadOnlySqlTransaction

from dbs.index.address import Server
from dbs.index.errors import IndexUnusableError
from dbs.index.postgres.sessions import is_refusal, log_in

# So a transaction sees all that those before it wrote, and alerts are numbered in their order.
TAKE_TURN = "SELECT pg_advisory_xact_lock(hashtext('drivesift'), hashtext(current_schema()))"
# Autovacuum would measure them too, but not before a report that follows the scan at once, for
# which the server would then read all findings anew for each batch of files.
GROWN_TABLES = """
    SELECT oid::regclass::text FROM pg_class
    WHERE relkind = 'r' AND relnamespace = quote_ident(current_schema())::regnamespace
    AND pg_relation_size(oid) > 2 * (relpages + 10) * current_setting('block_size')::bigint"""
CALLERS_TO_MEND = (InsufficientPrivilege, ReadOnlySqlTransaction, DuplicateTable)


def exists(db: Server) -> bool:
    with reading(db) as connection:
        return bool(sa.inspect(connection).get_table_names())


@contextmanager
def writing(db: Server, create: bool) -> Iterator[sa.Engine]:
    with _engine_for(db, "READ COMMITTED") as engine:
        sa.event.listen(engine, "begin", lambda begun: begun.exec_driver_sql(TAKE_TURN))
        yield engine
        with suppress(sa.exc.OperationalError), engine.begin() as connection:
            for table in connection.exec_driver_sql(GROWN_TABLES).scalars().all():
                connection.exec_driver_sql(f"ANALYZE {table}")


@contextmanager
def reading(db: Server) -> Iterator[sa.Connection]:
    with _engine_for(db, "REPEATABLE READ") as engine, engine.connect() as connection:
        yield connection.execution_options(postgresql_readonly=True)


def cause_of(error: psycopg.Error) -> str:
    """Give an error's cause in one line, without the details, which may quote a row."""
    return error.diag.message_primary or str(error).partition("\n")[0]


@contextmanager
def _engine_for(db: Server, isolation: str) -> Iterator[sa.Engine]:
    """Open an engine of one connection, which is made anew once an error shows it to be lost."""
    engine = sa.create_engine(
        "postgresql+psycopg://",
        creator=lambda: log_in(db),
        poolclass=sa.StaticPool,
        isolation_level=isolation,
        use_native_hstore=False,
        hide_parameters=True,
    )
    is_logged_in = False
    try:
        engine.connect().close()
        is_logged_in = True
        yield engine
    except (sa.exc.DBAPIError, psycopg.Error) as raised:
        error = cast("psycopg.Error", getattr(raised, "orig", raised))
        is_wrong = isinstance(error, CALLERS_TO_MEND) or (
            not is_logged_in and is_refusal(db, error)
        )
        sort = IndexUnusableError if is_wrong else OSError
        raise sort(f"cannot use the index {db}: {cause_of(error)}") from None
    finally:
        engine.dispose()
