"""The files that a cluster has yet to read, and what becomes of those that go wrong there."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace

from scanner.reading.jobs import Job, Result, transient_failure
from scanner.sources.protocol import Source
from scanner.workers.backlog import Backlog, Order
from scanner.workers.pool import Pool

LOSSES_BEFORE_ALONE = 2
KILLED = "each cluster worker that read it was lost"


class Work:
    def __init__(self, local: Pool, source: Source) -> None:
        self.source = source
        self.backlog = Backlog()
        self.suspects: deque[Order] = deque()  # they come last, as they may cost more workers
        self._culprit: Order | None = None  # the last that was alone on a lost worker
        self._local = local

    @property
    def awaits_workers(self) -> bool:
        return bool(self.suspects) or self.backlog.has_waiting

    def give_back(self, orders: Sequence[Order]) -> None:
        self.suspects.extend(order for order in orders if order.is_suspect)
        self.backlog.give_back([order for order in orders if not order.is_suspect])

    def note_loss(self, orders: Sequence[Order], can_lose_more: bool = True) -> None:
        """Of the worker that held these. Only a file that it held alone can be the cause."""
        again = []
        for order in orders:
            order.losses += 1
            if order.is_suspect and order.losses > LOSSES_BEFORE_ALONE:
                self._read_here(order, order.job.for_name_only(), _killed)
                continue
            if order.is_suspect:
                self._culprit = order
            order.is_suspect = order.losses >= LOSSES_BEFORE_ALONE or not can_lose_more
            again.append(order)
        self.give_back(again)

    def give_up(self) -> None:
        """No worker has come for the last try of the file that the last one was lost with."""
        if (order := self._culprit) and order in self.suspects:
            self.suspects.remove(order)
            named = self._local.submit(order.job.for_name_only()).result()
            self.backlog.deliver([(order, _killed(named))])

    def read_here(self, order: Order) -> None:
        """A file that changed or failed on a worker gets the result that a local scan gives."""
        self._read_here(order, order.job, lambda result: result)

    def _read_here(self, order: Order, job: Job, outcome: Callable[[Result], Result]) -> None:
        def deliver(future: Future[Result]) -> None:
            try:
                self.backlog.deliver([(order, outcome(future.result()))])
            except Exception as error:
                self.backlog.close(error)

        self._local.submit(job).add_done_callback(deliver)


def _killed(named: Result) -> Result:
    return replace(
        transient_failure(KILLED, cost_a_worker=True), facts=named.facts, access=named.access
    )
