"""Keeps one worker busy: quick files go in batches, and none waits long behind a slow one."""

import time
from contextlib import suppress
from dataclasses import replace

from scanner.reading.jobs import Result, transient_failure
from scanner.workers.backlog import Backlog, Order
from scanner.workers.supervisor import UNANSWERED, Supervisor

LARGEST_BATCH = 256
PATIENCE_SECONDS = 0.5


class Tender:
    """The next batch is handed over before the last is done. Their size follows the pace."""

    def __init__(self, worker: Supervisor[Result], backlog: Backlog, largest_batch: int) -> None:
        self._worker, self._backlog, self._largest_batch = worker, backlog, largest_batch
        self._orders: dict[int, Order] = {}  # by the worker's numbers
        self._batch_size = 0
        self._handed_at = 0.0

    def run(self) -> None:
        try:
            while not self._backlog.is_closed:
                self._hand_over(self._backlog.wait_and_take(1, self._batch_size))
                while self._orders and not self._backlog.is_closed:
                    self._tend()
        except Exception as error:
            self._backlog.close(error)
            for order in self._orders.values():
                order.fail(error)
        finally:
            self._worker.close()

    def _tend(self) -> None:
        finished = [(self._orders.pop(number), result) for number, result in self._worker.poll()]
        is_overdue = time.monotonic() - self._handed_at > PATIENCE_SECONDS
        if is_overdue:
            self._batch_size = 0
        if len(self._worker.held) > 1 and (is_overdue or self._backlog.has_idle_taker):
            self._worker.take_back()
        if len(self._worker.held) < len(self._orders):
            left = [number for number in self._orders if number not in self._worker.held]
            self._backlog.give_back([self._orders.pop(number) for number in left])
        if finished:
            self._backlog.deliver([(order, self._named(order, each)) for order, each in finished])
            if 0 < len(self._orders) <= self._batch_size:
                self._hand_over(self._backlog.take(0, self._batch_size))

    def _hand_over(self, orders: list[Order]) -> None:
        if not (orders := self._without_silent(orders)):
            return
        try:
            numbers = self._worker.hand_over([order.job for order in orders])
        except Exception as error:  # memory or processes may be short for only a while
            if not all(order.future for order in orders):
                raise
            for order in orders:
                order.fail(error)
            return
        self._orders.update(zip(numbers, orders, strict=True))
        self._handed_at = time.monotonic()
        self._batch_size = min(self._largest_batch, 2 * len(orders))

    def _without_silent(self, orders: list[Order]) -> list[Order]:
        """Fail those on a hung mount at once, or each would cost a worker and a whole wait."""
        left, failed = [], []
        for order in orders:
            is_last_resort = order.job.name_only and not order.job.is_moved
            if not is_last_resort and self._worker.stalls.covers(order.job.entry.path):
                failed.append((order, transient_failure(UNANSWERED)))
            else:
                left.append(order)
        if failed:
            self._backlog.deliver(failed)
        return left

    def _named(self, order: Order, result: Result) -> Result:
        """A file that has cost a worker still has what its name says."""
        if result.cost_a_worker and not (order.job.ocr or self._worker.is_cancelled):
            with suppress(OSError):
                named = self._worker.read(order.job.for_name_only())
                return replace(result, facts=named.facts, access=named.access)
        return result
