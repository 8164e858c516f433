"""The priority queue in which every job waits to be read, and every result to be stored.

Jobs wait in a temporary file, so memory does not grow with their number. One thread owns the
queue: it puts jobs in, releases the most urgent into the executors' lanes, and collects results.
The executors' threads use only their lanes, which are short and in memory.
"""

import math
import pickle
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from scanner.disk_collections import Scratch
from scanner.reading.jobs import Job, Result
from scanner.settings import MB
from scanner.sources.paths import stored_path

JOBS_AHEAD_PER_READER = 2_048  # tiny files enough to outlast a write to the index
MOST_JOBS_AHEAD = 50_000
TASKS_A_PAGE = RESULTS_AT_ONCE = 1_000
MOST_FACTS_UNCOLLECTED = 200_000


class Priority(IntEnum):
    """No job is released while a more urgent one is due. The most urgent comes first here."""

    FRESH = 0  # a change that a watcher has just noticed
    FRESH_OCR = 1
    BULK = 2  # a file that a scan or a watcher's catch-up has found
    BULK_OCR = 3
    RETRY = 4  # has no lane: the watcher queues it again when it is due


class Task(NamedTuple):
    """A task is a job, with what decides when and where it is read."""

    job: Job
    is_fresh: bool = False
    due: float = 0  # by `time.monotonic`
    is_settled: bool = True  # the file is known to have stopped changing
    changing_since: float | None = None
    is_retry: bool = False
    failures: int = 0
    lost_workers: int = 0  # of a cluster, that held it
    is_suspect: bool = False  # it may be what ended them, and gets a worker to itself

    @property
    def path(self) -> str:
        return self.job.entry.path

    @property
    def priority(self) -> Priority:
        return Priority.RETRY if self.is_retry else priority_of(self.is_fresh, self.job.ocr)


Finished = list[tuple[Task, Result]]


def priority_of(is_fresh: bool, ocr: bool) -> Priority:
    if is_fresh:
        return Priority.FRESH_OCR if ocr else Priority.FRESH
    return Priority.BULK_OCR if ocr else Priority.BULK


class JobQueue:
    """A queue holds at most one task for each path."""

    def __init__(self) -> None:
        self.error: Exception | None = None  # what an executor has failed with
        self.lock = threading.RLock()
        self.for_takers = threading.Condition(self.lock)
        self._for_collector = threading.Condition(self.lock)
        self._lanes: dict[Priority, Lane] = {}
        self._scratch = Scratch(
            "CREATE TABLE tasks (path TEXT UNIQUE, priority INTEGER, due REAL, task BLOB)",
            "CREATE INDEX urgency ON tasks (priority, due)",
        )
        self._waiting: Counter[Priority] = Counter()
        self._released: Counter[Priority] = Counter()  # and not yet collected
        self._released_paths: set[str] = set()
        self._finished: Finished = []
        self._facts = 0

    def lane(self, *priorities: Priority, ahead: int = JOBS_AHEAD_PER_READER) -> "Lane":
        """Open the lane that gets the tasks of these priorities, up to `ahead` for each reader."""
        lane = Lane(self, priorities, ahead)
        self._lanes |= dict.fromkeys(priorities, lane)
        return lane

    def count(self, *priorities: Priority) -> int:
        """Count the tasks of these priorities whose results have yet to be collected."""
        return sum(self._waiting[each] + self._released[each] for each in priorities)

    def count_released(self, *priorities: Priority) -> int:
        return sum(self._released[each] for each in priorities)

    def is_released(self, path: str) -> bool:
        return path in self._released_paths

    def put(self, tasks: Iterable[Task]) -> None:
        """Add tasks, but none for a path that has one waiting."""
        for priority, group in groupby(tasks, lambda task: task.priority):
            rows = ((stored_path(t.path), int(priority), t.due, pickle.dumps(t)) for t in group)
            insert = "INSERT OR IGNORE INTO tasks VALUES (?, ?, ?, ?)"
            self._waiting[priority] += self._scratch.run_for_each(insert, rows)

    def get(self, path: str) -> Task | None:
        """Return the task that waits for this path, unless it has been released."""
        rows = self._scratch.run("SELECT task FROM tasks WHERE path = ?", stored_path(path))
        return pickle.loads(rows[0][0]) if rows else None

    def replace(self, task: Task) -> None:
        """Add a task in the place of any that waits for its path."""
        if earlier := self.get(task.path):
            self._scratch.run("DELETE FROM tasks WHERE path = ?", stored_path(task.path))
            self._waiting[earlier.priority] -= 1
        self.put([task])

    def waiting(self, priority: Priority) -> Iterator[Task]:
        """Go through the tasks of one priority that have not been released."""
        # The plus sign keeps SQLite off the index, with which it would sort them all for each page.
        query = "SELECT rowid, task FROM tasks WHERE rowid > ? AND +priority = ? ORDER BY rowid"
        last = 0
        while rows := self._scratch.run(f"{query} LIMIT ?", last, int(priority), TASKS_A_PAGE):
            yield from (pickle.loads(task) for _, task in rows)
            last = rows[-1][0]

    def pop_due(self, priority: Priority, most: int) -> list[Task]:
        """Remove and return the tasks of one priority that have been due for longest."""
        rows = self._due(priority, most)
        self._scratch.run_for_each("DELETE FROM tasks WHERE rowid = ?", (row[:1] for row in rows))
        self._waiting[priority] -= len(rows)
        return [pickle.loads(task) for _, task in rows]

    def release(self, check: Callable[[list[Task]], list[Task]] = list) -> None:
        """Fill the lanes with the most urgent tasks. `check` may drop or renew them on the way."""
        for priority, lane in sorted(self._lanes.items()):
            while due := self.pop_due(priority, lane.room):
                tasks = check(due)
                self._released[priority] += len(tasks)
                self._released_paths.update(task.path for task in tasks)
                lane.add(tasks)
            if self._due(priority, 1):
                break

    def withdraw(self, lane: "Lane", keep: int) -> list[Task]:
        """Take back a lane's waiting tasks until only `keep` of its tasks remain."""
        with self.lock:
            number = min(len(lane.waiting), self.count_released(*lane.priorities) - keep)
            tasks = [lane.waiting.pop() for _ in range(number)][::-1]
        self._forget(tasks)
        return tasks

    def collect(self, seconds: float = 0, enough: int = RESULTS_AT_ONCE) -> Finished:
        """Take the results, having waited so long for `enough` of them, or for all that are due."""
        enough = min(enough, self._released.total())
        with self.lock:
            self._for_collector.wait_for(
                lambda: len(self._finished) >= enough or self.is_congested or self.error, seconds
            )
            if self.is_congested:
                self.for_takers.notify_all()
            finished, self._finished, self._facts = self._finished, [], 0
        self._forget(task for task, _ in finished)
        return finished

    @property
    def is_congested(self) -> bool:
        """Tell whether reading must pause, or results that wait for a slow index fill memory."""
        return self._facts > MOST_FACTS_UNCOLLECTED

    def deliver(self, finished: Finished) -> None:
        """Hand in results. Any thread may call this."""
        with self.lock:
            self._finished += finished
            self._facts += sum(len(result.facts) for _, result in finished)
            self._for_collector.notify()

    def fail(self, error: Exception) -> None:
        """Stop all lanes, and leave the error for the queue's owner. Any thread may call this."""
        with self.lock:
            self.error = self.error or error
            self.for_takers.notify_all()
            self._for_collector.notify()

    def _due(self, priority: Priority, most: int) -> list[tuple[int, bytes]]:
        if most <= 0 or not self._waiting[priority]:
            return []
        query = "SELECT rowid, task FROM tasks WHERE priority = ? AND due <= ? ORDER BY due, rowid"
        return self._scratch.run(f"{query} LIMIT ?", int(priority), time.monotonic(), most)

    def _forget(self, tasks: Iterable[Task]) -> None:
        for task in tasks:
            self._released[task.priority] -= 1
            self._released_paths.discard(task.path)


