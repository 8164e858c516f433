"""Walks a root again and again, a little at a time, so that fresh changes need not wait."""

import logging
import math
import time
from collections.abc import Iterator
from datetime import datetime

from dbs.index import history
from scanner.alerts.messages import summarise
from scanner.sources.paths import stored_path
from scanner.sync.audit_log import begin_audit, finish_audit
from scanner.sync.changes import Changes
from scanner.sync.session import Session
from scanner.sync.survey import Survey, Unread
from scanner.watch.backlog import Backlog
from scanner.watch.root import Root

SHORTEST_REST_SECONDS = 5
# Between polls, the rest is so many times what the last took of the processor, and of the clock.
REST_BY_CPU, REST_BY_CLOCK = 200, 10

log = logging.getLogger(__name__)


class Walker:
    def __init__(self, root: Root, session: Session, backlog: Backlog) -> None:
        self.root, self._session, self._backlog = root, session, backlog
        self.last_walk: datetime | None = None
        self._steps: Iterator[object] | None = None
        self._ended_at, self._earned_rest = -math.inf, 0.0
        self._audit: int | None = None
        self._unread: Unread | None = None  # by the last walk, until its audit is finished
        self._is_catching_up = False

    @property
    def is_walking(self) -> bool:
        return self._steps is not None

    def step(self, seconds: float) -> None:
        root = self.root
        if root.needs_catch_up or (not self._steps and (root.needs_walk or self._is_rested())):
            self._steps, self._earned_rest = self._walk(is_fresh=not root.needs_catch_up), 0
            if root.needs_catch_up:
                if not (self._is_catching_up or root.path in root.outages):
                    log.info("%s: catching up", root.path)
                self._is_catching_up, self._unread = True, None
            root.needs_walk = root.needs_catch_up = False
        if self._steps:
            self._go_on(self._steps, seconds)
        if self._unread and not self._backlog.is_catching_up:
            self._finish(self._unread)

    def _is_rested(self) -> bool:
        watch = self._session.settings.watch
        cheap = min(max(SHORTEST_REST_SECONDS, self._earned_rest), watch.walk)
        rest = watch.poll or (cheap if self.root.why_polled else watch.walk)
        return time.monotonic() - self._ended_at > rest

    def _go_on(self, steps: Iterator[object], seconds: float) -> None:
        started, cpu = time.monotonic(), time.thread_time()
        if not any(time.monotonic() - started > seconds for _ in steps):
            self._steps, self._ended_at = None, time.monotonic()
        self._earned_rest += max(
            (time.thread_time() - cpu) * REST_BY_CPU, (time.monotonic() - started) * REST_BY_CLOCK
        )

    def _walk(self, is_fresh: bool) -> Iterator[object]:
        root, session = self.root, self._session
        if self._audit is None:
            with session.engine.begin() as connection:
                audit = begin_audit(connection, root.path, "watch", session.settings)
            self._audit = audit
        changes = Changes(session)
        survey = Survey(changes, root.path, root.skipping, root.outages)
        yield from survey.steps()
        for job in changes.plan().jobs():
            self._backlog.add(job, is_fresh)
            yield job
        while missed := changes.missed_for():
            root.check()
            yield changes.drop(missed, root.outages)
        self._unread = survey.unread
        if root.path not in root.outages:
            self.last_walk = history.now()

    def _finish(self, unread: Unread) -> None:
        """An audit is over once what its catch-up found has been read."""
        root, stored = self.root, stored_path(self.root.path)
        root.check()  # a lost mount empties the backlog too
        if root.needs_catch_up or self._audit is None:
            return
        is_caught_up = self._is_catching_up and root.path not in root.outages
        with self._session.engine.begin() as connection:
            finish_audit(connection, self._audit, unread)
            history.thin_out_walks(connection, stored, self._audit)
            if is_caught_up:
                summarise(connection, stored)
        if is_caught_up:
            log.info("%s: caught up", root.path)
        self._audit, self._unread, self._is_catching_up = None, None, False
