import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from dbs.index import alerts, fixes, history, roots  # noqa: F401  (they declare tables too)
from dbs.index.database import open_index, run_query
from dbs.index.errors import IndexUnusableError, QueryError
from dbs.index.revisions import upgrade
from dbs.index.schema import SCHEMA, migrated_schema
from dbs.index.tables import metadata


@pytest.fixture
def index(tmp_path):
    with open_index(tmp_path / "an index #1%.db", create=True):
        return tmp_path / "an index #1%.db"


def test_the_migrations_make_the_tables_that_the_code_uses(index):
    with open_index(index) as engine, engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_new_index_is_what_the_migrations_make():
    assert SCHEMA.read_text("utf-8") == migrated_schema(), "run: python -m dbs.index.schema"


def test_an_index_of_the_first_revision_opens_whole(tmp_path):
    path = tmp_path / "old.db"
    with sa.create_engine(f"sqlite:///{path}", poolclass=sa.NullPool).begin() as connection:
        upgrade(connection, "0001")
    tables = ["documents", "flagged", "findings", "_dismissals", "_dismissed_values"]
    with closing(sqlite3.connect(path)) as old:
        old.executescript("""
            INSERT INTO _files (id, path, folder, status, reason, level, score, stale, digest)
            VALUES
                (1, '/d/a', '/d', 'scanned', NULL, 'high', 70, 1, 'aa'),
                (2, '/d/b', '/d', 'encrypted', 'a password is needed', NULL, NULL, 0, NULL);
            INSERT INTO _facts VALUES (1, 0, 'ff', 'CARD', '', '***', 'work', '', '', 'A1', 2, 1);
            INSERT INTO _dismissals VALUES (1, 'value', '***', 'ours', '2025-01-01 00:00:00');
            INSERT INTO _dismissed_values VALUES (1, 'ff');""")
        before = [old.execute(f"SELECT * FROM {table}").fetchall() for table in tables]
    with open_index(path), closing(sqlite3.connect(path)) as new:
        tables[3] = "(SELECT number, scope, subject, note, created, copies FROM dismissals)"
        after = [new.execute(f"SELECT * FROM {table}").fetchall() for table in tables]
    for number in (0, 1, 3):  # which have gained `dismissed` or `copies`
        before[number] = [(*row, False) for row in before[number]]
    for number in (0, 1):  # and `readers`, `type`, `state` and `assignee`
        before[number] = [(*row, None, None, "open", None) for row in before[number]]
    before[2] = [(*finding, False, "text") for finding in before[2]]
    assert all(before)
    assert after == before


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM _files",
        "DROP VIEW flagged",
        "PRAGMA user_version = 3",
        "ATTACH '{folder}/other.db' AS other",
        "VACUUM INTO '{folder}/other.db'",
        "SELECT 1; DELETE FROM _files",
    ],
)
def test_a_query_writes_nothing_anywhere(index, sql):
    before = index.read_bytes()
    with pytest.raises(QueryError), run_query(index, sql.format(folder=index.parent)):
        pass
    assert index.read_bytes() == before
    assert not (index.parent / "other.db").exists()


def test_someone_elses_database_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "theirs.db"
    with closing(sqlite3.connect(path)) as theirs:
        theirs.execute("CREATE TABLE orders (id)")
    before = path.read_bytes()
    with pytest.raises(IndexUnusableError, match="not a Drivesift index"), open_index(path, True):
        pass
    assert path.read_bytes() == before


def test_an_index_from_a_later_version_is_refused(index):
    with closing(sqlite3.connect(index)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(IndexUnusableError, match="newer"), open_index(index):
        pass
