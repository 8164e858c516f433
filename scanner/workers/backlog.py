"""Where jobs wait for a worker, and results for whoever asked."""

import math
import threading
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from scanner.reading.jobs import Job, Result
from scanner.settings import MB

MOST_FACTS_UNCOLLECTED = 200_000


@dataclass(slots=True)
class Order:
    job: Job
    future: Future[Result] | None = None  # if its result is not to be collected with the others
    losses: int = 0  # of cluster workers that held it
    is_suspect: bool = False  # it is to have such a worker to itself

    def fail(self, error: Exception) -> None:
        if self.future:
            self.future.set_exception(error)


class Backlog:
    """Any thread may use it."""

    def __init__(self, takers: int = 0) -> None:
        self.takers = takers  # among how many the orders are shared
        self.outstanding = 0  # orders whose results have yet to be collected
        self.is_closed = False
        self.error: Exception | None = None  # what closed it
        self._waiting: deque[Order] = deque()
        self._finished: list[tuple[Job, Result]] = []
        self._facts = 0
        self._idle: list[object] = []  # the last comes first, so a trickle starts only one worker
        self._lock = threading.RLock()
        self._for_takers = threading.Condition(self._lock)
        self._for_collector = threading.Condition(self._lock)

    @property
    def has_idle_taker(self) -> bool:
        return bool(self._idle)

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting)

    def add(self, order: Order) -> None:
        with self._lock:
            if self.error:
                order.fail(self.error)
                return
            self._waiting.append(order)
            self.outstanding += not order.future
            if len(self._waiting) == 1:
                self._for_takers.notify_all()

    def give_back(self, orders: Sequence[Order]) -> None:
        with self._lock:
            self._waiting.extendleft(reversed(orders))
            self._for_takers.notify_all()

    def withdraw(self, keep: int) -> list[Job]:
        """As far as they are still waiting, all but so many of the outstanding jobs."""
        with self._lock:
            number = min(len(self._waiting), max(0, self.outstanding - keep))
            self.outstanding -= number
            return [self._waiting.pop().job for _ in range(number)][::-1]

    def put_large_first(self) -> None:
        with self._lock:
            self._waiting = deque(sorted(self._waiting, key=lambda o: -(o.job.entry.size // MB)))

    def take(self, needed: int, spare: int) -> list[Order]:
        """Spare orders are given only up to a fair share, and only if nobody is idle."""
        with self._lock:
            if not self._has_orders():
                return []
            share = 0 if self._idle and not needed else len(self._waiting) / max(1, self.takers)
            number = min(len(self._waiting), needed + spare, max(needed, math.ceil(share)))
            return [self._waiting.popleft() for _ in range(number)]

    def wait_and_take(self, needed: int, spare: int, seconds: float | None = None) -> list[Order]:
        with self._lock:
            self._idle.append(turn := object())
            self._for_takers.wait_for(
                lambda: self.is_closed or (self._idle[-1] is turn and self._has_orders()), seconds
            )
            self._idle.remove(turn)
            self._for_takers.notify_all()
            return self.take(needed, spare)

    def deliver(self, results: Iterable[tuple[Order, Result]]) -> None:
        with self._lock:
            for order, result in results:
                if order.future:
                    order.future.set_result(result)
                else:
                    self._finished.append((order.job, result))
                    self._facts += len(result.facts)
            if self._finished:
                self._for_collector.notify()

    def collect(self, seconds: float) -> list[tuple[Job, Result]]:
        """All that have finished. Waits for one at most so long."""
        with self._lock:
            self._for_collector.wait_for(lambda: self._finished or self.is_closed, seconds)
            if self._facts > MOST_FACTS_UNCOLLECTED:
                self._for_takers.notify_all()
            finished, self._finished, self._facts = self._finished, [], 0
            self.outstanding -= len(finished)
            return finished

    def close(self, error: Exception | None = None) -> None:
        with self._lock:
            if not self.is_closed:
                self.is_closed, self.error = True, error
            while self.error and self._waiting:
                self._waiting.pop().fail(self.error)
            self._for_takers.notify_all()
            self._for_collector.notify()

    def _has_orders(self) -> bool:
        """None while results pile up, or a slow index would fill the memory."""
        return bool(self._waiting) and self._facts <= MOST_FACTS_UNCOLLECTED and not self.is_closed
