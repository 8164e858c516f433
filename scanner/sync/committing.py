"""Commits a scan's results as they come, several times a second."""

import time
from collections import Counter
from collections.abc import Callable, Iterable

from scanner.reading.jobs import Job, Result
from scanner.sources.protocol import Entry
from scanner.sync.recording import record
from scanner.sync.scratch import Spool
from scanner.sync.session import Session

COMMIT_SECONDS = 0.25
MOST_UNSAVED = 2_000  # many workers may finish far more in that time


def store_all(
    finished: Iterable[list[tuple[Job, Result]]], session: Session, tell: Callable[[Entry], None]
) -> tuple[Spool[Job], Counter[str]]:
    """Gives the jobs that follow from these, and counts the files that were as known."""
    unsaved: list[tuple[Job, Result]] = []
    next_jobs = Spool[Job]()
    as_known: Counter[str] = Counter()

    def store() -> None:
        next_jobs.extend(record(session, unsaved))
        unsaved.clear()

    saved_at = time.monotonic()
    try:
        for batch in finished:
            unsaved += batch
            for job, result in batch:
                tell(job.entry)
                if result.is_as_known:
                    as_known["moved" if job.is_moved else "in place"] += 1
            is_time = time.monotonic() - saved_at > COMMIT_SECONDS
            if len(unsaved) >= MOST_UNSAVED or (unsaved and is_time):
                store()
                saved_at = time.monotonic()
    finally:  # after an error too
        store()
    return next_jobs, as_known
