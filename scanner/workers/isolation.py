"""One worker process under watch: a file that hangs, crashes or eats memory costs only itself."""

import pickle
from collections.abc import Callable, Sequence
from itertools import count
from typing import Generic, TypeVar

import psutil

from extractors.archives.streams import stream_of
from scanner.keys import Key
from scanner.reading.jobs import Job, Result, transient_failure
from scanner.reading.throttle import NOT_WAITING, Throttle
from scanner.settings import MB, Settings
from scanner.sources.stalls import Stalls
from scanner.workers.process import WorkerProcess
from scanner.workers.serving import Failure, Work

T = TypeVar("T")

OCR_WORKER_MB = 1_000
WATCH_SECONDS = 0.05
CRASHED = "the reader crashed"
STALLED = "the reader made no progress within stall_timeout"
OUT_OF_MEMORY = "the reader needed more than worker_memory"
UNANSWERED = "the drive did not deliver it"


class Worker(Generic[T]):
    """Does its work in a process that starts at the first job, and again after a failure."""

    def __init__(
        self,
        work: Work[T],
        failed: Callable[[Result], T],
        settings: Settings,
        key: Key,
        throttle: Throttle | None = None,
        start_method: str | None = None,
        stalls: Stalls | None = None,
    ) -> None:
        self.stalls = stalls or Stalls(settings.stall_timeout)
        self._arguments, self._start_method = (work, settings, key, throttle), start_method
        self._failed, self._settings = failed, settings
        self._process: WorkerProcess | None = None
        self._numbers = count(1)
        self._last_seen = 0, 0
        self._quiet_seconds = 0.0  # counted and not clocked, as the machine may sleep
        self.held: dict[int, Job] = {}  # by number. One that leaves unanswered is not done
        self.is_cancelled = False  # set it to make a `read` in another thread give up

    def read(self, job: Job) -> T:
        while not self.is_cancelled:
            if not self.held:
                self.hand_over([job])
            for _, answer in self.watch():
                return answer
        self.close()
        return self._failed(transient_failure(STALLED, cost_a_worker=True))

    def hand_over(self, jobs: Sequence[Job]) -> list[int]:
        """Gives their numbers."""
        if not (self._process and (self.held or self._process.is_alive)):
            self.close()
            self._process = WorkerProcess(self._arguments, self._start_method)
        batch = [(next(self._numbers), job) for job in jobs]
        self.held.update(batch)
        self._process.send(batch)
        return [number for number, _ in batch]

    def take_back(self) -> None:
        """The jobs that it has not begun and, if it is stuck, those that it has not answered."""
        assert self._process
        board = self._process.board
        if board.current in self.held:
            board.first_wanted = next(self._numbers)
            last = board.current
            first = last if self._quiet_seconds and last == self._last_seen[0] else 0
            self.held = {n: job for n, job in self.held.items() if first <= n <= last}

    def watch(self) -> list[tuple[int, T]]:
        """Waits a moment for answers to the jobs held, and ends a process that has gone wrong."""
        assert self._process
        process, first = self._process, next(iter(self.held.values()))
        limit = (self._settings.worker_memory + (OCR_WORKER_MB if first.ocr else 0)) * MB
        try:
            has_answered = process.pipe.poll(WATCH_SECONDS)
            seen = process.board.current, process.board.signs
            is_swollen = not has_answered and process.growth() > limit
            if has_answered or (is_swollen and process.pipe.poll()):
                return self._receive(process, limit)
        except (EOFError, OSError, psutil.NoSuchProcess):
            return self._blame(process.board.current, CRASHED)
        if is_swollen:
            return self._blame(seen[0], OUT_OF_MEMORY)
        self._quiet_seconds = self._quiet_seconds + WATCH_SECONDS if seen == self._last_seen else 0
        self._last_seen = seen
        if (offset := process.board.awaited) != NOT_WAITING and seen[0] in self.held:
            is_hung = self._quiet_seconds >= self.stalls.timeout
            return self._blame_drive(seen[0], offset) if is_hung else []
        is_stalled = self._quiet_seconds >= self._settings.stall_timeout
        return self._blame(seen[0], STALLED) if is_stalled else []

    def close(self) -> None:
        self.held = {}
        if self._process:
            self._process.end()
            self._process = None

    def _receive(self, process: WorkerProcess, limit: int) -> list[tuple[int, T]]:
        """A piece at a time, or a huge file's result would be in memory twice."""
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

    def _blame(self, current: int, reason: str) -> list[tuple[int, T]]:
        """No file is to blame between two, but a process that never began one costs the first."""
        culprit = current or next(iter(self.held))
        is_held = culprit in self.held
        self.close()
        failure = self._failed(transient_failure(reason, cost_a_worker=True))
        return [(culprit, failure)] if is_held else []
