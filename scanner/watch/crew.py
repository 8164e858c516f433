"""A pool of workers that is there only while it is needed."""

import time
from collections.abc import Callable
from concurrent.futures import Future

from scanner.reading.jobs import Job, Result
from scanner.workers.pool import Pool


class Crew:
    def __init__(self, new_pool: Callable[[], Pool], places: int, idle_seconds: float) -> None:
        self._new_pool, self._places, self._idle_seconds = new_pool, places, idle_seconds
        self._pool: Pool | None = None
        self._running: dict[Future[Result], Job] = {}
        self._busy_at = 0.0

    @property
    def has_room(self) -> bool:
        return len(self._running) < self._places

    def submit(self, job: Job) -> None:
        self._pool = self._pool or self._new_pool()
        self._running[self._pool.submit(job)] = job

    def take_finished(self) -> list[tuple[Job, Future[Result]]]:
        if self._running:
            self._busy_at = time.monotonic()
        elif time.monotonic() - self._busy_at > self._idle_seconds:
            self.close()
        return [(self._running.pop(each), each) for each in list(self._running) if each.done()]

    def close(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None