class Lane:
    """A lane holds the released tasks that one executor's threads have yet to take."""

    def __init__(self, queue: JobQueue, priorities: Sequence[Priority], ahead: int) -> None:
        self.queue, self.priorities, self._ahead = queue, priorities, ahead
        self.readers = 1  # how many files the executor reads at a time
        self.takers = 1  # among how many threads the tasks are shared
        self.waiting: deque[Task] = deque()
        self.idle: list[object] = []  # the last comes first, so a trickle starts only one worker
        self._is_closed = False

    @property
    def is_closed(self) -> bool:
        return self._is_closed or self.queue.error is not None

    @property
    def room(self) -> int:
        most = min(self.readers * self._ahead, MOST_JOBS_AHEAD)
        return 0 if self.is_closed else most - self.queue.count_released(*self.priorities)

    def add(self, tasks: Sequence[Task]) -> None:
        with self.queue.lock:
            self.waiting.extend(tasks)
            self.queue.for_takers.notify_all()

    def give_back(self, tasks: Sequence[Task]) -> None:
        """Put tasks that were taken but not read at the front."""
        with self.queue.lock:
            self.waiting.extendleft(reversed(tasks))
            self.queue.for_takers.notify_all()

    def put_large_first(self) -> None:
        with self.queue.lock:
            self.waiting = deque(sorted(self.waiting, key=lambda t: -(t.job.entry.size // MB)))

    def take(self, needed: int, spare: int) -> list[Task]:
        """Take `needed` tasks, and `spare` more up to a fair share unless another taker is idle."""
        with self.queue.lock:
            if not self._has_tasks():
                return []
            share = 0 if self.idle and not needed else len(self.waiting) / max(1, self.takers)
            number = min(len(self.waiting), needed + spare, max(needed, math.ceil(share)))
            return [self.waiting.popleft() for _ in range(number)]

    def wait_and_take(self, needed: int, spare: int, seconds: float | None = None) -> list[Task]:
        with self.queue.lock:
            self.idle.append(turn := object())
            self.queue.for_takers.wait_for(
                lambda: self.is_closed or (self.idle[-1] is turn and self._has_tasks()), seconds
            )
            self.idle.remove(turn)
            self.queue.for_takers.notify_all()
            return self.take(needed, spare)

    def close(self) -> None:
        with self.queue.lock:
            self._is_closed = True
            self.queue.for_takers.notify_all()

    def _has_tasks(self) -> bool:
        return bool(self.waiting) and not (self.queue.is_congested or self.is_closed)
