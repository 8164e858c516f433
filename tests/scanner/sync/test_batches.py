"""What spans several parts of a folder, pages of the index or pages on disk, all made small."""

import errno
import os
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import settings as trials
from hypothesis import strategies as st

from scanner import scan
from scanner.sources.local import listing as walking
from scanner.sources.local.source import LocalSource
from scanner.sources.skipping import Skipping
from scanner.sync.diff import Changes, Diff
from scanner.sync.session import open_session
from tests.scanner.drives import changed, forking, write
from tests.scanner.samples import HIGH, LOW, NONE

NAMES = [f"{number:02}.txt" for number in range(20)]


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr("scanner.sources.local.listing.CHILDREN_A_STEP", 3)
    monkeypatch.setattr("scanner.disk_collections.ITEMS_IN_MEMORY", 4)
    monkeypatch.setattr("scanner.sync.diff.ROWS_A_TRANSACTION", 2)
    monkeypatch.setattr("dbs.index.files.ROWS_AT_ONCE", 5)


def test_a_large_folder_is_kept_true_through_every_sort_of_change(drive, settings, sql):
    write(drive, {f"{folder}/{name}": LOW for folder in ("big", "big/old") for name in NAMES})
    assert scan(drive, settings).read == 40
    (drive / "big/old").rename(drive / "new")
    for name in NAMES[:7]:
        (drive / "big" / name).unlink()
    write(drive, {"big/19.txt": HIGH, "big/20.txt": NONE})
    done = scan(drive, settings)
    assert (done.read, done.unchanged, done.moved, done.removed) == (2, 12, 20, 7)
    assert done.totals.levels == {"none": 1, "low": 32, "high": 1}
    on_drive = {str(path) for path in drive.rglob("*.txt")}
    assert {path for (path,) in sql("SELECT path FROM documents WHERE NOT stale")} == on_drive
    assert scan(drive, changed(settings, exclude=["1*"])).excluded == 20
    again = scan(drive, settings)
    assert (again.unchanged, again.excluded) == (34, 0)


@forking
def test_no_row_goes_when_a_listing_breaks_off(drive, settings, sql, monkeypatch):
    write(drive, dict.fromkeys(NAMES, LOW))
    scan(drive, settings)
    (drive / NAMES[0]).unlink()
    parts, list_part = count(), walking._list

    def failing(*arguments):  # as a server does that goes away
        if next(parts) == 2:
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        return list_part(*arguments)

    monkeypatch.setattr(walking, "_list", failing)
    assert list(scan(drive, settings).unlisted) == [str(drive)]
    assert sql("SELECT count(*) FROM documents WHERE stale") == [(20,)]
    monkeypatch.setattr(walking, "_list", list_part)
    assert scan(drive, settings).removed == 1


def test_a_row_that_is_moved_behind_a_walk_is_not_taken_for_missing(drive, settings, sql):
    write(drive, {"a.txt": LOW, "b.txt": LOW, "z/c.txt": HIGH})
    scan(drive, settings)
    (drive / "z/c.txt").rename(drive / "c.txt")
    with open_session(drive, settings, "watch") as session:
        slow, quick = (Changes(session) for _ in range(2))
        walks = [Diff(by, str(drive), Skipping(str(drive)), {}).steps() for by in (slow, quick)]
        listed = 0
        while listed < 3:
            listed += next(walks[0])
        assert sum(walks[1]) == 3
        list(quick.jobs())
        assert sum(walks[0]) == slow.missing == 0
        list(slow.jobs())
    assert sql("SELECT path FROM flagged") == [(str(drive / "c.txt"),)]


def test_a_database_is_read_again_when_only_its_log_has_grown(drive, settings, levels):
    write(drive, dict.fromkeys(NAMES, ""))
    with closing(sqlite3.connect(drive / "a.db", isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)")
        scan(drive, settings)
        database.execute("INSERT INTO notes VALUES (?)", [HIGH])
        scan(drive, settings)
    assert levels()["a.db"] == "high"


@forking
def test_every_picture_comes_to_the_ocr_pass(drive, settings, scripted):
    write(drive, {f"{number}.script": f"picture: {HIGH}" for number in range(9)})
    assert scan(drive, settings).totals.levels == {"high": 9}


def listings(root, most):
    with (
        closing(LocalSource(60)) as source,
        patch.multiple(walking, CHILDREN_A_STEP=most, FOLDERS_A_STEP=most),
    ):
        return [each for step in source.list(root, Skipping(root)) for each in step]


@trials(max_examples=40, derandomize=True, deadline=None)
@given(
    st.sets(st.from_regex(r"([ab]/){0,2}[c-f](-wal)?", fullmatch=True), max_size=25),
    st.integers(1, 5),
)
def test_a_walk_in_parts_finds_what_a_whole_one_does(names, most):
    with TemporaryDirectory() as folder:
        root = os.path.realpath(folder)
        write(Path(root), dict.fromkeys(names, "x"))
        whole, parts = (listings(root, n) for n in (100, most))
    found = [sorted(entry for part in each for entry in part.entries) for each in (whole, parts)]
    assert found[0] == found[1]
    assert len(found[0]) == len(names)
    assert all(len(part.entries) <= most for part in parts)
