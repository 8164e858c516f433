import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing


def database_file(columns: str, rows: Iterable[Sequence[object]], script: str = "") -> bytes:
    """A table "staff", and whatever the script adds."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(f"{script}; CREATE TABLE staff ({columns})")
        for row in rows:
            database.execute(f"INSERT INTO staff VALUES ({','.join('?' * len(row))})", row)
        database.commit()
        return database.serialize()


def sample(text: str) -> bytes:
    return database_file("id, note", [(1, text)], "PRAGMA page_size = 512")
