"""What is particular to an index on a server."""

import os
import signal
from concurrent.futures import ProcessPoolExecutor
from urllib.parse import quote

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from dbs.index import alerts, fixes, history, roots  # noqa: F401  (they declare tables too)
from dbs.index.address import Server
from dbs.index.database import (
    backend_of,
    get_property,
    open_index,
    run_query,
    set_property,
    snapshot,
)
from dbs.index.errors import IndexUnusableError, QueryError
from dbs.index.tables import metadata
from tests.indexes import plain_sql
from tests.scanner.watch.daemons import until

pytestmark = pytest.mark.index_in("postgres")

COLUMNS = """
    SELECT table_name, column_name, data_type, collation_name FROM information_schema.columns
    WHERE table_schema = 'public' AND table_name != 'alembic_version'"""


@pytest.fixture
def index(db):
    with open_index(db, create=True):
        return db


def answer(db, sql):
    with run_query(db, sql) as (_, rows):
        return list(rows)


def count_up(db):
    with open_index(db, create=True) as engine:
        for _ in range(20):
            with engine.begin() as connection:
                set_property(connection, "n", str(int(get_property(connection, "n") or 0) + 1))


def test_the_migrations_make_the_columns_that_the_code_uses(index):
    with open_index(index) as engine, engine.connect() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), metadata)
    assert {each[1].name for each in differences} == {
        "ix__decided_files_decision",
        "ix__files_doubtful",
        "ix__files_flagged",
        None,
    }
    columns = plain_sql(index, COLUMNS)
    assert {collation for *_, sort, collation in columns if sort == "text"} == {"C"}
    numbers = {sort for _, name, sort, _ in columns if name.endswith("id") and sort != "text"}
    assert numbers == {"bigint"}


def test_writers_take_turns_from_the_first_migration_on(db):
    with ProcessPoolExecutor(3) as pool:
        list(pool.map(count_up, [db] * 3))
    assert answer(db, "SELECT value FROM _properties") == [("60",)]


def test_a_table_that_has_grown_is_measured_at_once(index):
    with open_index(index) as engine, engine.begin() as connection:
        connection.exec_driver_sql("INSERT INTO _mounts SELECT generate_series(1, 10000)")
    assert plain_sql(index, "SELECT reltuples FROM pg_class WHERE relname = '_mounts'") == [(1e4,)]


def test_a_snapshot_stays_as_it_was(index):
    with snapshot(index) as connection:
        count_up(index)
        assert get_property(connection, "n") is None


def test_a_lock_ends_with_its_process_though_a_child_lives_on(index):
    backend, name, (gate, opener) = backend_of(index), "f" * 16, os.pipe()

    def is_locked():
        with snapshot(index) as connection:
            return backend.is_locked(index, connection, name)

    if not (holder := os.fork()):
        try:
            with open_index(index) as engine, backend.lock(index, name) as take:
                with engine.begin() as connection:
                    take(connection)
                os.fork()
                os.close(opener)
                os.read(gate, 1)
        finally:
            os._exit(0)
    until(is_locked)
    os.kill(holder, signal.SIGKILL)
    os.waitpid(holder, 0)
    until(is_locked, False)
    os.close(opener)
    os.close(gate)


def test_a_query_writes_nothing_even_for_a_superuser(postgres, database, index):
    count_up(index)
    admin, file = Server(postgres.url(database, "admin")), postgres.folder / "written"
    for sql in [
        "DELETE FROM _properties",
        "DROP VIEW flagged",
        "SELECT 1; DELETE FROM _properties",
        "SELECT 1; COMMIT; BEGIN READ WRITE; DELETE FROM _properties; COMMIT",
        "WITH gone AS (DELETE FROM _properties RETURNING 1) SELECT * FROM gone",
        "SET TRANSACTION READ WRITE",
        "SELECT set_config('transaction_read_only', 'off', true)",
        "SELECT * INTO copied FROM _properties",
        "SELECT * FROM _properties FOR UPDATE",
        "SELECT nextval('_files_id_seq')",
        f"COPY _properties TO '{file}'",
        f"SELECT lo_export(lo_create(0), '{file}')",
    ]:
        for db in (index, admin):
            with pytest.raises(QueryError):
                answer(db, sql)
    assert answer(admin, "SELECT value FROM _properties;") == [("20",)]
    assert not file.exists()


def test_a_query_gives_plain_values_in_utc(index):
    assert answer(
        index,
        """SELECT '100%', true, 2::numeric, 0.5, '\\x00ff'::bytea, NULL, '{"a": 1}'::json, ARRAY[1],
                  interval '1 day', timestamptz '2031-03-14 09:30+01', date '2031-03-14'""",
    ) == [
        (
            *("100%", 1, 2, 0.5, b"\0\xff", None, '{"a": 1}', "{1}"),
            *("1 day", "2031-03-14 08:30:00.000000", "2031-03-14"),
        )
    ]


def test_someone_elses_tables_are_left_alone_and_a_schema_beside_them_will_do(db):
    plain_sql(db, "CREATE TABLE alembic_version AS SELECT 'theirs' AS version_num")
    with pytest.raises(IndexUnusableError, match="schema of its own"):
        count_up(db)
    plain_sql(db, "CREATE SCHEMA audit")
    beside = Server(f"{db.secret_url}?options={quote('-c search_path=audit,public')}")
    count_up(beside)
    assert answer(beside, "SELECT value FROM _properties") == [("20",)]
    assert plain_sql(db, "SELECT * FROM alembic_version") == [("theirs",)]
    assert len(plain_sql(db, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")) == 1


def test_another_role_reads_only_once_it_is_allowed_to(postgres, database, index):
    stranger = Server(postgres.url(database, "stranger"))
    with pytest.raises(IndexUnusableError, match="permission denied"):
        answer(stranger, "SELECT * FROM documents")
    plain_sql(index, "GRANT SELECT ON ALL TABLES IN SCHEMA public TO stranger")
    assert answer(stranger, "SELECT * FROM documents") == []
    with pytest.raises(IndexUnusableError, match="permission denied"):
        count_up(stranger)
