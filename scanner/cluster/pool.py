"""Shares jobs out between the workers of a Dask cluster, as they come and go."""

import logging
import threading
import time

from scanner.cluster.admission import Admission
from scanner.cluster.delegate import Delegate
from scanner.cluster.line import Line, LostError, RefusedError
from scanner.cluster.scheduler import Scheduler
from scanner.cluster.work import Work
from scanner.display import printable
from scanner.keys import Key
from scanner.settings import Settings
from scanner.sources.protocol import Source
from scanner.workers.dispatch import Dispatcher
from scanner.workers.pool import Pool, throttle_for

log = logging.getLogger(__name__)

ROLL_CALL_SECONDS = 0.5
CLOSING_SECONDS = 5


class ClusterPool(Dispatcher):
    def __init__(
        self, address: str, settings: Settings, key: Key, ocr: bool, source: Source
    ) -> None:
        self._settings, self._admission = settings, Admission(settings, key, source, ocr)
        self._scheduler = Scheduler(address)
        self._throttle = throttle_for(settings)
        self._local = Pool(settings, key, source, ocr, self._throttle)
        self._work = Work(self._local, source)
        self.backlog = self._work.backlog
        self._delegates: dict[Delegate, threading.Thread] = {}
        self._refused: dict[str, str] = {}  # why, by address
        self._has_lost_one = False
        self._closing = threading.Event()
        self._supervisor = threading.Thread(target=self._supervise, daemon=True)
        self._supervisor.start()

    @property
    def size(self) -> int:
        return max(1, sum(delegate.readers for delegate in self._delegates))

    def close(self) -> None:
        """A station that cannot be told ends its readers when its lease runs out."""
        if self._closing.is_set():
            return
        self._closing.set()
        self.backlog.close()
        deadline = time.monotonic() + CLOSING_SECONDS
        self._supervisor.join(CLOSING_SECONDS)
        for delegate, thread in self._delegates.items():
            if delegate.readers:
                thread.join(max(0, deadline - time.monotonic()))
            delegate.line.cut()
        self._local.close()
        self._scheduler.close()

    def _supervise(self) -> None:
        alone_since = None
        try:
            while not self._closing.is_set():
                self._call_the_roll()
                if any(each.readers for each in self._delegates) or not self._work.awaits_workers:
                    alone_since = None
                elif self._has_lost_one or not self._delegates:  # one may die at each admission
                    self._check_patience(alone_since)
                    alone_since = alone_since or time.monotonic()
                self._closing.wait(ROLL_CALL_SECONDS)
        except Exception as error:
            self.backlog.close(error)

    def _call_the_roll(self) -> None:
        present = self._scheduler.workers()
        serving = {each: thread for each, thread in self._delegates.items() if thread.is_alive()}
        for delegate in serving:
            if delegate.line.address not in present:
                delegate.line.cut()
        for address in self._refused.keys() - present:
            del self._refused[address]
        for address in present - self._refused.keys() - {each.line.address for each in serving}:
            delegate = Delegate(Line(self._scheduler, address), self._work, self._share_of_rate)
            serving[delegate] = threading.Thread(target=self._serve, args=[delegate], daemon=True)
            serving[delegate].start()
        self._delegates, self.backlog.takers = serving, len(serving)

    def _check_patience(self, alone_since: float | None) -> None:
        """With files to read and no worker. A lost one may be starting again."""
        where, seconds = self._scheduler.address, self._settings.cluster_wait
        if self._refused and not self._has_lost_one:
            address, why = min(self._refused.items())
            raise OSError(f"every worker of {where} is refused, such as {address}: {why}")
        if alone_since is None:
            _warn(f"waiting up to {seconds:g} seconds for a worker to join {where}")
        elif time.monotonic() - alone_since > seconds:
            self._work.give_up()
            if self._work.awaits_workers:
                raise OSError(f"no usable worker joined {where} in time; finished work is kept")

    def _serve(self, delegate: Delegate) -> None:
        address = delegate.line.address
        try:
            try:
                delegate.serve(self._admission)
            except RefusedError as refusal:
                self._refused[address] = str(refusal)
                self._work.give_back(list(delegate.held.values()))
                if not self._closing.is_set():
                    _warn(f"worker {address} is refused: {refusal}")
            except LostError:
                if not self._closing.is_set():
                    # This raises if it is the scheduler that is lost, and no file is to blame.
                    others = self._scheduler.workers() - {address, *self._refused}
                    self._has_lost_one = True
                    self._work.note_loss(list(delegate.held.values()), len(others) > 1)
                    _warn(f"lost worker {address}; its files will be read again")
        except Exception as error:
            self.backlog.close(error)
        finally:
            delegate.line.cut()

    def _share_of_rate(self) -> float | None:
        if not (self._throttle and self._settings.read_rate):
            return None
        share = self._settings.read_rate / max(1, sum(bool(each.held) for each in self._delegates))
        self._throttle.set_rate(share)
        return share


def _warn(message: str) -> None:
    log.warning(printable(message))
