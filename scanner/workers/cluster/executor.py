"""The cluster executor: it feeds each Dask worker, as workers come and go.

Tasks are pinned to a worker and retried here. Dask's own retries would blame every file on a lost
worker alike, and would reach workers that have not passed the handshake.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace

from scanner.display import printable
from scanner.keys import Key
from scanner.reading.jobs import transient_failure
from scanner.settings import Settings
from scanner.sources.paths import stored_path
from scanner.sources.protocol import Source
from scanner.workers.cluster.connection import (
    Scheduler,
    WorkerConnection,
    WorkerLostError,
    WorkerRefusedError,
)
from scanner.workers.cluster.handshake import Handshake
from scanner.workers.cluster.remote import PoolReply
from scanner.workers.cluster.visibility import why_unseen_here
from scanner.workers.executor import Executor
from scanner.workers.pool import Pool, throttle_for, with_name
from scanner.workers.queue import Lane, Task

MEMBERSHIP_SECONDS = 0.5  # between two questions to the scheduler about its workers
CLOSING_SECONDS = 5
IDLE_SECONDS = 2  # between the empty exchanges that renew a worker's lease
MOST_HELD_PER_READER = 1_024
EXCHANGES_AHEAD = 3
# A file server's caches may lag. But a worker that has yet to see a file gets no such credit.
MOST_UNSEEN_IN_A_ROW = 10
LOSSES_BEFORE_ALONE = 2
KILLED = "each cluster worker that read it was lost"

log = logging.getLogger(__name__)


class _Retries:
    """This decides where a task goes next when a worker has not given its result."""

    def __init__(self, lane: Lane, local: Pool) -> None:
        self.lane, self._local = lane, local
        self.suspects: deque[Task] = deque()  # they come last, as they may cost more workers
        self._culprit: Task | None = None  # the last that was alone on a lost worker

    @property
    def awaits_workers(self) -> bool:
        return bool(self.suspects or self.lane.waiting)

    def give_back(self, tasks: Sequence[Task]) -> None:
        self.suspects.extend(task for task in tasks if task.is_suspect)
        self.lane.give_back([task for task in tasks if not task.is_suspect])

    def read_here(self, task: Task) -> None:
        """Give a file that changed or failed on a worker the result that a local scan gives."""
        self._local.lane.add([task])

    def note_loss(self, tasks: Sequence[Task], can_lose_more: bool = True) -> None:
        """Count a lost worker against its tasks. Only one that it held alone can be the cause."""
        again = []
        for task in tasks:
            losses = task.lost_workers + 1
            if task.is_suspect and losses > LOSSES_BEFORE_ALONE:
                self._fail(task)
                continue
            is_suspect = losses >= LOSSES_BEFORE_ALONE or not can_lose_more
            again.append(task._replace(lost_workers=losses, is_suspect=is_suspect))
            if task.is_suspect:
                self._culprit = again[-1]
        self.give_back(again)

    def give_up(self) -> None:
        """Fail the file that the last worker was lost with, since none came for its last try."""
        if (task := self._culprit) and task in self.suspects:
            self.suspects.remove(task)
            self._fail(task)

    def _fail(self, task: Task) -> None:
        with closing(self._local.new_supervisor()) as supervisor:
            result = with_name(supervisor, task.job, transient_failure(KILLED, cost_a_worker=True))
        self.lane.queue.deliver([(task, result)])


class _RemoteFeeder:
    """A feeder keeps one Dask worker busy: each call brings it jobs and takes back results."""

    def __init__(
        self,
        worker: WorkerConnection,
        retries: _Retries,
        source: Source,
        read_rate: Callable[[], float | None],
    ) -> None:
        self.worker, self._retries, self._source, self._read_rate = (
            worker,
            retries,
            source,
            read_rate,
        )
        self._lane = retries.lane
        self.readers = 0  # until it has passed the handshake
        self.held: dict[str, Task] = {}  # by path
        self._spare = self._credit = 0

    def run(self, handshake: Handshake) -> None:
        """Feed the worker until the lane is closed. After an error, `held` is the caller's."""
        try:
            self.readers = handshake.admit(self.worker)
            while not self._lane.is_closed:
                self._exchange(self._take())
        except WorkerRefusedError:
            if self.worker.is_open:
                with suppress(WorkerRefusedError, WorkerLostError):
                    self.worker.call("close")
            raise
        self._accept(self.worker.call("close"))

    def _take(self) -> list[Task]:
        lane, suspects, held = self._lane, self._retries.suspects, len(self.held)
        if not held:
            if suspects and not lane.waiting:
                self._exchange([])  # a worker that was lost before must not count against one
                with suppress(IndexError):  # another may have been quicker
                    return [suspects.popleft()]
            return lane.wait_and_take(self.readers, self._spare, IDLE_SECONDS)
        if next(iter(self.held.values())).is_suspect:  # it has the worker to itself
            return []
        needed = max(0, self.readers - held)
        return lane.take(needed, max(0, self.readers + self._spare - held - needed))

    def _exchange(self, tasks: list[Task]) -> None:
        jobs = []
        for task in tasks:
            if self._source.stalls.covers(task.path):
                self._retries.read_here(task)  # which fails it at once
            else:
                self.held[task.path] = task
                jobs.append(task.job)
        reply = self.worker.call("exchange", jobs, self.readers + self._spare, self._read_rate())
        if not reply.returned:  # what it holds follows its pace
            self._spare = min(
                EXCHANGES_AHEAD * (len(reply.results) + len(reply.unseen)),
                self.readers * MOST_HELD_PER_READER,
            )
        self._accept(reply)

    def _accept(self, reply: PoolReply) -> None:
        self._retries.give_back([self.held.pop(path) for path in reply.returned])
        finished = []
        for path, result in reply.results.items():
            task = self.held.pop(path)
            if result.is_crash and not task.lost_workers:
                self._retries.note_loss([task])  # a machine that shuts down may end readers first
            elif result.is_transient and not result.cost_a_worker:
                self._retries.read_here(task)
            else:
                finished.append((task, result))
            self._credit = MOST_UNSEEN_IN_A_ROW
        # Owners' names, and the folders above a mount, are as this machine has them.
        access = self._source.access([task.path for task, _ in finished])
        self._lane.queue.deliver(
            [(t, replace(r, access=a)) for (t, r), a in zip(finished, access, strict=True)]
        )
        if reply.unseen:
            self._check_visibility(reply.unseen)
            for path in reply.unseen:
                self._retries.read_here(self.held.pop(path))

    def _check_visibility(self, unseen: dict[str, str]) -> None:
        """Refuse a worker that keeps missing files which we still see as they were listed."""
        ours = why_unseen_here(self._source, [self.held[path].job.entry for path in unseen])
        missed = [path for path, why in zip(unseen, ours, strict=True) if not why]
        self._credit -= len(missed)
        if self._credit < 0:
            raise WorkerRefusedError(
                "it does not see the share as this machine does: "
                f"{stored_path(missed[0])} {unseen[missed[0]]}"
            )


