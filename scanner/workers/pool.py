"""Shares jobs out between workers, each watched by a thread of its own."""

import os
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from queue import LifoQueue

import psutil

from scanner.keys import Key
from scanner.reading.file import read_file
from scanner.settings import MB, Settings
from scanner.workers.isolation import OCR_WORKER_MB, Worker
from scanner.workers.jobs import Job, Result
from scanner.workers.pace import Throttle
from scanner.workers.serving import Work

QUEUED_PER_WORKER = 16
LONGEST_WAIT_SECONDS = 0.2
CONTAINER_MEMORY = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class Pool:
    """Workers start when there is a job for them, and last until the pool is closed."""

    def __init__(
        self,
        settings: Settings,
        key: Key,
        ocr: bool = False,
        throttle: Throttle | None = None,
        work: Work[Result] = read_file,
    ) -> None:
        """Pools that work at the same time must be given one throttle."""
        throttle = throttle or throttle_for(settings)
        self._workers = [
            Worker(work, lambda failure: failure, settings, key, throttle)
            for _ in range(worker_count(settings, ocr))
        ]
        self._idle: LifoQueue[Worker[Result]] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(len(self._workers))

    def submit(self, job: Job) -> Future[Result]:
        return self._threads.submit(self._read, job)

    def read_all(self, jobs: Iterable[Job]) -> Iterator[list[tuple[Job, Result]]]:
        """The jobs that have finished, several times a second."""
        waiting = iter(jobs)
        running: dict[Future[Result], Job] = {}
        while True:
            for job in islice(waiting, len(self._workers) * QUEUED_PER_WORKER - len(running)):
                running[self.submit(job)] = job
            if not running:
                return
            finished, _ = wait(running, LONGEST_WAIT_SECONDS, FIRST_COMPLETED)
            yield [(running.pop(future), future.result()) for future in finished]

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.is_cancelled = True
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()

    def _read(self, job: Job) -> Result:
        worker = self._idle.get()
        try:
            result = worker.read(job)
            if result.cost_a_worker and not (job.ocr or worker.is_cancelled):
                return replace(result, facts=worker.read(job._replace(name_only=True)).facts)
            return result
        finally:
            self._idle.put(worker)


def throttle_for(settings: Settings) -> Throttle | None:
    return Throttle(settings.read_rate) if settings.read_rate else None


def worker_count(settings: Settings, ocr: bool) -> int:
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
