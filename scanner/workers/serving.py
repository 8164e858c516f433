"""The inside of a worker process."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import TypeVar

import psutil

from scanner.detection import load_detector
from scanner.keys import Key
from scanner.settings import Settings
from scanner.workers.jobs import Job, Result, passing_failure
from scanner.workers.pace import Pace, Throttle

T = TypeVar("T")
Work = Callable[[Job, Settings, Key, Pace], T]

NICENESS = 10
LOWEST_DISK_PRIORITY = 7
ALIVE = None  # the message of a worker that is ready, or getting on
SECONDS_BETWEEN_SIGNS = 0.1


@dataclass(frozen=True)
class Failure:
    result: Result


def serve(
    pipe: Connection, work: Work[T], settings: Settings, key: Key, throttle: Throttle | None
) -> None:
    _settle_in()
    load_detector(settings)  # now, so that it does not count against the first file
    pipe.send(ALIVE)
    heard_at = 0.0

    def progressed() -> None:
        nonlocal heard_at
        if time.monotonic() - heard_at > SECONDS_BETWEEN_SIGNS:
            pipe.send(ALIVE)
            heard_at = time.monotonic()

    while True:
        job = pipe.recv()
        heard_at = time.monotonic()
        try:
            pipe.send(work(job, settings, key, Pace(progressed, throttle)))
        except MemoryError:
            pipe.send(Failure(passing_failure("not enough memory", cost_a_worker=True)))
        except Exception as error:  # no file stops a scan; the message might quote the file
            pipe.send(Failure(passing_failure(f"internal error ({type(error).__name__})")))


def lower_priority() -> None:
    """For the processor and the disks. Not the idle class, in which a busy disk starves us."""
    process = psutil.Process()
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        process.ionice(psutil.IOPRIO_LOW)
    else:
        process.nice(max(NICENESS, process.nice()))
    if sys.platform == "linux":
        with suppress(OSError, psutil.Error):  # some containers forbid it
            if process.ionice().ioclass != psutil.IOPRIO_CLASS_IDLE:
                process.ionice(psutil.IOPRIO_CLASS_BE, LOWEST_DISK_PRIORITY)


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and ends the workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    lower_priority()
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the file's text
    # So might what a parser prints.
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    for stream in (1, 2):
        os.dup2(sys.stdout.fileno(), stream)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
