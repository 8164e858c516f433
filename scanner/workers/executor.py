"""What the local pool and the cluster have in common: each reads the tasks of one lane."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from scanner.reading.jobs import Job, Result
from scanner.workers.queue import Finished, Lane, Task

COLLECT_SECONDS = 0.25


class Executor(ABC):
    lane: Lane
    is_serial = False  # it will never read two files at a time

    @abstractmethod
    def close(self) -> None:
        """Stop reading, and end the workers. Finished results stay in the queue."""

    def results(self, is_stopped: Callable[[], bool]) -> Iterator[Finished]:
        """Yield results several times a second, until the queue has no task left for the lane.

        Reading goes on in between. What has finished is yielded after a stop or an error too.
        """
        lane, queue = self.lane, self.lane.queue
        is_sorted, total = self.is_serial, queue.count(*lane.priorities)
        try:
            while (left := queue.count(*lane.priorities)) and not is_stopped():
                queue.release()
                # Not in the first half, which has the files that are likeliest to be flagged.
                if not is_sorted and queue.count_released(*lane.priorities) == left <= total / 2:
                    lane.put_large_first()  # so that all workers end together
                    is_sorted = True
                finished = queue.collect(COLLECT_SECONDS)
                queue.release()  # or the workers would run dry while these are stored
                yield finished
                if queue.error:
                    raise queue.error
        except (Exception, KeyboardInterrupt):
            yield self._last_results()
            raise
        if is_stopped():
            yield self._last_results()

    def read_all(
        self, jobs: Iterable[Job], is_stopped: Callable[[], bool] = lambda: False
    ) -> Iterator[list[tuple[Job, Result]]]:
        """Queue these jobs, and yield them with their results in batches, as they finish."""
        self.lane.queue.put(map(Task, takewhile(lambda _: not is_stopped(), jobs)))
        for finished in self.results(is_stopped):
            yield [(task.job, result) for task, result in finished]

    def _last_results(self) -> Finished:
        self.close()
        return self.lane.queue.collect()
