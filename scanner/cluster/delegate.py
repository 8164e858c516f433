"""Keeps one Dask worker busy: a task takes jobs to it, and brings back what has finished."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from scanner.cluster.admission import Admission
from scanner.cluster.line import Line, LostError, RefusedError
from scanner.cluster.sight import why_unseen_here
from scanner.cluster.station import Reply
from scanner.cluster.work import Work
from scanner.sources.paths import stored_path
from scanner.workers.backlog import Order
from scanner.workers.supervisor import CRASHED

MOST_HELD_PER_READER = 1_024
EXCHANGES_AHEAD = 3
IDLE_SECONDS = 2  # between the empty exchanges that renew the lease
# A file server's caches may lag. But a worker that has yet to see a file gets no such credit.
MOST_UNSEEN_IN_A_ROW = 10


class Delegate:
    def __init__(self, line: Line, work: Work, read_rate: Callable[[], float | None]) -> None:
        self.line, self._work, self._read_rate = line, work, read_rate
        self.readers = 0  # until it is admitted
        self.held: dict[str, Order] = {}  # by path
        self._spare = self._credit = 0
        self._is_alone = False

    def serve(self, admission: Admission) -> None:
        """Until the backlog is closed. After an error, the orders held are the caller's."""
        try:
            self.readers = admission.admit(self.line)
            while not self._work.backlog.is_closed:
                self._exchange(self._take())
        except RefusedError:
            if self.line.is_open:
                with suppress(RefusedError, LostError):
                    self.line.call("close")
            raise
        self._settle(self.line.call("close"))

    def _take(self) -> list[Order]:
        backlog, suspects = self._work.backlog, self._work.suspects
        if not self.held:
            self._is_alone = False
            if suspects and not backlog.has_waiting:
                self._exchange([])  # a worker that was lost before must not count against one
                with suppress(IndexError):  # another may have been quicker
                    suspect, self._is_alone = suspects.popleft(), True
                    return [suspect]
            return backlog.wait_and_take(self.readers, self._spare, IDLE_SECONDS)
        if self._is_alone:
            return []
        needed = max(0, self.readers - len(self.held))
        return backlog.take(needed, max(0, self.readers + self._spare - len(self.held) - needed))

    def _exchange(self, orders: list[Order]) -> None:
        jobs = []
        for order in orders:
            if self._work.source.stalls.covers(order.job.entry.path):
                self._work.read_here(order)  # which fails it at once
            elif self.held.setdefault(order.job.entry.path, order) is order:
                jobs.append(order.job)
            else:  # a folder that changes while it is listed may name a file twice
                self._work.read_here(order)
        reply = self.line.call("exchange", jobs, self.readers + self._spare, self._read_rate())
        if not reply.returned:  # what it holds follows its pace
            self._spare = min(
                EXCHANGES_AHEAD * (len(reply.results) + len(reply.unseen)),
                self.readers * MOST_HELD_PER_READER,
            )
        self._settle(reply)

    def _settle(self, reply: Reply) -> None:
        self._work.give_back([self.held.pop(path) for path in reply.returned])
        finished = []
        for path, result in reply.results.items():
            order = self.held.pop(path)
            if result.reason == CRASHED and not order.losses:
                self._work.note_loss([order])  # a machine that shuts down may end readers first
            elif result.is_transient and not result.cost_a_worker:
                self._work.read_here(order)
            else:
                finished.append((order, result))
            self._credit = MOST_UNSEEN_IN_A_ROW
        # Owners' names, and the folders above a mount, are as this machine has them.
        access = self._work.source.access([order.job.entry.path for order, _ in finished])
        self._work.backlog.deliver(
            [(o, replace(r, access=a)) for (o, r), a in zip(finished, access, strict=True)]
        )
        if reply.unseen:
            self._check_sight(reply.unseen)
            for path in reply.unseen:
                self._work.read_here(self.held.pop(path))

    def _check_sight(self, unseen: dict[str, str]) -> None:
        """If we see a file as it was listed, it has not changed, and the worker is wrong."""
        ours = why_unseen_here(self._work.source, [self.held[path].job.entry for path in unseen])
        missed = [path for path, why in zip(unseen, ours, strict=True) if not why]
        self._credit -= len(missed)
        if self._credit < 0:
            raise RefusedError(
                "it does not see the share as this machine does: "
                f"{stored_path(missed[0])} {unseen[missed[0]]}"
            )
