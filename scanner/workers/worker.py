"""The code that runs inside a worker process: it takes batches of jobs and answers each."""

import ctypes
import gc
import pickle
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection
from types import SimpleNamespace
from typing import Generic, TypeVar

import psutil

from scanner.detection import load_detector
from scanner.keys import Key
from scanner.reading.jobs import Job, Result, transient_failure
from scanner.reading.throttle import NOT_WAITING, Pace, Throttle
from scanner.settings import Settings
from scanner.sources.protocol import Entry, Source

T = TypeVar("T")
Work = Callable[[Job, Settings, Key, Pace, Source], T]

NICENESS = 10
LOWEST_DISK_PRIORITY = 7
SECONDS_BETWEEN_ANSWERS = 0.05
JOBS_AHEAD = 32  # of which a source is told


@dataclass(frozen=True)
class Failure:
    """This answer says that the work raised an error, and that the worker is ending."""

    result: Result


class SharedState(ctypes.Structure):
    """A worker shares this memory with its supervisor. Jobs are known by rising numbers."""

    current: int  # the job that it has begun last
    signs: int  # goes up whenever the reader makes progress
    first_wanted: int  # the supervisor has taken back any earlier job that is not begun
    awaited: int  # the offset in the file for which it waits on the drive, or `NOT_WAITING`
    _fields_ = tuple(
        (name, ctypes.c_int64) for name in ("current", "signs", "first_wanted", "awaited")
    )


class Outbox(Generic[T]):
    """An outbox gathers quick answers, as a message costs more than a tiny file's result."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._answers: list[tuple[int, T | Failure]] = []
        self._due_at = 0.0

    def add(self, number: int, answer: T | Failure, begun_at: float) -> None:
        if not self._answers:
            self._due_at = begun_at + SECONDS_BETWEEN_ANSWERS
        self._answers.append((number, answer))
        self.send_if_due()

    def send_if_due(self) -> None:
        if self._answers and time.monotonic() > self._due_at:
            self.send()

    def send(self) -> None:
        if self._answers:
            # In pieces, or a huge file's result would be in memory twice.
            pickle.dump(self._answers, SimpleNamespace(write=self._pipe.send_bytes))
            self._pipe.send_bytes(b"")
            self._answers = []


def serve(
    pipe: Connection,
    state: SharedState,
    work: Work[T],
    settings: Settings,
    key: Key,
    source: Source,
    throttle: Throttle | None,
) -> None:
    """Do the jobs that come through the pipe, until one fails or the process is killed."""
    state.awaited = NOT_WAITING
    _restrict_process()
    load_detector(settings)  # now, so that it does not count against the first file
    gc.freeze()  # or each full collection would go through it, and copy the parent's pages
    pipe.send(None)
    outbox: Outbox[T] = Outbox(pipe)

    def progressed() -> None:
        state.signs += 1
        outbox.send_if_due()

    pace = Pace(progressed, throttle, partial(setattr, state, "awaited"))
    jobs: deque[tuple[int, Job]] = deque()
    while True:
        if not jobs:
            outbox.send()
        if not jobs or (len(jobs) < JOBS_AHEAD and pipe.poll()):
            jobs += pipe.recv()
        if (number := jobs[0][0]) >= state.first_wanted:
            state.current, begun_at = number, time.monotonic()
            ahead = [job for _, job in islice(jobs, JOBS_AHEAD)]
            answer = _attempt(work, ahead, settings, key, pace, source)
            outbox.add(number, answer, begun_at)
            if isinstance(answer, Failure):  # we may be in no state to read another file
                outbox.send()
                return
        jobs.popleft()


def _attempt(
    work: Work[T], jobs: list[Job], settings: Settings, key: Key, pace: Pace, source: Source
) -> T | Failure:
    """Do the first job, while a server may already be sending the files of the others."""
    try:
        with pace.on_drive():
            source.prefetch(Entry(job.entry.path) if job.name_only else job.entry for job in jobs)
        return work(jobs[0], settings, key, pace, source)
    except MemoryError:
        return Failure(transient_failure("not enough memory", cost_a_worker=True))
    except Exception as error:  # no file stops a scan; the message might quote the file
        return Failure(transient_failure(f"internal error ({type(error).__name__})"))


def lower_priority() -> None:
    """Lower our processor and disk priority, but not to idle, where a busy disk starves us."""
    process = psutil.Process()
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(max(NICENESS, process.nice()))
    with suppress(OSError, psutil.Error):  # some containers forbid it
        if sys.platform == "win32":
            process.ionice(psutil.IOPRIO_LOW)
        elif sys.platform == "linux" and process.ionice().ioclass != psutil.IOPRIO_CLASS_IDLE:
            process.ionice(psutil.IOPRIO_CLASS_BE, LOWEST_DISK_PRIORITY)


def _restrict_process() -> None:
    lower_priority()
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the file's text
