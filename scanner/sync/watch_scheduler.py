"""Decides when a watcher reads each file: once it has stopped changing, and again if that fails."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress

from dbs.index import files
from scanner.detection import load_detector
from scanner.reading.jobs import Job
from scanner.sources.paths import stored_path
from scanner.sync.debounce import is_overdue, quiet_seconds
from scanner.sync.loop import Sync
from scanner.workers.pool import Pool, throttle_for
from scanner.workers.queue import TASKS_A_PAGE, Finished, Priority, Task

RETRY_SECONDS = (2, 8, 30, 120, 900)  # the last is repeated
JOBS_PER_WORKER = 8  # few, so that each is checked just before it is read
IDLE_SECONDS = 30


class WatchScheduler:
    """Fresh changes have workers of their own, so no long file of a catch-up holds them up."""

    def __init__(self, sync: Sync, is_held: Callable[[str], bool]) -> None:
        """`is_held` tells the paths that will be added again, and must not be read now."""
        self._sync, self._session, self._queue = sync, sync.session, sync.queue
        self._is_held = is_held
        self._unsaved: Finished = []  # while the index cannot be written
        settings, key, source = sync.session.settings, sync.session.key, sync.session.source
        load_detector(settings)  # once, for all the workers that are forked
        pool = partial(
            Pool, settings, key, source, throttle=throttle_for(settings), keeps_going=True
        )
        fresh = sync.queue.lane(Priority.FRESH, ahead=JOBS_PER_WORKER)
        bulk = sync.queue.lane(Priority.BULK, ahead=JOBS_PER_WORKER)
        ocr = sync.queue.lane(Priority.FRESH_OCR, Priority.BULK_OCR, ahead=1)
        self._pools = [
            pool(lane=fresh),
            pool(lane=bulk, idle_seconds=IDLE_SECONDS),
            pool(lane=ocr, idle_seconds=IDLE_SECONDS, ocr=True),
        ]

    def __len__(self) -> int:
        return self._queue.count(*Priority) - self._queue.count(Priority.RETRY)

    @property
    def is_catching_up(self) -> bool:
        return bool(self._queue.count(Priority.BULK, Priority.BULK_OCR))

    def add(self, job: Job, is_fresh: bool, is_settled: bool = False) -> None:
        """Queue a job. Unless its file is known to have settled, it must first stay unchanged."""
        path, since = job.entry.path, None
        if self._queue.is_released(path):  # it is looked at again when its result comes
            return
        if earlier := self._queue.get(path):
            if earlier.job.entry == job.entry and not is_settled:
                return
            since = earlier.changing_since or time.monotonic()
        is_settled = is_settled or job.is_moved or bool(job.checksum)  # its size and time stand
        self._schedule(Task(job, is_fresh, is_settled=is_settled, changing_since=since))

    def step(self) -> None:
        """Store the results that have come, and release the jobs that are due."""
        self._unsaved += self._queue.collect()
        if self._unsaved:
            self._store(self._unsaved)
            self._unsaved = []
        if self._queue.error:
            raise self._queue.error
        for task in self._queue.pop_due(Priority.RETRY, TASKS_A_PAGE):
            self._schedule(task._replace(is_retry=False))
        self._queue.release(self._still_due)

    def close(self) -> None:
        for pool in self._pools:
            pool.close()

    def _schedule(self, task: Task) -> None:
        settle = self._session.settings.watch.settle
        seconds = 0 if task.is_settled else quiet_seconds(task.path, settle, task.changing_since)
        self._queue.replace(task._replace(due=time.monotonic() + seconds))

    def _store(self, finished: Finished) -> None:
        """Store results, and schedule again the files that changed meanwhile or failed."""
        source = self._session.source
        entries = source.stat([task.path for task, _ in finished])
        # Without its file, a row would come back that has just been dropped.
        self._sync.store(list(compress(finished, entries)))
        for (task, result), entry in zip(finished, entries, strict=True):
            if not entry or source.stalls.covers(task.path):
                continue
            if entry != task.job.entry:
                self._schedule(Task(Job(entry), is_fresh=True, is_settled=False))
            elif result.is_transient:
                due = time.monotonic() + RETRY_SECONDS[min(task.failures, len(RETRY_SECONDS) - 1)]
                retry = task._replace(is_retry=True, is_fresh=True, changing_since=None)
                self._queue.replace(retry._replace(due=due, failures=task.failures + 1))

    def _still_due(self, due: Sequence[Task]) -> list[Task]:
        """Ask the drive and the index again, since the tasks may have waited for hours."""
        source, planner = self._session.source, self._session.planner
        tasks = [task for task in due if task.is_settled or not self._is_held(task.path)]
        if not tasks:
            return []
        entries = source.stat([task.path for task in tasks])
        with self._session.engine.begin() as connection:
            rows = files.known_of(connection, [stored_path(task.path) for task in tasks])
        ready = []
        for task, entry in zip(tasks, entries, strict=True):
            if not entry or source.stalls.covers(task.path):  # an outage's end brings it up again
                continue
            row = rows.get(stored_path(task.path))
            job = planner.job_for(entry, row.state if row else None)
            if not job or (job.ocr and planner.why_no_ocr):
                continue
            if not (entry == task.job.entry or task.is_settled or is_overdue(task.changing_since)):
                since = task.changing_since or time.monotonic()
                self._schedule(Task(job, is_fresh=True, is_settled=False, changing_since=since))
            elif job.ocr != task.job.ocr:  # it belongs in another lane
                self._schedule(task._replace(job=job, is_settled=True))
            else:
                ready.append(task._replace(job=job))
        return ready
