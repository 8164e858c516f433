"""Supervises a worker process, so that a file that hangs, crashes or swells costs only itself."""

import os
import pickle
import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from multiprocessing.sharedctypes import RawValue
from queue import SimpleQueue
from typing import Generic, TypeVar

import psutil

from extractors.archives.streams import stream_of
from scanner.keys import Key
from scanner.processes import Child
from scanner.reading.jobs import Job, Result, transient_failure
from scanner.reading.throttle import NOT_WAITING, Throttle
from scanner.settings import MB, Settings
from scanner.sources.protocol import Source
from scanner.workers.worker import Failure, SharedState, Work, serve

T = TypeVar("T")
Batch = list[tuple[int, Job]]  # each job with its number

OCR_WORKER_MB = 1_000
POLL_SECONDS = 0.05
CRASHED = "the reader crashed"
STALLED = "the reader made no progress within stall_timeout"
OUT_OF_MEMORY = "the reader needed more than worker_memory"
UNANSWERED = "the drive did not deliver it"


class _WorkerProcess:
    """A worker process as its supervisor sees it: a pipe, shared state and memory in use."""

    def __init__(self, arguments: tuple[object, ...], start_method: str | None) -> None:
        self.state: SharedState = RawValue(SharedState)
        self._child = Child(serve, self.state, *arguments, start_method=start_method)
        self.pipe = self._child.pipe
        self._batches = SimpleQueue[Batch | None]()
        threading.Thread(target=self._send_all, daemon=True).start()
        try:
            self.pipe.recv()
            self._gauge = psutil.Process(self._child.pid)
            self._memory_at_start = self._memory()
        except (EOFError, OSError, psutil.NoSuchProcess):
            self.end()
            raise OSError("cannot start a worker") from None

    @property
    def is_alive(self) -> bool:
        return self._child.is_alive

    def send(self, batch: Batch) -> None:
        """Send from another thread, since the pipe stays full while the worker hangs."""
        self._batches.put(batch)

    def growth(self) -> int:
        return self._memory() - self._memory_at_start

    def end(self) -> None:
        self._child.kill()
        self._batches.put(None)

    def _send_all(self) -> None:
        with closing(self.pipe):
            for batch in iter(self._batches.get, None):
                with suppress(OSError):  # whoever waits for the answer sees that it has ended
                    self.pipe.send(batch)

    def _memory(self) -> int:
        """Measure from outside, since only Linux enforces a limit, and only on address space."""
        memory = self._gauge.memory_info()
        # On Windows `vms` is what is committed, as is `private`, which Wine does not fill in.
        return int(memory.vms if os.name == "nt" else memory.rss)


class Supervisor(Generic[T]):
    """A supervisor starts its worker at the first job, and a new one after each failure."""

    def __init__(
        self,
        work: Work[T],
        failed: Callable[[Result], T],
        settings: Settings,
        key: Key,
        source: Source,
        throttle: Throttle | None = None,
        start_method: str | None = None,
    ) -> None:
        self.stalls = source.stalls
        self._arguments, self._start_method = (work, settings, key, source, throttle), start_method
        self._failed, self._settings = failed, settings
        self._process: _WorkerProcess | None = None
        self._numbers = count(1)
        self._last_seen = 0, 0
        self._quiet_seconds = 0.0  # counted and not clocked, as the machine may sleep
        self.held: dict[int, Job] = {}  # by number. One that leaves unanswered is not done
        self.is_cancelled = False  # set it to make a `read` in another thread give up

    def read(self, job: Job) -> T:
        """Have one job done, and wait for its answer."""
        while not self.is_cancelled:
            if not self.held:
                self.hand_over([job])
            for _, answer in self.poll():
                return answer
        self.close()
        return self._failed(transient_failure(STALLED, cost_a_worker=True))

    def start(self) -> None:
        """Start a worker unless there is one, and wait until it is ready."""
        if not (self._process and (self.held or self._process.is_alive)):
            self.close()
            self._process = _WorkerProcess(self._arguments, self._start_method)

    def hand_over(self, jobs: Sequence[Job]) -> list[int]:
        """Send jobs to the worker, and return the numbers that its answers will carry."""
        self.start()
        assert self._process
        batch = [(next(self._numbers), job) for job in jobs]
        self.held.update(batch)
        self._process.send(batch)
        return [number for number, _ in batch]

    def take_back(self) -> None:
        """Cancel the jobs that the worker has not begun and, if it is stuck, any unanswered."""
        assert self._process
        state = self._process.state
        if state.current in self.held:
            state.first_wanted = next(self._numbers)
            last = state.current
            first = last if self._quiet_seconds and last == self._last_seen[0] else 0
            self.held = {n: job for n, job in self.held.items() if first <= n <= last}

    def poll(self) -> list[tuple[int, T]]:
        """Wait a moment for answers, and end a worker that has crashed, stalled or swollen."""
        assert self._process
        process, first = self._process, next(iter(self.held.values()))
        limit = (self._settings.worker_memory + (OCR_WORKER_MB if first.ocr else 0)) * MB
        try:
            has_answered = process.pipe.poll(POLL_SECONDS)
            seen = process.state.current, process.state.signs
            is_swollen = not has_answered and process.growth() > limit
            if has_answered or (is_swollen and process.pipe.poll()):
                return self._receive(process, limit)
        except (EOFError, OSError, psutil.NoSuchProcess):
            return self._blame(process.state.current, CRASHED, is_crash=True)
        if is_swollen:
            return self._blame(seen[0], OUT_OF_MEMORY)
        self._quiet_seconds = self._quiet_seconds + POLL_SECONDS if seen == self._last_seen else 0
        self._last_seen = seen
        if (offset := process.state.awaited) != NOT_WAITING and seen[0] in self.held:
            is_hung = self._quiet_seconds >= self.stalls.timeout
            return self._blame_drive(seen[0], offset) if is_hung else []
        is_stalled = self._quiet_seconds >= self._settings.stall_timeout
        return self._blame(seen[0], STALLED) if is_stalled else []

    def close(self) -> None:
        self.held = {}
        if self._process:
            self._process.end()
            self._process = None

    def _receive(self, process: _WorkerProcess, limit: int) -> list[tuple[int, T]]:
        """Unpickle answers piece by piece, or a huge file's result would be in memory twice."""
        pieces = iter(process.pipe.recv_bytes, b"")
        received: list[tuple[int, T | Failure]] = pickle.load(stream_of(pieces))
        next(pieces, None)  # the empty one that ends the message
        answers = [
            (number, self._failed(answer.result) if isinstance(answer, Failure) else answer)
            for number, answer in received
            if self.held.pop(number, None)
        ]
        # What one file left behind must not be held against the next.
        if isinstance(received[-1][1], Failure) or process.growth() > limit / 2:
            self.close()
        return answers

    def _blame_drive(self, current: int, offset: int) -> list[tuple[int, T]]:
        self.stalls.add(self.held[current].entry.path, offset)
        self.close()
        return [(current, self._failed(transient_failure(UNANSWERED)))]

    def _blame(self, current: int, reason: str, is_crash: bool = False) -> list[tuple[int, T]]:
        """End the worker, and fail the job that it was on, or its first if it began none."""
        culprit = current or next(iter(self.held))
        is_held = culprit in self.held
        self.close()
        failure = replace(transient_failure(reason, cost_a_worker=True), is_crash=is_crash)
        return [(culprit, self._failed(failure))] if is_held else []
