"""The copy of an SQL dump holds no original value, and still loads."""

import sqlite3
import subprocess
from contextlib import closing
from datetime import date

import pytest

from tests.extractors.reading import read
from tests.extractors.sql_dumps import DIALECTS, listed, sqlite
from tests.extractors.test_sql import ARCHIVE, as_mysql_string, dump_with, tables
from tests.postgres import find_programs

NAMES = ["id", "name", "date_of_birth", "bsn", "note"]
ROWS = [
    [1, "Sinead O'Rourke", date(1984, 3, 9), 111222333, "It's agreed:\nSinead O'Rourke keeps D:\\"],
    [2, "Joost Hendriks", date(1979, 11, 23), 123456782, "Early shift"],
    [3, "Karin Whitlock", date(1991, 6, 17), 168166574, None],
]
ORIGINALS = ["Sinead", "Rourke", "Hendriks", "Whitlock", "1984-03-09", "1979-11-23", "111222333"]
MODES = ["tag", "mask", "pseudonym"]


def left_in(text):
    return [original for original in ORIGINALS if original in text]


@pytest.mark.parametrize("mode", MODES)
def test_a_copy_keeps_its_rows_and_loses_their_values(run, out, mode):
    files = {f"{number}.sql": dialect(NAMES, ROWS) for number, dialect in enumerate(DIALECTS)}
    run(files, mode=mode)
    for name in files:
        copy = (out / name).read_bytes()
        assert left_in(copy.decode("utf-16" if b"\0" in copy else "utf-8")) == []
        [table] = tables(read(copy, name)).values()
        rows = [line.split("\t") for line in table.splitlines()]
        assert [(row[0], len(row)) for row in rows] == [("id", 5), ("1", 5), ("2", 5), ("3", 5)]
        assert rows[1][4].startswith("It's agreed: ")
        assert rows[1][4].endswith(" keeps D:\\")
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((out / f"{DIALECTS.index(sqlite)}.sql").read_text("utf-8"))
        assert database.execute("SELECT note FROM t1 WHERE id = 2").fetchall() == [("Early shift",)]


def test_a_dump_with_nothing_to_remove_is_copied_as_it_is(run, out):
    rows = [[1, "it's\na bolt"]]
    files = {f"{number}.sql": each(["id", "part"], rows) for number, each in enumerate(DIALECTS)}
    run(files)
    assert {name: (out / name).read_bytes() for name in files} == files


def test_a_key_of_raw_bytes_keeps_its_value(run, out):
    run({"a.sql": dump_with(as_mysql_string(b"\x11\xee\x9c\0"))})
    assert (out / "a.sql").read_bytes() == dump_with(b"0x11ee9c00")


def test_values_go_from_comments_other_statements_and_blobs(run, out):
    script = sqlite(NAMES, ROWS).decode() + (
        f"""\n-- Joost Hendriks asked for this
        UPDATE t1 SET note = 'Ask Karin Whitlock' WHERE id = 3;
        INSERT INTO t1 VALUES (4, X'{b"Joost Hendriks".hex()}', /* as Karin Whitlock */ NULL,
        (SELECT id FROM t1 WHERE name = 'Karin Whitlock'), X'{ARCHIVE.hex()}');"""
    )
    outcomes = run({"a.sql": script, "b.sql": dump_with(as_mysql_string(ARCHIVE))})
    assert "files in blobs" in outcomes["b.sql"].left_out[0]
    for name in ("a.sql", "b.sql"):
        text = read((out / name).read_bytes(), name).text
        assert (left_in(text), "Hedda" in text) == ([], False)
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((out / "a.sql").read_text("utf-8"))
        assert database.execute("SELECT note FROM t1 WHERE id = 4").fetchall() == [(b"<ENCODED>",)]


@pytest.mark.parametrize("mode", MODES)
def test_keywords_stay_and_names_stay_valid_whatever_people_are_called(run, out, mode):
    script = sqlite(NAMES, [*ROWS, [4, "Oliver Key", None, None, None]]).decode() + (
        """CREATE TABLE Whitlock (n int PRIMARY KEY); INSERT INTO "Whitlock" VALUES (7);
        UPDATE t1 SET note = 'OLIVER KEY' WHERE bsn = 111222333; -- OLIVER KEY"""
    )
    run({"a.sql": script}, mode=mode)
    copy = (out / "a.sql").read_text("utf-8")
    assert (left_in(copy), copy.count("KEY"), copy.count("PRIMARY KEY")) == ([], 1, 1)
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(copy)


@pytest.mark.parametrize("mode", ["tag", "pseudonym"])
def test_the_copy_of_what_pg_dump_writes_loads(run, out, postgres, database, mode):
    def client(program, *arguments):
        line = [find_programs() / program, *arguments, postgres.url(database)]
        return subprocess.run(line, capture_output=True, check=True).stdout

    table = """CREATE TABLE staff (id int PRIMARY KEY, name varchar(15) NOT NULL,
        date_of_birth date NOT NULL, bsn int NOT NULL UNIQUE, note text, file bytea)"""
    rows = f"INSERT INTO staff VALUES {', '.join(map(listed, ROWS))}"
    client("psql", "-c", f"{table}; {rows}; UPDATE staff SET file = '\\x{ARCHIVE.hex()}'")
    options = {"copy": [], "inserts": ["--rows-per-insert=2"], "named": ["--column-inserts"]}
    files = {name: client("pg_dump", "--clean", *each) for name, each in options.items()}
    run(files, mode=mode)
    for name, dump in files.items():
        assert read(dump, name).place_of("Hedda").members == ("staff F2", "note.txt")
        client("psql", "--set=ON_ERROR_STOP=1", "--file", out / name)
        loaded = postgres.execute("SELECT staff::text, file FROM staff", database)
        assert [file for _, file in loaded] == [b"<ENCODED>"] * len(ROWS)
        assert left_in(str(loaded)) == []
