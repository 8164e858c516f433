"""Has files read, and stores the results."""

import math
from concurrent.futures import Future
from functools import partial
from itertools import compress

from scanner.detection import load_detector
from scanner.reading.jobs import Job, Result, transient_failure
from scanner.sync.recording import record
from scanner.sync.session import Session
from scanner.watch.crew import Crew
from scanner.workers.pool import Pool, throttle_for, worker_count

JOBS_PER_WORKER = 8
IDLE_SECONDS = 30


class Readers:
    """Fresh changes have workers of their own, so that no long file of a catch-up holds them up."""

    def __init__(self, session: Session) -> None:
        self._session, settings = session, session.settings
        load_detector(settings)  # once, for all the workers that are forked
        throttle = throttle_for(settings)
        pool = partial(Pool, settings, session.key, session.source, throttle=throttle)
        places = worker_count(settings, ocr=False) * JOBS_PER_WORKER
        self._fresh = Crew(pool, places, math.inf)
        self._old = Crew(pool, places, IDLE_SECONDS)
        self._ocr = Crew(partial(pool, ocr=True), worker_count(settings, ocr=True), IDLE_SECONDS)
        self._unsaved: list[tuple[Job, Future[Result]]] = []

    def crew_for(self, is_fresh: bool, ocr: bool) -> Crew:
        return self._ocr if ocr else self._fresh if is_fresh else self._old

    def store_finished(self) -> list[tuple[Job, bool]]:
        """Gives each job, and whether it failed in a way that may pass.

        If the index cannot be written, the results wait for the next call.
        """
        for crew in (self._fresh, self._old, self._ocr):
            self._unsaved += crew.take_finished()
        stored = self._store() if self._unsaved else []
        self._unsaved.clear()
        return stored

    def close(self) -> None:
        for crew in (self._fresh, self._old, self._ocr):
            crew.close()

    def _store(self) -> list[tuple[Job, bool]]:
        finished = [(job, _result(future)) for job, future in self._unsaved]
        entries = self._session.source.stat([job.entry.path for job, _ in finished])
        # Without its file, a row would come back that has just been dropped.
        record(self._session, compress(finished, entries))
        return [(job, result.is_transient) for job, result in finished]


def _result(future: Future[Result]) -> Result:
    try:
        return future.result()
    except OSError:  # memory or processes may be short for a while
        return transient_failure("no worker could be started")
