"""Shares jobs out between workers, each watched by a thread of its own."""

import os
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

import psutil

from scanner.keys import Key
from scanner.reading.file import read_file
from scanner.reading.jobs import Job, Result
from scanner.reading.throttle import Throttle
from scanner.settings import MB, Settings
from scanner.sources.protocol import Source
from scanner.workers.backlog import Backlog, Order
from scanner.workers.dispatch import Dispatcher
from scanner.workers.supervisor import OCR_WORKER_MB, Supervisor
from scanner.workers.tending import LARGEST_BATCH, Tender
from scanner.workers.worker import Work

CONTAINER_MEMORY = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class Pool(Dispatcher):
    """Workers start when there is a job for them, and last until the pool is closed."""

    def __init__(
        self,
        settings: Settings,
        key: Key,
        source: Source,
        ocr: bool = False,
        throttle: Throttle | None = None,
        work: Work[Result] = read_file,
        start_method: str | None = None,
    ) -> None:
        """Pools that work at the same time must be given one throttle."""
        throttle = throttle or throttle_for(settings)
        self._workers = [
            Supervisor(work, lambda failure: failure, settings, key, source, throttle, start_method)
            for _ in range(worker_count(settings, ocr))
        ]
        self.backlog = Backlog(takers=self.size)
        self.is_serial = self.size == 1
        # After a crash, part of a batch is done again, which only mere reading is sure to bear.
        largest = LARGEST_BATCH if work is read_file and not ocr else 0
        self._threads = [
            threading.Thread(target=Tender(worker, self.backlog, largest).run, daemon=True)
            for worker in self._workers
        ]
        for thread in self._threads:
            thread.start()

    @property
    def size(self) -> int:
        return len(self._workers)

    def submit(self, job: Job) -> Future[Result]:
        future: Future[Result] = Future()
        self.backlog.add(Order(job, future))
        return future

    def close(self) -> None:
        self.backlog.close()
        for worker in self._workers:
            worker.is_cancelled = True
        for thread in self._threads:
            thread.join()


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
