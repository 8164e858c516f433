"""Keeps a backlog filled and takes its results, whoever does the reading."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator

from scanner.reading.jobs import Job, Result
from scanner.workers.backlog import Backlog, Order

JOBS_AHEAD_PER_WORKER = 2_048  # tiny files enough to outlast a write to the index
MOST_JOBS_AHEAD = 50_000
LONGEST_WAIT_SECONDS = 0.2


class Dispatcher(ABC):
    backlog: Backlog
    is_serial = False  # it will never read two files at a time

    @property
    @abstractmethod
    def size(self) -> int:
        """How many files it can read at a time."""

    @abstractmethod
    def close(self) -> None: ...

    def read_all(
        self, jobs: Iterable[Job], is_stopped: Callable[[], bool] = lambda: False
    ) -> Iterator[list[tuple[Job, Result]]]:
        """The jobs that have finished, several times a second. Reading goes on in between."""
        coming, has_more = iter(jobs), True
        try:
            while (has_more or self.backlog.outstanding) and not is_stopped():
                has_more = has_more and self._fill(coming)
                can_wait = self._is_full() if has_more else self.backlog.outstanding
                yield self.backlog.collect(LONGEST_WAIT_SECONDS if can_wait else 0)
                if self.backlog.error:
                    raise self.backlog.error
        except (Exception, KeyboardInterrupt):
            yield self._last_results()
            raise
        if is_stopped():
            yield self._last_results()

    def _last_results(self) -> list[tuple[Job, Result]]:
        self.close()
        return self.backlog.collect(0)

    def _fill(self, coming: Iterator[Job]) -> bool:
        """Whether there may be more. Each job is added at once, as the next may be long sought."""
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while not self._is_full() and time.monotonic() < deadline:
            if (job := next(coming, None)) is None:
                if not self.is_serial:
                    self.backlog.put_large_first()  # so that all workers end together
                return False
            self.backlog.add(Order(job))
        return True

    def _is_full(self) -> bool:
        return self.backlog.outstanding >= min(self.size * JOBS_AHEAD_PER_WORKER, MOST_JOBS_AHEAD)
