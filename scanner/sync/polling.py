"""Walks a watched root again and again, a little at a time, so that fresh changes need not wait."""

import logging
import math
import time
from collections.abc import Iterator
from datetime import datetime

from dbs.index import history
from scanner.alerts.messages import summarise
from scanner.reading.jobs import Job
from scanner.sources.paths import stored_path
from scanner.sync.loop import Sync
from scanner.sync.outages import WatchedRoot
from scanner.sync.watch_scheduler import WatchScheduler

SHORTEST_REST_SECONDS = 5
# Between polls, the rest is so many times what the last took of the processor, and of the clock.
REST_BY_CPU, REST_BY_CLOCK = 200, 10

log = logging.getLogger(__name__)


class Poller:
    """A poller starts a walk after an outage or lost events, and whenever it has rested enough."""

    def __init__(self, root: WatchedRoot, sync: Sync, scheduler: WatchScheduler) -> None:
        self.root, self._sync, self._scheduler = root, sync, scheduler
        self.last_walk: datetime | None = None
        self._steps: Iterator[int] | None = None
        self._ended_at, self._earned_rest = -math.inf, 0.0
        self._awaits_results = False  # a walk has ended, and its audit has not
        self._is_catching_up = False

    @property
    def is_walking(self) -> bool:
        return self._steps is not None

    def step(self, seconds: float) -> None:
        root = self.root
        if root.needs_catch_up or (not self._steps and (root.needs_walk or self._is_rested())):
            self._start()
        if self._steps:
            self._go_on(self._steps, seconds)
        if self._awaits_results and not self._scheduler.is_catching_up:
            self._finish()

    def _is_rested(self) -> bool:
        watch = self._sync.session.settings.watch
        cheap = min(max(SHORTEST_REST_SECONDS, self._earned_rest), watch.walk)
        rest = watch.poll or (cheap if self.root.why_polled else watch.walk)
        return time.monotonic() - self._ended_at > rest

    def _start(self) -> None:
        root, is_fresh = self.root, not self.root.needs_catch_up

        def enqueue(jobs: list[Job]) -> None:
            for job in jobs:
                self._scheduler.add(job, is_fresh)

        self._steps, self._earned_rest = self._sync.walk([root], enqueue), 0
        if root.needs_catch_up:
            if not (self._is_catching_up or root.path in root.outages):
                log.info("%s: catching up", root.path)
            self._is_catching_up, self._awaits_results = True, False
        root.needs_walk = root.needs_catch_up = False

    def _go_on(self, steps: Iterator[int], seconds: float) -> None:
        started, cpu = time.monotonic(), time.thread_time()
        if not any(time.monotonic() - started > seconds for _ in steps):
            self._steps, self._ended_at, self._awaits_results = None, time.monotonic(), True
            if self.root.path not in self.root.outages:
                self.last_walk = history.now()
        self._earned_rest += max(
            (time.thread_time() - cpu) * REST_BY_CPU, (time.monotonic() - started) * REST_BY_CLOCK
        )

    def _finish(self) -> None:
        root = self.root
        root.check()  # a lost mount empties the queue too
        if root.needs_catch_up:
            return
        self._sync.finish_audit(root.path)
        if self._is_catching_up and root.path not in root.outages:
            with self._sync.session.engine.begin() as connection:
                summarise(connection, stored_path(root.path))
            log.info("%s: caught up", root.path)
        self._awaits_results = self._is_catching_up = False
