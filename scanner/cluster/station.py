"""One scan's readers on a Dask worker: the local pool, with its limits, fed from afar."""

import multiprocessing
import os
import time
from typing import Any, NamedTuple

from extractors import installed_extras
from scanner.cluster.likeness import data_prints
from scanner.cluster.sight import why_unseen
from scanner.keys import Key
from scanner.reading.jobs import Job, Result
from scanner.settings import MB, Settings
from scanner.sources.protocol import Source
from scanner.workers.backlog import Order
from scanner.workers.pool import Pool, throttle_for
from scanner.workers.supervisor import OCR_WORKER_MB

LONGEST_EXCHANGE_SECONDS = 1


class Reply(NamedTuple):
    """Files are known by their paths."""

    results: dict[str, Result]
    unseen: dict[str, str]  # and why; what was read there does not count
    returned: list[str]  # not begun


class Station:
    """The scan calls its methods in this order, and `exchange` many times."""

    def __init__(self, threads: int, memory_limit: int | None) -> None:
        self._threads, self._memory_limit = threads, memory_limit
        self._pool: Pool | None = None

    def describe(self, stated: dict[str, Any]) -> tuple[dict[str, str | None], frozenset[str]]:
        """Its model and lists, and its extras."""
        self._settings = Settings(**stated)
        return data_prints(self._settings), installed_extras()

    def open(self, key: Key, source: Source, ocr: bool) -> int:
        """Gives the number of readers."""
        _allow_readers()
        self._source = source
        readers = min(self._settings.workers or self._threads, self._threads)
        if ocr and self._memory_limit and not self._settings.ocr_memory:
            # The machine's free memory may be shared with other workers.
            readers = min(readers, max(1, self._memory_limit // MB // 2 // OCR_WORKER_MB))
        settings = self._settings.model_copy(update={"workers": readers})
        self._throttle = throttle_for(settings)
        # A fork would inherit the Dask worker's connections, and the locks of its threads.
        self._pool = Pool(settings, key, source, ocr, self._throttle, start_method="spawn")
        return self._pool.size

    def exchange(self, jobs: list[Job], keep: int, read_rate: float | None) -> Reply:
        """Takes jobs, returns those beyond `keep`, and answers when it needs more."""
        assert self._pool
        backlog = self._pool.backlog
        if self._throttle and read_rate:
            self._throttle.set_rate(read_rate)
        for job in jobs:
            backlog.add(Order(job))
        if returned := backlog.withdraw(keep):
            return _reply(self._source, backlog.collect(0), returned)
        finished: list[tuple[Job, Result]] = []
        deadline = time.monotonic() + LONGEST_EXCHANGE_SECONDS
        while backlog.outstanding and (left := deadline - time.monotonic()) > 0:
            finished += backlog.collect(left)
            if backlog.error:
                raise backlog.error
            if backlog.outstanding <= len(finished) or backlog.outstanding < self._pool.size:
                break
        return _reply(self._source, finished, [])

    def close(self) -> Reply:
        if not self._pool:
            return Reply({}, {}, [])
        self._pool.close()
        return _reply(self._source, self._pool.backlog.collect(0), [])


def _reply(source: Source, finished: list[tuple[Job, Result]], returned: list[Job]) -> Reply:
    entries = [job.entry for job, _ in finished]
    reasons = why_unseen(source, entries, [result.is_transient for _, result in finished])
    reply = Reply({}, {}, [job.entry.path for job in returned])
    for (job, result), why in zip(finished, reasons, strict=True):
        if why:
            reply.unseen[job.entry.path] = why
        else:
            reply.results[job.entry.path] = result
    return reply


def _allow_readers() -> None:
    # A daemon may have no children, lest they be orphaned. Ours end with their parent.
    multiprocessing.current_process().daemon = False
    # The Dask worker has read its own environment already; this is for the readers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("MALLOC_TRIM_THRESHOLD_", None)  # the nanny's, which slows NumPy
