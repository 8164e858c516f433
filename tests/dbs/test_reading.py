"""Reading while someone else writes, also from a folder that the reader cannot write to."""

import os
import sqlite3
from contextlib import closing

import pytest

from dbs.index.database import open_index, run_query, snapshot
from dbs.index.errors import IndexUnusableError
from dbs.index.sqlite.query import ROWS_A_CHECK

ROWS = 3 * ROWS_A_CHECK
VALUES = "SELECT substr(value, 1, 3) FROM _properties"


def write(writer, value):
    with writer:
        rows = [(number, value * 500) for number in range(ROWS)]
        writer.executemany("INSERT OR REPLACE INTO _properties VALUES (?, ?)", rows)


@pytest.fixture
def index(tmp_path):
    path = tmp_path / "index.db"
    with open_index(path, create=True), closing(sqlite3.connect(path)) as writer:
        write(writer, "old")
    os.utime(path, (0, 0))
    return path


@pytest.fixture
def read_only(monkeypatch):
    """A real folder's mode would stop neither root nor the test's own writer alone."""
    monkeypatch.setattr(os, "access", lambda *_: False)


def answer(index, sql=VALUES):
    with run_query(index, sql) as (_, rows):
        return list(rows)


def test_a_read_only_folder_gets_no_journal(index, read_only):
    assert answer(index) == [("old",)] * ROWS
    assert list(index.parent.iterdir()) == [index]


def test_what_is_only_in_a_running_writers_journal_is_read(index, read_only):
    with closing(sqlite3.connect(index)) as writer:
        write(writer, "new")
        with run_query(index, VALUES) as (_, rows):
            first = next(rows)
            write(writer, "end")
            writer.execute("PRAGMA wal_checkpoint")
            assert [first, *rows] == [("new",)] * ROWS


def test_no_row_is_given_that_a_writer_may_have_torn(index, read_only):
    given = []

    def read_while_written():
        with run_query(index, VALUES) as (_, rows):
            for row in rows:
                if not given:
                    with closing(sqlite3.connect(index)) as writer:
                        write(writer, "new")
                given.append(row)

    with pytest.raises(OSError, match="ask again"):
        read_while_written()
    assert given == [("old",)] * ROWS_A_CHECK
    assert answer(index) == [("new",)] * ROWS


def test_a_torn_read_is_not_taken_for_a_damaged_index(index, read_only):
    def read_while_written():
        with snapshot(index) as connection:
            with closing(sqlite3.connect(index)) as writer:
                writer.executescript("DELETE FROM _properties; VACUUM")
            connection.exec_driver_sql(VALUES).all()

    with pytest.raises(OSError, match="ask again"):
        read_while_written()


def test_a_snapshot_stays_as_it_was(index):
    with snapshot(index) as connection, closing(sqlite3.connect(index)) as writer:
        before = connection.exec_driver_sql(VALUES).all()
        write(writer, "new")
        assert connection.exec_driver_sql(VALUES).all() == before


def test_a_query_can_take_json_apart(index):
    sql = "SELECT each.value, tree.key FROM json_each('[7]') each, json_tree('{\"a\": 1}') tree"
    assert answer(index, sql) == [(7, None), (7, "a")]


def test_an_index_that_was_cut_short_is_called_damaged(index):
    os.truncate(index, index.stat().st_size // 2)
    with pytest.raises(IndexUnusableError, match="is damaged"):
        answer(index)


def test_a_query_that_was_not_read_to_its_end_lets_go_of_the_index(index):
    with run_query(index, VALUES) as (_, rows):
        next(rows)
    with closing(sqlite3.connect(index, timeout=0)) as writer:
        assert writer.execute("PRAGMA journal_mode = DELETE").fetchone() == ("delete",)
