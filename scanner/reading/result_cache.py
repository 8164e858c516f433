"""Remembers the results of files for all the workers of a pool, so a copy is only hashed."""

import os
import pickle
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import apsw
import psutil

from dbs.private_files import temporary_folder
from extractors import FORMATS_NOT_BY_CONTENT_ALONE
from scanner.reading.jobs import OTHER_LIMITS, Result

SMALLEST_FILE_BYTES = 512  # a smaller one is searched about as quickly as it is remembered
MOST_KEY_BYTES = 5_000_000  # of one result, which is in memory thrice while it is stored
MOST_BYTES = 5_000_000_000
SHARE_OF_FREE_SPACE = 0.1
BUSY_MILLISECONDS = 100

# A result is numbered by where it ends in the bytes of all, which tells when it is too old.
SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE results (number INTEGER PRIMARY KEY, signature TEXT, checksum TEXT, result BLOB);
    CREATE UNIQUE INDEX contents ON results (signature, checksum);"""
ANY_ALIKE = "SELECT 1 FROM results WHERE signature = ? LIMIT 1"
RESULT = "SELECT result FROM results WHERE signature = ? AND checksum = ?"
INSERT = "INSERT OR IGNORE INTO results SELECT coalesce(max(number), 0) + ?, ?, ?, ? FROM results"
DELETE_OLD = "DELETE FROM results WHERE number <= last_insert_rowid() - ?"
ROW_BYTES = 100


class FileSignature(NamedTuple):
    """Holds what is known of a file before it is read. A copy has the same signature."""

    size: int
    ending: str
    ocr: bool
    detection: tuple[int, ...]  # when the model and the lists last changed


class ResultCache:
    """Keeps the results of files' contents, without their names, by signature and checksum.

    Like the index, it holds masks and keyed hashes. Each process connects when it first asks.
    """

    def __init__(self, path: Path, capacity: int) -> None:
        self._path, self._capacity = path, capacity

    def get(self, signature: FileSignature, checksum: Callable[[], str]) -> Result | None:
        """The checksum, which takes the whole file, is asked for only if one like it is known."""
        if signature.size < SMALLEST_FILE_BYTES or not self._run(ANY_ALIKE, repr(signature)):
            return None
        rows = self._run(RESULT, repr(signature), checksum())
        return pickle.loads(rows[0][0]) if rows else None

    def remember(self, signature: FileSignature, result: Result) -> None:
        if _is_worth_remembering(signature, result):
            data = pickle.dumps(result)
            self._run(INSERT, len(data) + ROW_BYTES, repr(signature), result.checksum, data)
            self._run(DELETE_OLD, self._capacity)

    def _run(self, statement: str, *values: int | str | bytes | None) -> list[Any]:
        """If the disk is full or the others are in the way, a copy is simply searched again."""
        with suppress(apsw.Error):
            return self._connection.execute(statement, values).fetchall()
        return []

    @cached_property
    def _connection(self) -> apsw.Connection:
        connection = apsw.Connection(str(self._path))
        connection.set_busy_timeout(BUSY_MILLISECONDS)
        connection.execute("PRAGMA synchronous = OFF")
        return connection


@contextmanager
def temporary_cache() -> Iterator[ResultCache]:
    """Give an empty cache in a private folder, which is removed afterwards."""
    with temporary_folder() as folder:
        _remove_abandoned(folder.parent)
        path = folder / f"{os.getpid()}.results"
        with closing(apsw.Connection(str(path))) as connection:
            connection.execute(SCHEMA).fetchall()
        free = shutil.disk_usage(folder).free
        yield ResultCache(path, min(MOST_BYTES, int(free * SHARE_OF_FREE_SPACE)))


def _remove_abandoned(parent: Path) -> None:
    """Remove the caches of processes that were killed."""
    with suppress(OSError):  # another scan may be doing the same
        for path in list(parent.glob(".drivesift-*/*.results")):
            if path.stem.isdecimal() and not psutil.pid_exists(int(path.stem)):
                shutil.rmtree(path.parent, ignore_errors=True)


def _is_worth_remembering(signature: FileSignature, result: Result) -> bool:
    """Tell whether text was read, and another file with these bytes would give the same."""
    return (
        signature.size >= SMALLEST_FILE_BYTES
        and sum(map(len, result.keys.batches)) <= MOST_KEY_BYTES
        and None not in (result.checksum, result.digest)
        and OTHER_LIMITS not in result.waits_for
        and result.format not in FORMATS_NOT_BY_CONTENT_ALONE
    )
