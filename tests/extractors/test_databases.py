"""SQLite and Parquet."""

import os
import sqlite3
from contextlib import closing
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest

from extractors import Place, Status, extract
from tests.extractors.reading import read
from tests.extractors.samples.parquet import parquet_file
from tests.extractors.samples.sqlite import database_file
from tests.files import pdf_file, zip_file


def test_a_table_keeps_its_headers_and_digits() -> None:
    rows = [("Jana", "007", 4111111111111111, 2.5), ("Petr", None, 4111111111111111.0, b"\0\1")]
    reading = read(database_file('name, "a ""code""", card, "2024"', rows), "data")
    block = reading.block_with("Jana")
    assert block.headers == ("name", 'a "code"', "card", "2024")
    assert block.text.endswith("Jana\t007\t4111111111111111\t2.5\nPetr\t\t4111111111111111\t\n")
    assert (reading.place_of("Petr"), reading.gaps) == (Place(sheet="staff", spot="A3"), [])


def test_rows_are_counted_across_batches(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("extractors.tables.datasets.BATCH_BYTES", 99)
    reading = read(database_file("id, name", [(n, f"<{n}>") for n in range(2, 30)]), "data")
    assert [reading.place_of(f"<{n}>").spot for n in range(2, 30)] == [
        f"B{n}" for n in range(2, 30)
    ]
    assert reading.block_with("<29>").headers == ("id", "name")


def test_blobs_are_documents_text_or_gaps() -> None:
    inner = database_file("name", [("Olga",)])
    rows = [(pdf_file("Jana"),), ("Jiří".encode(),), (inner,), (bytes(range(256)),)]
    reading = read(database_file("content", rows), "data")
    assert reading.place_of("Jana").members == ("staff A2",)
    assert reading.place_of("Jiří") == Place(sheet="staff", spot="A3")
    assert reading.place_of("Olga") == Place(("staff A4",), "staff", spot="A2")
    assert reading.unread == [(Status.UNSUPPORTED, ("staff A5",))]


def test_rows_are_read_on_past_the_member_limit(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("extractors.limits.MAX_MEMBERS", 1)
    monkeypatch.setattr("extractors.tables.datasets.BATCH_BYTES", 1)
    rows = [(f"name {n}", zip_file({"empty/": ""})) for n in range(40)]
    reading = read(database_file("name, file", [*rows, ("Jana", None)]), "data")
    assert "Jana" in reading.text
    assert reading.unread == [(Status.TOO_LARGE, ())]


@pytest.mark.parametrize(
    "script",
    [
        "PRAGMA encoding = 'UTF-16be'; CREATE TABLE t (a); INSERT INTO t VALUES ('Müller')",
        "CREATE TABLE t (a); INSERT INTO t VALUES (CAST(x'4dfc6c6c6572' AS TEXT) || ' ist hier')",
        "CREATE VIRTUAL TABLE t USING fts5 (a); INSERT INTO t VALUES ('Müller')",
        "CREATE TABLE t (a PRIMARY KEY) WITHOUT ROWID; INSERT INTO t VALUES ('Müller');"
        "CREATE VIEW v AS WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT * FROM n",
    ],
    ids=["utf-16", "code page", "full text", "endless view"],
)
def test_unusual_databases(script: str) -> None:
    reading = read(database_file("id", [], script), "data")
    assert (reading.text.count("Müller"), reading.gaps) == (1, [])


def test_a_database_in_use_is_read_with_its_log_and_left_alone(tmp_path: Path) -> None:
    path = tmp_path / "staff.db"
    with closing(sqlite3.connect(path, timeout=0)) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE t (a); INSERT INTO t VALUES ('Jana');"
            "BEGIN EXCLUSIVE"
        )
        before = {each: each.read_bytes() for each in tmp_path.iterdir()}
        assert b"Jana" not in before[path]
        with path.open("rb") as file:
            assert "Jana" in "".join(block.text for block in extract(file, path.name).items)
        assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before
    archived = zip_file({each.name: data for each, data in before.items()})
    assert (Status.UNSUPPORTED, ("staff.db-wal",)) in read(archived, "copy.zip").unread
    with path.open("rb") as file:  # now without a log
        assert "Jana" in "".join(block.text for block in extract(file, path.name).items)
    assert list(tmp_path.iterdir()) == [path]


def test_a_cut_database_gives_the_rows_that_are_left() -> None:
    data = database_file("name", [(f"name {n}",) for n in range(5000)])
    reading = read(data[: len(data) // 2], "data")
    assert "name 99\n" in reading.text
    assert {gap.status for gap in reading.gaps} == {Status.FAILED}


def test_parquet_values_read_as_shown() -> None:
    columns = {
        "born": [date(1984, 3, 9)],
        "seen": pa.array([1_700_000_000_123_456_789], pa.timestamp("ns")),
        "card": [4111111111111111],
        "pay": [Decimal("10.50")],
        "home": [{"town": "Brno", "code": "060"}],
        "phones": [["007", None]],
        "file": [pdf_file("Jana")],
    }
    reading = read(parquet_file(columns), "data")
    block = reading.block_with("Brno")
    assert dict(zip(block.headers, block.text.splitlines()[-1].split("\t"), strict=True)) == {
        "born": "1984-03-09",
        "seen": "2023-11-14 22:13:20",
        "card": "4111111111111111",
        "pay": "10.50",
        "home.town": "Brno",
        "home.code": "060",
        "phones": "007",
        "file": "",
    }
    assert reading.place_of("Jana").members == ("H2",)


def test_every_row_group_is_read() -> None:
    data = parquet_file({"name": [f"<{n}>" for n in range(2, 1000)]}, row_group_size=300)
    assert read(data, "data").place_of("<999>").spot == "A999"


def test_encrypted_parquet() -> None:
    data = b"PARE\x20\0\0\0" + bytes(range(99)) + b"PARE"
    assert read(data, "data").unread == [(Status.ENCRYPTED, ())]


@pytest.mark.skipif(not hasattr(os, "O_NOATIME"), reason="only Linux can")
def test_a_log_keeps_its_access_time(tmp_path: Path) -> None:
    path, log = tmp_path / "staff.db", tmp_path / "staff.db-wal"
    with closing(sqlite3.connect(path)) as database, path.open("rb") as file:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE Jana (a)")
        os.utime(log, (1000, 2000))
        assert "Jana" in "".join(block.text for block in extract(file, path.name).items)
        assert log.stat().st_atime == 1000
