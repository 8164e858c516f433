"""Runs on each Dask worker: keeps a local pool for each scan, and answers that scan's calls."""

import multiprocessing
import os
import threading
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from distributed import get_worker
from nacl.public import PrivateKey

from extractors import installed_extras
from scanner.keys import Key
from scanner.reading.jobs import Job, Result
from scanner.settings import MB, Settings
from scanner.sources.protocol import Source
from scanner.workers.cluster.connection import WorkerCipher
from scanner.workers.cluster.handshake import code_prints, data_prints
from scanner.workers.cluster.visibility import why_unseen
from scanner.workers.pool import Pool, throttle_for
from scanner.workers.queue import Finished, Task
from scanner.workers.supervisor import OCR_WORKER_MB

LEASE_SECONDS = 60  # a scan that has been silent for so long is gone
LONGEST_EXCHANGE_SECONDS = 1


class PoolReply(NamedTuple):
    """A reply tells the scan, by path, what became of its jobs."""

    results: dict[str, Result]
    unseen: dict[str, str]  # and why; what was read there does not count
    returned: list[str]  # not begun


class RemotePool:
    """A scan calls these methods in their order here, and `exchange` many times."""

    def __init__(self, threads: int, memory_limit: int | None) -> None:
        self._threads, self._memory_limit = threads, memory_limit
        self._pool: Pool | None = None

    def describe(self, stated: dict[str, Any]) -> tuple[dict[str, str | None], frozenset[str]]:
        """Take the settings, and return the hashes of our model and lists, and our extras."""
        self._settings = Settings(**stated)
        return data_prints(self._settings), installed_extras()

    def open(self, key: Key, source: Source, ocr: bool) -> int:
        """Open the pool, and return how many files it reads at a time."""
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

    def exchange(self, jobs: list[Job], keep: int, read_rate: float | None) -> PoolReply:
        """Take jobs, return those beyond `keep`, and reply when the pool needs more."""
        assert self._pool
        lane, queue = self._pool.lane, self._pool.lane.queue
        if self._throttle and read_rate:
            self._throttle.set_rate(read_rate)
        queue.put(map(Task, jobs))
        queue.release()
        if returned := queue.withdraw(lane, keep):
            return _reply(self._source, queue.collect(), returned)
        held = queue.count(*lane.priorities)
        # It needs more once half are done, or as soon as a reader has nothing to do.
        enough = max(1, min((held + 1) // 2, held + 1 - self._pool.size))
        finished = queue.collect(LONGEST_EXCHANGE_SECONDS, enough)
        if queue.error:
            raise queue.error
        return _reply(self._source, finished, [])

    def close(self) -> PoolReply:
        if not self._pool:
            return PoolReply({}, {}, [])
        self._pool.close()
        return _reply(self._source, self._pool.lane.queue.collect(), [])


@dataclass
class _Lease:
    """A lease keeps a scan's pool open for as long as that scan keeps calling."""

    pool: RemotePool
    cipher: WorkerCipher
    timer: threading.Timer | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


_leases: dict[bytes, _Lease] = {}  # by the scan's public key
_code_imported = code_prints()


def greet(scan_key: bytes) -> tuple[bytes, dict[str, str]]:
    """Return our public key and code hashes, in built-in types that any version understands."""
    worker, own = get_worker(), PrivateKey.generate()
    pool = RemotePool(worker.state.nthreads, worker.memory_manager.memory_limit)
    _leases[scan_key] = lease = _Lease(pool, WorkerCipher(own, scan_key))
    _renew_lease(scan_key, lease)
    # Readers would run what is on the disk now, and this process what was there then.
    return bytes(own.public_key), dict(code_prints().items() & _code_imported.items())


def call(scan_key: bytes, sealed: bytes) -> bytes | None:
    """Call a method of a scan's pool. Return None if it has none, as after a restart."""
    if not (lease := _leases.get(scan_key)):
        return None
    with lease.lock:
        if scan_key not in _leases:
            return None
        _renew_lease(scan_key, lease)
        method, arguments = lease.cipher.open(sealed)
        try:
            answer = getattr(lease.pool, method)(*arguments)
        except Exception as error:  # Dask would log it
            answer = RuntimeError(f"{type(error).__name__}: {error}")
        if method == "close":
            del _leases[scan_key]
    return lease.cipher.seal(answer)


def _renew_lease(scan_key: bytes, lease: _Lease) -> None:
    if lease.timer:
        lease.timer.cancel()
    lease.timer = threading.Timer(LEASE_SECONDS, _expire, [scan_key])
    lease.timer.daemon = True
    lease.timer.start()


def _expire(scan_key: bytes) -> None:
    if lease := _leases.pop(scan_key, None):
        with lease.lock:
            lease.pool.close()


def _reply(source: Source, finished: Finished, returned: list[Task]) -> PoolReply:
    entries = [task.job.entry for task, _ in finished]
    reasons = why_unseen(source, entries, [result.is_transient for _, result in finished])
    reply = PoolReply({}, {}, [task.path for task in returned])
    for (task, result), why in zip(finished, reasons, strict=True):
        if why:
            reply.unseen[task.path] = why
        else:
            reply.results[task.path] = result
    return reply


def _allow_readers() -> None:
    # A daemon may have no children, lest they be orphaned. Ours end with their parent.
    multiprocessing.current_process().daemon = False
    # The Dask worker has read its own environment already; this is for the readers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("MALLOC_TRIM_THRESHOLD_", None)  # the nanny's, which slows NumPy
