"""One worker process under watch: a file that hangs, crashes or eats memory costs only itself."""

import multiprocessing
import threading
from collections.abc import Callable
from typing import Generic, TypeVar, cast

import psutil

from scanner.keys import Key
from scanner.settings import MB, Settings
from scanner.workers.jobs import Job, Result, passing_failure
from scanner.workers.pace import Throttle
from scanner.workers.serving import ALIVE, Failure, Work, serve

T = TypeVar("T")

OCR_WORKER_MB = 1_000
WATCH_SECONDS = 0.05
CRASHED = "the reader crashed"
STALLED = "the reader made no progress within stall_timeout"
OUT_OF_MEMORY = "the reader needed more than worker_memory"

# A process forked meanwhile would hold the new worker's end of the pipe open for ever.
_starting = threading.Lock()


class Worker(Generic[T]):
    """Does its work in a process that starts at the first job, and again after a failure."""

    def __init__(
        self,
        work: Work[T],
        failed: Callable[[Result], T],
        settings: Settings,
        key: Key,
        throttle: Throttle | None = None,
    ) -> None:
        self._arguments = work, settings, key, throttle
        self._failed, self._settings = failed, settings
        self._process: multiprocessing.Process | None = None
        self.is_cancelled = False  # set it to make a `read` in another thread give up

    def read(self, job: Job) -> T:
        if not (self._process and self._process.is_alive()):
            self._start()
        limit = (self._settings.worker_memory + (OCR_WORKER_MB if job.ocr else 0)) * MB
        try:
            self._pipe.send(job)
            answer = self._answer(limit)
        except (EOFError, OSError, psutil.NoSuchProcess):
            answer = Failure(passing_failure(CRASHED, cost_a_worker=True))
        # What one file left behind must not be held against the next.
        if isinstance(answer, Failure) or self._last_growth > limit / 2:
            self.close()
        return self._failed(answer.result) if isinstance(answer, Failure) else answer

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None

    def _start(self) -> None:
        self.close()
        with _starting:
            self._pipe, theirs = multiprocessing.Pipe()
            process = multiprocessing.Process(
                target=serve, args=(theirs, *self._arguments), daemon=True
            )
            process.start()
            self._process = process
            theirs.close()
        try:
            self._pipe.recv()
            self._gauge = psutil.Process(process.pid)
            self._memory_at_start, self._last_growth = self._memory(), 0
        except (EOFError, psutil.NoSuchProcess):
            raise OSError("cannot start a worker") from None

    def _answer(self, memory_limit: int) -> T | Failure:
        quiet_seconds = 0.0  # counted and not clocked, as the machine may sleep
        while quiet_seconds < self._settings.stall_timeout and not self.is_cancelled:
            if not self._pipe.poll(WATCH_SECONDS):
                quiet_seconds += WATCH_SECONDS
            elif (message := self._pipe.recv()) is ALIVE:
                quiet_seconds = 0
            else:
                return cast("T | Failure", message)
            self._last_growth = self._memory() - self._memory_at_start
            if self._last_growth > memory_limit:
                return Failure(passing_failure(OUT_OF_MEMORY, cost_a_worker=True))
        return Failure(passing_failure(STALLED, cost_a_worker=True))

    def _memory(self) -> int:
        """Watched from outside: only Linux enforces a limit, and only on address space."""
        memory = self._gauge.memory_info()
        return int(getattr(memory, "private", memory.rss))
