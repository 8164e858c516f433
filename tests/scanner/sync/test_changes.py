"""Telling a file that was edited from one that was only moved or given new permissions."""

import io
import os
import random
import sqlite3
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner import scan
from scanner.keys import Key
from scanner.reading.checksum import BLOCK_BYTES, ChecksumStream
from tests.files import zip_file
from tests.scanner.drives import changed, forking, overwrite_unnoticeably, write
from tests.scanner.samples import HIGH, NONE

MARGIN = "\n" * 2 * BLOCK_BYTES
DISGUISES = {
    "chmod": lambda path: path.chmod(0o400),
    "rename": lambda path: path.rename(path.with_name("b.txt")),
    "move": lambda path: path.rename(path.parent.parent / path.name),
    "folder": lambda path: path.parent.rename(path.parent.with_name("staff")),
}
each_disguise = pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


@pytest.fixture
def fetched(settings, tmp_path, monkeypatch):
    """Scans a path, and gives the summary and the bytes that were booked with `read_rate`."""
    tally = tmp_path / "tally"

    def book(_, size):
        with tally.open("a") as file:
            print(size, file=file)
        return 0

    def fetched(path):
        tally.write_text("")
        summary = scan(path, changed(settings, read_rate=1))
        return summary, sum(map(int, tally.read_text().split()))

    monkeypatch.setattr("scanner.reading.throttle.Throttle.book", book)
    return fetched


@each_disguise
def test_an_edit_in_the_middle_is_seen_whatever_comes_with_it(drive, settings, levels, disguise):
    write(drive, {"hr/a.txt": MARGIN + NONE.ljust(200) + MARGIN})
    scan(drive, settings)
    overwrite_unnoticeably(drive / "hr/a.txt", MARGIN + HIGH.ljust(200) + MARGIN)
    disguise(drive / "hr/a.txt")
    assert scan(drive, settings).read == 1
    assert list(levels().values()) == ["high"]


@forking
@each_disguise
def test_the_same_content_is_hashed_and_not_searched(drive, fetched, levels, disguise):
    write(drive, {"hr/a.txt": (text := MARGIN + HIGH)})
    assert fetched(drive)[1] == len(text)
    disguise(drive / "hr/a.txt")
    summary, size = fetched(drive)
    assert (summary.read, size) == (0, 0 if disguise is DISGUISES["folder"] else len(text))
    assert list(levels().values()) == ["high"]
    assert fetched(drive)[1] == 0


@forking
def test_an_archive_is_fetched_once_and_a_film_only_at_its_start(drive, fetched):
    noise = random.Random(1).randbytes(20 * BLOCK_BYTES)
    archive = zip_file({"a.txt": HIGH, "b.bin": bytes(9) + noise, "c.txt": NONE})
    write(drive, {"a.zip": archive, "film.mp4": b"\0\0\0\x18ftypmp42" + noise * 20})
    assert fetched(drive / "a.zip")[1] == len(archive)
    for _ in range(2):
        assert 0 < fetched(drive / "film.mp4")[1] < len(noise)
        (drive / "film.mp4").chmod(0o400)


@on_posix
def test_an_edit_to_a_log_is_an_edit_to_its_database(drive, settings, levels, tmp_path):
    for name, note in (("dull", NONE), ("private", HIGH)):
        with closing(sqlite3.connect(tmp_path / name, isolation_level=None)) as database:
            database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (note)")
            database.execute("INSERT INTO notes VALUES (?)", [note])
            if name == "dull":
                write(drive, {"crm.db": (tmp_path / name).read_bytes()})
            write(drive, {"crm.db-wal": (tmp_path / f"{name}-wal").read_bytes()})
        os.utime(drive / "crm.db-wal", (1000, 1000))
        scan(drive, changed(settings, exclude=["*-wal"]))
        assert (levels()["crm.db"] == "high") == (name == "private")


@given(st.binary(max_size=60), st.lists(st.tuples(st.integers(0, 70), st.integers(0, 70))))
def test_reading_in_any_order_gives_the_bytes_and_their_checksum(data, reads):
    key = Key()
    with pytest.MonkeyPatch.context() as small:
        small.setattr("scanner.reading.checksum.BLOCK_BYTES", 4)
        small.setattr("scanner.reading.checksum.CACHED_BYTES", 12)
        content = ChecksumStream(io.BytesIO(data), key)
        reader = io.BufferedReader(content, 3)
        for start, size in reads:
            reader.seek(start)
            assert reader.read(size) == data[start : start + size]
        (expected := key.hasher()).update(data)
        assert content.checksum() == expected.hexdigest()
