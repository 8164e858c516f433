"""The local executor: a pool of worker processes, each fed and supervised by its own thread."""

import os
import sys
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import apsw
import psutil

from dbs.index.records import Scored
from scanner.keys import Key
from scanner.policy import Policy
from scanner.reading.file import read_file
from scanner.reading.jobs import Job, Result, transient_failure
from scanner.reading.result_cache import ResultCache, temporary_cache
from scanner.reading.throttle import Pace, Throttle
from scanner.scoring import judge
from scanner.settings import MB, Settings
from scanner.sources.protocol import Source
from scanner.workers.executor import Executor
from scanner.workers.queue import JobQueue, Lane, Task, priority_of
from scanner.workers.supervisor import OCR_WORKER_MB, UNANSWERED, Supervisor
from scanner.workers.worker import Work

CONTAINER_MEMORY = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
LARGEST_BATCH = 256
SLOW_BATCH_SECONDS = 0.5
NO_WORKER = "no worker could be started"


class Pool(Executor):
    """A pool starts each worker when there is a job for it.

    Pools that work at the same time must share one throttle. A worker ends after `idle_seconds`
    without a job. A worker that cannot start fails the whole queue, or with `keeps_going` only
    its jobs.
    """

    def __init__(
        self,
        settings: Settings,
        key: Key,
        source: Source,
        ocr: bool = False,
        throttle: Throttle | None = None,
        work: Work[Result] = read_file,
        start_method: str | None = None,
        *,
        lane: Lane | None = None,
        idle_seconds: float | None = None,
        keeps_going: bool = False,
    ) -> None:
        self.lane = lane or JobQueue().lane(priority_of(False, ocr))
        self.size = self.lane.readers = self.lane.takers = worker_count(settings, ocr)
        self.is_serial = self.size == 1
        throttle = throttle or throttle_for(settings)
        # After a crash, part of a batch is done again, which only mere reading is sure to bear.
        largest = LARGEST_BATCH if work is read_file and not ocr else 0
        self._closing = ExitStack()
        if work is read_file:
            cache = None
            with suppress(OSError, apsw.Error):  # there may be no temporary folder
                cache = self._closing.enter_context(temporary_cache())
            work = partial(read_and_score, policy=settings.full_policy(), cache=cache)
        self.new_supervisor = partial(
            Supervisor[Result],
            work,
            lambda failure: failure,
            settings,
            key,
            source,
            throttle,
            start_method,
        )
        self._supervisors = [self.new_supervisor() for _ in range(self.size)]
        feeders = (_Feeder(each, self.lane, largest, keeps_going) for each in self._supervisors)
        self._threads = [
            threading.Thread(target=each.run, args=[idle_seconds], daemon=True) for each in feeders
        ]
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self.lane.close()
        for supervisor in self._supervisors:
            supervisor.is_cancelled = True
        for thread in self._threads:
            thread.join()
        with suppress(OSError):  # a cleaner of temporary files may have come first
            self._closing.close()


class _Feeder:
    """A feeder keeps one worker busy.

    Quick files go in batches, whose size follows the pace, and the next batch is sent before the
    last is done. Files that wait behind a slow one go back to the lane.
    """

    def __init__(
        self, supervisor: Supervisor[Result], lane: Lane, largest_batch: int, keeps_going: bool
    ) -> None:
        self._supervisor, self._lane = supervisor, lane
        self._largest_batch, self._keeps_going = largest_batch, keeps_going
        self._tasks: dict[int, Task] = {}  # by the supervisor's numbers
        self._batch_size = 0
        self._sent_at = 0.0

    def run(self, idle_seconds: float | None) -> None:
        lane, seconds = self._lane, None
        try:
            while not lane.is_closed:
                if tasks := lane.wait_and_take(1, self._batch_size, seconds):
                    self._send(tasks)
                else:
                    self._supervisor.close()
                seconds = idle_seconds if tasks else None
                while self._tasks and not lane.is_closed:
                    self._poll()
        except Exception as error:
            lane.queue.fail(error)
        finally:
            self._supervisor.close()

    def _poll(self) -> None:
        supervisor, lane = self._supervisor, self._lane
        finished = [(self._tasks.pop(number), result) for number, result in supervisor.poll()]
        is_slow = time.monotonic() - self._sent_at > SLOW_BATCH_SECONDS
        if is_slow:
            self._batch_size = 0
        if len(supervisor.held) > 1 and (is_slow or lane.idle):
            supervisor.take_back()
        if len(supervisor.held) < len(self._tasks):
            left = [number for number in self._tasks if number not in supervisor.held]
            lane.give_back([self._tasks.pop(number) for number in left])
        if finished:
            lane.queue.deliver([(t, with_name(supervisor, t.job, each)) for t, each in finished])
            if 0 < len(self._tasks) <= self._batch_size:
                self._send(lane.take(0, self._batch_size))

    def _send(self, taken: list[Task]) -> None:
        """Send tasks, but fail those on a hung mount, or each would cost a worker and a wait."""
        tasks: list[Task] = []
        hung: list[Task] = []
        for task in taken:
            is_last_resort = task.job.name_only and not task.job.is_moved
            is_hung = not is_last_resort and self._supervisor.stalls.covers(task.path)
            (hung if is_hung else tasks).append(task)
        if hung:
            self._fail(hung, UNANSWERED)
        if not tasks:
            return
        try:
            numbers = self._supervisor.hand_over([task.job for task in tasks])
        except OSError:  # memory or processes may be short for only a while
            if not self._keeps_going:
                raise
            self._fail(tasks, NO_WORKER)
            return
        self._tasks.update(zip(numbers, tasks, strict=True))
        self._sent_at = time.monotonic()
        self._batch_size = min(self._largest_batch, 2 * len(tasks))

    def _fail(self, tasks: list[Task], reason: str) -> None:
        self._lane.queue.deliver([(task, transient_failure(reason)) for task in tasks])


def read_and_score(
    job: Job,
    settings: Settings,
    key: Key,
    pace: Pace,
    source: Source,
    *,
    policy: Policy,
    cache: ResultCache | None = None,
) -> Result:
    """Score a file in its worker too, since the one process that writes has no time to."""
    result = read_file(job, settings, key, pace, source, cache=cache)
    return replace(result, scored=Scored(judge(result.status, result.facts, policy), policy.digest))


def with_name(supervisor: Supervisor[Result], job: Job, result: Result) -> Result:
    """Add what its name says to the result of a file that has cost a worker."""
    if result.cost_a_worker and not (job.ocr or supervisor.is_cancelled):
        with suppress(OSError):
            named = supervisor.read(job.for_name_only())
            return replace(result, facts=named.facts, access=named.access)
    return result


def throttle_for(settings: Settings) -> Throttle | None:
    return Throttle(settings.read_rate) if settings.read_rate else None


def worker_count(settings: Settings, ocr: bool) -> int:
    """Return how many workers the cores allow and, for OCR, the memory."""
    workers = settings.workers or _usable_cores()
    if not ocr:
        return workers
    megabytes = settings.ocr_memory or _free_memory() // MB // 2
    return max(1, min(workers, megabytes // OCR_WORKER_MB))


def _usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _free_memory() -> int:
    free = psutil.virtual_memory().available
    for limit in CONTAINER_MEMORY:
        with suppress(OSError, ValueError):
            free = min(free, int(Path(limit).read_text("ascii")))
    return free
