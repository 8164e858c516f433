"""The files that wait to be read: fresh changes first, each once it has stopped changing."""

import time
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from dbs.index import files
from scanner.reading.jobs import Job
from scanner.sources.paths import stored_path
from scanner.sources.protocol import Entry
from scanner.sync.session import Session
from scanner.watch.agenda import Agenda
from scanner.watch.readers import Readers
from scanner.watch.settling import is_overdue, wait_for

RETRY_SECONDS = (2, 8, 30, 120, 900)  # the last goes on


class _Waiting(NamedTuple):
    entry: Entry
    is_fresh: bool
    ocr: bool = False
    is_settled: bool = False
    changing_since: float | None = None
    failures: int = 0


class Backlog:
    def __init__(self, session: Session, is_held: Callable[[str], bool]) -> None:
        """`is_held` tells the paths that will be offered again, and must not be read now."""
        self._session, self._is_held = session, is_held
        self._readers = Readers(session)
        # By whether they are fresh and need OCR, the most urgent first.
        self._lanes = {key: Agenda[_Waiting]() for key in product((True, False), (False, True))}
        self._failed = Agenda[_Waiting]()
        self._running: dict[str, _Waiting] = {}

    def __len__(self) -> int:
        return sum(map(len, self._lanes.values())) + len(self._running)

    @property
    def is_catching_up(self) -> bool:
        is_waiting = any(lane for (is_fresh, _), lane in self._lanes.items() if not is_fresh)
        return is_waiting or not all(each.is_fresh for each in self._running.values())

    def add(self, job: Job, is_fresh: bool, is_settled: bool = False) -> None:
        path, since = job.entry.path, None
        if path in self._running:  # it is looked at again when its result comes
            return
        for agenda in (*self._lanes.values(), self._failed):
            if earlier := agenda.get(path):
                if earlier.entry == job.entry and not is_settled:
                    return
                agenda.remove(path)
                since = earlier.changing_since or time.monotonic()
        is_settled = is_settled or job.is_moved or bool(job.checksum)  # its size and time stand
        self._put(_Waiting(job.entry, is_fresh, job.ocr, is_settled, since))

    def step(self) -> None:
        self._take_results()
        for _, waiting in self._failed.take_due():
            self._put(waiting)
        for key, lane in self._lanes.items():
            crew = self._readers.crew_for(*key)
            while crew.has_room and (due := next(lane.take_due(), None)):
                if job := self._job_now(due[1]):
                    crew.submit(job)
                    self._running[job.entry.path] = due[1]
            if lane.has_due():
                break

    def close(self) -> None:
        self._readers.close()

    def _take_results(self) -> None:
        for job, may_pass in self._readers.store_finished():
            path = job.entry.path
            waiting = self._running.pop(path)._replace(entry=job.entry, changing_since=None)
            if (entry := self._file_at(path)) != job.entry:
                if entry:
                    self._put(_Waiting(entry, is_fresh=True))
            elif may_pass:
                seconds = RETRY_SECONDS[min(waiting.failures, len(RETRY_SECONDS) - 1)]
                again = waiting._replace(is_fresh=True, failures=waiting.failures + 1)
                self._failed.put(path, again, seconds)
            elif not job.ocr and (next_job := self._plan(job.entry)) and next_job.ocr:
                self._put(waiting._replace(ocr=True, is_settled=True))

    def _put(self, waiting: _Waiting) -> None:
        path, settle = waiting.entry.path, self._session.settings.watch.settle
        seconds = 0 if waiting.is_settled else wait_for(path, settle, waiting.changing_since)
        self._lanes[waiting.is_fresh, waiting.ocr].put(path, waiting, seconds)

    def _job_now(self, waiting: _Waiting) -> Job | None:
        """It may have waited for long, so both the file and the index are asked again."""
        path = waiting.entry.path
        if (not waiting.is_settled and self._is_held(path)) or not (entry := self._file_at(path)):
            return None
        if not (entry == waiting.entry or waiting.is_settled or is_overdue(waiting.changing_since)):
            since = waiting.changing_since or time.monotonic()
            self._put(_Waiting(entry, is_fresh=True, changing_since=since))
            return None
        job = self._plan(entry)
        if job and job.ocr != waiting.ocr:
            self._put(waiting._replace(entry=entry, ocr=job.ocr, is_settled=True))
            return None
        return job

    def _file_at(self, path: str) -> Entry | None:
        """None too if it does not answer: the end of that outage brings it up again."""
        [entry] = self._session.source.stat([path])
        return None if self._session.source.stalls.covers(path) else entry

    def _plan(self, entry: Entry) -> Job | None:
        planner = self._session.planner
        with self._session.engine.begin() as connection:
            job = planner.job_for(entry, files.state_at(connection, stored_path(entry.path)))
        return None if job and job.ocr and planner.why_no_ocr else job
