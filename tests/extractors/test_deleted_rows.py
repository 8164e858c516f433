"""What SQLite leaves in a database's file of rows that were deleted or overwritten."""

import random
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors import Block, extract
from tests.extractors.reading import quick, read
from tests.files import pdf_file

STAFF = "CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, bsn INTEGER, town TEXT)"
ENCODINGS = ["UTF-8", "UTF-16le", "UTF-16be"]


def person(number):
    return number, f"Åsa Number{number}x", 100_000_000 + 7 * number, f"Town {number}"


def database(schema, rows, script, encoding="UTF-8", page_size=1024):
    with closing(sqlite3.connect(":memory:")) as made:
        made.executescript(
            f"PRAGMA page_size = {page_size}; PRAGMA encoding = '{encoding}';"
            f"PRAGMA secure_delete = 0; {schema}"
        )
        for row in rows:
            made.execute(f"INSERT INTO staff VALUES ({','.join('?' * len(row))})", row)
        made.executescript(script)
        return made.serialize()


def hidden_text(reading):
    return "".join(block.text for block in reading.blocks if block.place.hidden)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("script", "deleted"),
    [
        ("DELETE FROM staff WHERE id = 7", [7]),
        ("DELETE FROM staff WHERE id = 300", [300]),
        ("DELETE FROM staff WHERE id BETWEEN 150 AND 153", range(150, 154)),
        ("".join(f"DELETE FROM staff WHERE id = {n};" for n in (6, 5, 4)), [4, 5, 6]),
        ("DELETE FROM staff", range(1, 301)),
        ("DROP TABLE staff", range(1, 301)),
    ],
    ids=["one", "last", "neighbours", "backwards", "all", "dropped"],
)
def test_deleted_rows_are_hidden_rows_under_their_column_names(script, deleted, encoding):
    data = database(STAFF, map(person, range(1, 301)), script, encoding)
    reading = read(data, "a.db")
    left = [row for row in map(person, deleted) if row[1].encode(encoding) in data]
    assert len(left) > 0.99 * len(deleted)  # the list of free pages overwrites the start of one
    for _, name, bsn, town in left:
        block = reading.block_with(f"\t{name}\t{bsn}\t{town}\n")
        assert (block.place.sheet, block.place.hidden) == ("staff", True)
        assert block.headers == ("id", "name", "bsn", "town")
    assert hidden_text(reading).count("Åsa") == len(left)
    assert reading.gaps == []


@pytest.mark.parametrize(
    "schema",
    [
        "CREATE TABLE staff (name TEXT, bsn, town)",
        "CREATE TABLE staff (name, bsn, town); CREATE INDEX by_name ON staff (name)",
    ],
)
def test_a_row_whose_first_type_was_overwritten_is_read(schema):
    rows = [person(number)[1:] for number in range(1, 9)]
    reading = read(database(schema, rows, "DELETE FROM staff WHERE town = 'Town 4'"), "a.db")
    assert hidden_text(reading).endswith("Åsa Number4x\t100000028\tTown 4\n")


def test_a_table_without_row_ids_gives_its_text():
    schema = "CREATE TABLE staff (id INT, name TEXT PRIMARY KEY, bsn, town) WITHOUT ROWID"
    data = database(schema, map(person, range(1, 200)), "DELETE FROM staff WHERE id = 4")
    assert "Åsa Number4x" in hidden_text(read(data, "a.db"))


@quick
@given(st.sets(st.integers(1, 120), max_size=60), st.sampled_from(ENCODINGS))
def test_every_name_that_is_still_in_the_file_is_read(deleted, encoding):
    script = f"DELETE FROM staff WHERE id IN ({','.join(map(str, deleted))})"
    data = database(STAFF, map(person, range(1, 121)), script, encoding, page_size=512)
    reading = read(data, "a.db")
    names = [person(number)[1] for number in deleted]
    left = [name for name in names if name.encode(encoding) in data]
    assert [name for name in left if name not in hidden_text(reading)] == []


def test_copies_that_sqlite_leaves_of_live_rows_are_not_read_again():
    numbers = random.Random(1).sample(range(1, 2000), 1999)
    data = database(f"{STAFF}; CREATE INDEX by_name ON staff (name)", map(person, numbers), "")
    assert data.count(b"Number") > 2 * len(numbers)
    reading = read(data, "a.db")
    assert hidden_text(reading).count("Number") <= 2, hidden_text(reading)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_long_value_is_read_from_its_overflow_pages(encoding):
    words = [f"word{number:04}" for number in range(900)]
    rows = [(1, "Kept", 1, ""), (2, "Gone", 2, " ".join(words))]
    data = database(STAFF, rows, "DELETE FROM staff WHERE id = 2", encoding)
    text = hidden_text(read(data, "a.db"))
    assert len([word for word in words if word not in text]) < 10  # the free list overwrites a few


def test_a_deleted_file_is_read_as_a_hidden_member():
    rows = [(1, "", 1, bytes(3000)), (2, "", 2, pdf_file("Ilse Brandvold")), (3, "Kept", 3, "")]
    reading = read(database(STAFF, rows, "DELETE FROM staff WHERE id < 3", page_size=512), "a.db")
    place = reading.place_of("Ilse Brandvold")
    assert (place.members, place.hidden, reading.gaps) == (("staff D2",), True, [])


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_deleted_noise_gives_no_text_and_no_gap(encoding):
    noise = random.Random(2)
    rows = [(noise.randbytes(noise.choice([90, 700, 9000])),) for _ in range(60)]
    reading = read(database("CREATE TABLE staff (a)", rows, "DELETE FROM staff", encoding), "a.db")
    assert (hidden_text(reading), reading.gaps) == ("", [])


def test_securely_deleted_rows_leave_nothing():
    script = "PRAGMA secure_delete = 1; DELETE FROM staff WHERE id = 2"
    assert hidden_text(read(database(STAFF, map(person, (1, 2, 3)), script), "a.db")) == ""


@pytest.mark.parametrize("checkpoint", ["", "PRAGMA wal_checkpoint;"], ids=["log", "file"])
def test_rows_that_the_write_ahead_log_supersedes_are_read(tmp_path, checkpoint):
    path = tmp_path / "a.db"
    with closing(sqlite3.connect(path)) as made:
        made.executescript(
            f"PRAGMA journal_mode = wal; PRAGMA secure_delete = 1; {STAFF};"
            f"INSERT INTO staff VALUES {person(1)}, {person(2)}; {checkpoint}"
            "DELETE FROM staff WHERE id = 2"
        )
        with path.open("rb") as file:
            items = list(extract(file, path.name).items)
    assert all(isinstance(item, Block) for item in items)
    hidden = [item.text for item in items if item.place.hidden]
    assert hidden == ["id\tname\tbsn\ttown\n", "\tÅsa Number2x\t100000014\tTown 2\n"]
