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

from dbs.index.totals import Totals, add_up
from scanner.changes import Changes
from scanner.detection import load_detector
from scanner.errors import UsageError
from scanner.jobs import Job, Result
from scanner.planning import Planner
from scanner.recording import Recorder
from scanner.settings import Settings, StrPath
from scanner.storage import keyed_index
from scanner.verdicts import adopt_policy
from scanner.walk import Entry, stored_path
from scanner.workers import Pool

COMMIT_SECONDS = 0.25
JOURNAL_ENDINGS = ("", "-wal", "-shm", "-journal")


@dataclass(frozen=True)
class Summary:
    totals: Totals  # of all that the index holds below the scanned paths
    read: int
    unchanged: int
    moved: int
    removed: int
    unlisted: dict[str, str]  # folders that could not be listed, and why
    skipped: dict[tuple[str, str], int]  # by "file" or "folder", and why


class Progress:
    """Hears how a scan is going. This one says nothing."""

    def listed(self, files: int) -> None: ...

    def planned(self, entries: Sequence[Entry], ocr: bool) -> None: ...

    def finished(self, entry: Entry) -> None: ...


def scan(
    paths: StrPath | Iterable[StrPath],
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Bring the index up to date with these folders and files."""
    settings, progress = settings or Settings(), progress or Progress()
    roots = _roots([paths] if isinstance(paths, str | os.PathLike) else paths)
    load_detector(settings)  # a bad model or setting fails here, and not once for every file
    with keyed_index(settings, create=True) as (engine, key):
        planner = Planner(settings, key)
        changes = Changes(engine, planner, settings.exclude, _own_files(settings))
        with engine.begin() as connection:
            adopt_policy(connection, settings.full_policy())
        for root in roots:
            changes.survey(root, progress.listed)
        plan = changes.settle()
        read, moved = len(plan.without_ocr) + len(plan.with_ocr), 0
        for ocr, jobs in [(False, plan.without_ocr), (True, plan.with_ocr)]:
            if not jobs:
                continue
            progress.planned([job.entry for job in jobs], ocr)
            with closing(Pool(settings, key, ocr)) as pool:
                next_jobs, renamed = _read_and_store(jobs, pool, engine, planner, progress)
            plan.with_ocr.extend(next_jobs)
            moved += renamed
        with engine.begin() as connection:
            totals = add_up(connection, list(map(stored_path, roots)))
    return Summary(
        totals=totals,
        read=read - moved,
        unchanged=plan.unchanged,
        moved=moved,
        removed=plan.removed,
        unlisted=changes.unlisted,
        skipped=dict(changes.skipped),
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
    jobs: Iterable[Job], pool: Pool, engine: sa.Engine, planner: Planner, progress: Progress
) -> tuple[list[Job], int]:
    """Gives the jobs that follow from these, and the number of files that had only moved."""
    unsaved: list[tuple[Job, Result]] = []
    next_jobs: list[Job] = []

    def store() -> None:
        with _uninterrupted(), engine.begin() as connection:
            recorder = Recorder(connection, planner)
            next_jobs.extend(filter(None, [recorder.record(*each) for each in unsaved]))
            unsaved.clear()

    saved_at, moved = time.monotonic(), 0
    try:
        for batch in pool.read_all(jobs):
            unsaved += batch
            for job, result in batch:
                progress.finished(job.entry)
                moved += result.is_as_known
            if unsaved and time.monotonic() - saved_at > COMMIT_SECONDS:
                store()
                saved_at = time.monotonic()
    finally:  # after Ctrl-C too
        store()
    return next_jobs, moved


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
