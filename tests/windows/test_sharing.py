"""What a colleague can do to a file while it is read."""

import os
import sqlite3
from contextlib import closing

import pytest
import win32file

from extractors import extract
from scanner.sources.local.opening import open_file


def test_a_file_is_saved_as_office_saves_it(drive):
    (path := drive / "letter.txt").write_bytes(b"old")
    (drive / "new.tmp").write_bytes(b"new")
    with open_file(str(path)) as file:
        path.rename(drive / "old.tmp")
        (drive / "new.tmp").rename(path)
        (drive / "old.tmp").unlink()
        assert file.read() == b"old"
    assert list(drive.iterdir()) == [path]


def test_a_file_is_saved_in_place(drive):
    (path := drive / "letter.txt").write_bytes(b"old")
    with open_file(str(path)) as file:
        path.write_bytes(b"new\r\n\x1a")
        assert file.read() == b"new\r\n\x1a"


def test_a_file_that_a_colleague_may_delete_is_read(drive):
    path = drive / "open.txt"
    with os.fdopen(os.open(path, os.O_CREAT | os.O_WRONLY | os.O_TEMPORARY), "wb", 0) as theirs:
        theirs.write(b"text")
        with open_file(str(path)) as file:
            assert file.read() == b"text"


def test_a_locked_file_is_an_error(drive):
    path = str(drive / "locked.txt")
    lock = win32file.CreateFile(
        path, win32file.GENERIC_WRITE, 0, None, win32file.CREATE_NEW, 0, None
    )
    with pytest.raises(PermissionError):
        open_file(path)
    lock.Close()


def test_a_databases_log_can_be_deleted(drive):
    with closing(sqlite3.connect(drive / "a.db", isolation_level=None)) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE notes (note);"
            "INSERT INTO notes VALUES ('in the log')"
        )
        for ending in ("", "-wal"):
            (drive / f"b.db{ending}").write_bytes((drive / f"a.db{ending}").read_bytes())
    with open_file(str(drive / "b.db")) as file:
        items = extract(file, "b.db", path=drive / "b.db").items
        assert any("in the log" in item.text for item in items)  # and no further
        (drive / "b.db-wal").unlink()
