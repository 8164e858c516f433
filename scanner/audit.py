"""Folder to index: the one-shot scan."""

import os
import signal
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from dbs.index import files
from dbs.index.records import File
from dbs.index.totals import Totals, add_up
from scanner.changes import Changes
from scanner.detection import detection_version, load_detector
from scanner.errors import UsageError
from scanner.keys import Key
from scanner.reading import Result
from scanner.settings import Settings, StrPath
from scanner.storage import keyed_index
from scanner.verdicts import Judge, adopt_policy
from scanner.walk import Entry, stored_path, user_name
from scanner.workers import read_all

COMMIT_SECONDS = 0.25
JOURNAL_ENDINGS = ("", "-wal", "-shm", "-journal")


@dataclass(frozen=True)
class Summary:
    totals: Totals  # of all that the index holds below the scanned paths
    read: int
    unchanged: int
    removed: int
    unlisted: dict[str, str]  # folders that could not be listed, and why


class Progress:
    """Hears how a scan is going. This one says nothing."""

    def listed(self, files: int) -> None: ...

    def planned(self, entries: Sequence[Entry]) -> None: ...

    def finished(self, entry: Entry) -> None: ...


def scan(
    paths: StrPath | Iterable[StrPath],
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Bring the index up to date with these folders and files."""
    settings, progress = settings or Settings(), progress or Progress()
    roots = _roots([paths] if isinstance(paths, str | os.PathLike) else paths)
    stored_roots = list(map(stored_path, roots))
    load_detector(settings)  # a bad model or setting fails here, and not once for every file
    with keyed_index(settings, create=True) as (engine, key):
        changes = Changes(key.fingerprint(detection_version(settings)), _own_files(settings))
        with engine.begin() as connection:
            adopt_policy(connection, settings.full_policy())
        for root in roots:
            changes.survey(engine, root, progress.listed)
        with engine.begin() as connection:
            files.delete_files(connection, changes.gone)
            files.mark_unlisted(connection, stored_roots, changes.unlisted)
        progress.planned(changes.to_read)
        _read_and_store(changes, engine, settings, key, progress)
        with engine.begin() as connection:
            totals = add_up(connection, stored_roots)
    return Summary(
        totals, len(changes.to_read), changes.unchanged, len(changes.gone), changes.unlisted
    )


def _roots(paths: Iterable[StrPath]) -> list[Path]:
    """The real paths, without those that lie inside another."""
    roots = set()
    for path in paths:
        try:
            roots.add(Path(os.path.realpath(path, strict=True)))
        except OSError as error:
            raise UsageError(f"cannot scan {path}: {error.strerror}") from None
    return sorted(root for root in roots if roots.isdisjoint(root.parents))


def _own_files(settings: Settings) -> set[str]:
    journals = (f"{settings.db.resolve()}{ending}" for ending in JOURNAL_ENDINGS)
    return {str(settings.key_file.resolve()), *journals}


def _read_and_store(
    changes: Changes, engine: sa.Engine, settings: Settings, key: Key, progress: Progress
) -> None:
    unsaved: list[tuple[Entry, Result]] = []
    saved_at = time.monotonic()
    try:
        with closing(read_all(changes.to_read, settings, key)) as batches:
            for batch in batches:
                unsaved += batch
                for entry, _ in batch:
                    progress.finished(entry)
                if unsaved and time.monotonic() - saved_at > COMMIT_SECONDS:
                    _store(unsaved, changes, engine)
                    saved_at = time.monotonic()
    finally:  # after Ctrl-C too
        _store(unsaved, changes, engine)


def _store(results: list[tuple[Entry, Result]], changes: Changes, engine: sa.Engine) -> None:
    """Move results from the list into the index."""
    with _uninterrupted(), engine.begin() as connection:
        judge = Judge(connection)
        for entry, result in results:
            path = stored_path(entry.path)
            if result.is_passing and files.mark_stale(connection, path, result.reason):
                continue
            file = File(
                path=path,
                folder=stored_path(Path(entry.path).parent),
                status=result.status.value,
                reason=result.reason,
                language=result.language,
                format=result.format,
                size=entry.size,
                modified=entry.modified,
                owner=user_name(entry.user),
                digest=result.digest,
                stamp=None if result.is_passing else changes.stamp(entry),
            )
            judge.store(file, result.facts)
        results.clear()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C waits for the end of this, since it would undo the transaction that it met."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if received:
            signal.raise_signal(signal.SIGINT)
