"""Reads files in worker processes, so that one that hangs or crashes costs only itself."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from pathlib import Path

import psutil
from pebble import ProcessExpired, ProcessPool

from extractors import Status
from scanner.detection import load_detector
from scanner.keys import Key
from scanner.reading import Result, passing_failure, read_file
from scanner.settings import Settings
from scanner.walk import Entry

QUEUED_PER_WORKER = 16
SLOWEST_BYTES_PER_SECOND = 10_000
NICENESS = 10
LONGEST_WAIT_SECONDS = 0.2

_worker: tuple[Settings, Key]


def read_all(
    entries: Sequence[Entry], settings: Settings, key: Key
) -> Generator[list[tuple[Entry, Result]], None, None]:
    """The files that have finished, several times a second. Closing it stops the workers."""
    workers = min(len(entries), settings.workers or _usable_cores())
    if not workers:
        return
    pool = ProcessPool(workers, initializer=_start_worker, initargs=(settings, key))
    waiting = iter(entries)
    running: dict[Future[Result], Entry] = {}
    try:
        while True:
            for entry in islice(waiting, workers * QUEUED_PER_WORKER - len(running)):
                limit = settings.file_timeout + entry.size / SLOWEST_BYTES_PER_SECOND
                running[pool.schedule(_read, [entry], timeout=limit)] = entry
            if not running:
                return
            finished, _ = wait(running, LONGEST_WAIT_SECONDS, FIRST_COMPLETED)
            yield [(running.pop(future), _outcome(future)) for future in finished]
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _outcome(future: Future[Result]) -> Result:
    try:
        return future.result()
    except TimeoutError:
        return passing_failure("reading took too long")
    except ProcessExpired:
        return passing_failure("the reader crashed")
    except BrokenProcessPool as error:
        raise OSError(f"cannot run the workers: {error}") from None


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _start_worker(settings: Settings, key: Key) -> None:
    global _worker
    _worker = settings, key
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # stop at once, even inside native code
    process = psutil.Process()
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(max(NICENESS, process.nice()))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    load_detector(settings)  # now, so that it does not count against the first file's time


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _read(entry: Entry) -> Result:
    if entry.is_link:
        return Result(Status.UNSUPPORTED, "a link, which is not followed")
    settings, key = _worker
    try:
        return read_file(Path(entry.path), load_detector(settings), key)
    except Exception as error:  # no file stops a scan; the message might quote the file
        return passing_failure(f"internal error ({type(error).__name__})")