class Cluster(Executor):
    """A cluster runs a feeder, in a thread, for each worker that the scheduler knows."""

    def __init__(self, settings: Settings, key: Key, source: Source, ocr: bool, lane: Lane) -> None:
        assert settings.cluster
        self.lane, self._settings, self._source = lane, settings, source
        self._handshake = Handshake(settings, key, source, ocr)
        self._scheduler = Scheduler(settings.cluster)
        self._throttle = throttle_for(settings)
        self._local = Pool(settings, key, source, ocr, self._throttle, lane=lane.queue.lane())
        self._retries = _Retries(lane, self._local)
        self._feeders: dict[_RemoteFeeder, threading.Thread] = {}
        self._refused: dict[str, str] = {}  # why, by address
        self._has_lost_one = False
        self._closing = threading.Event()
        self._monitor = threading.Thread(target=self._follow_membership, daemon=True)
        self._monitor.start()

    def close(self) -> None:
        """A worker that cannot be told ends its readers when its lease runs out."""
        if self._closing.is_set():
            return
        self._closing.set()
        self.lane.close()
        deadline = time.monotonic() + CLOSING_SECONDS
        self._monitor.join(CLOSING_SECONDS)
        for feeder, thread in self._feeders.items():
            if feeder.readers:
                thread.join(max(0, deadline - time.monotonic()))
            feeder.worker.close()
        self._local.close()
        self._scheduler.close()

    def _follow_membership(self) -> None:
        alone_since = None
        try:
            while not self._closing.is_set():
                self._update_feeders()
                if any(each.readers for each in self._feeders) or not self._retries.awaits_workers:
                    alone_since = None
                elif self._has_lost_one or not self._feeders:  # one may die at each handshake
                    self._wait_for_workers(alone_since)
                    alone_since = alone_since or time.monotonic()
                self._closing.wait(MEMBERSHIP_SECONDS)
        except Exception as error:
            self._fail(error)

    def _update_feeders(self) -> None:
        present = self._scheduler.workers()
        feeders = {each: thread for each, thread in self._feeders.items() if thread.is_alive()}
        for feeder in feeders:
            if feeder.worker.address not in present:
                feeder.worker.close()
        for address in self._refused.keys() - present:
            del self._refused[address]
        for address in present - self._refused.keys() - {each.worker.address for each in feeders}:
            worker = WorkerConnection(self._scheduler, address)
            feeder = _RemoteFeeder(worker, self._retries, self._source, self._share_of_rate)
            feeders[feeder] = threading.Thread(target=self._feed, args=[feeder], daemon=True)
            feeders[feeder].start()
        self._feeders, self.lane.takers = feeders, len(feeders)
        self.lane.readers = max(1, sum(each.readers for each in feeders))

    def _wait_for_workers(self, alone_since: float | None) -> None:
        """Raise once files have waited too long with no worker. A lost one may be restarting."""
        where, seconds = self._scheduler.address, self._settings.cluster_wait
        if self._refused and not self._has_lost_one:
            address, why = min(self._refused.items())
            raise OSError(f"every worker of {where} is refused, such as {address}: {why}")
        if alone_since is None:
            _warn(f"waiting up to {seconds:g} seconds for a worker to join {where}")
        elif time.monotonic() - alone_since > seconds:
            self._retries.give_up()
            if self._retries.awaits_workers:
                raise OSError(f"no usable worker joined {where} in time; finished work is kept")

    def _feed(self, feeder: _RemoteFeeder) -> None:
        address = feeder.worker.address
        try:
            try:
                feeder.run(self._handshake)
            except WorkerRefusedError as refusal:
                self._refused[address] = str(refusal)
                self._retries.give_back(list(feeder.held.values()))
                if not self._closing.is_set():
                    _warn(f"worker {address} is refused: {refusal}")
            except WorkerLostError:
                if not self._closing.is_set():
                    # This raises if it is the scheduler that is lost, and no file is to blame.
                    others = self._scheduler.workers() - {address, *self._refused}
                    self._has_lost_one = True
                    self._retries.note_loss(list(feeder.held.values()), len(others) > 1)
                    _warn(f"lost worker {address}; its files will be read again")
        except Exception as error:
            self._fail(error)
        finally:
            feeder.worker.close()

    def _fail(self, error: Exception) -> None:
        if not self._closing.is_set():  # or the queue may have gone on to the OCR pass
            self.lane.queue.fail(error)

    def _share_of_rate(self) -> float | None:
        if not (self._throttle and self._settings.read_rate):
            return None
        share = self._settings.read_rate / max(1, sum(bool(each.held) for each in self._feeders))
        self._throttle.set_rate(share)
        return share


def _warn(message: str) -> None:
    log.warning(printable(message))
