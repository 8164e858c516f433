"""Turns a watcher's events into jobs, once each path has been quiet for long enough."""

import heapq
import logging
import re
import time
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scanner.reading.jobs import Job
from scanner.sources.paths import name_of
from scanner.sources.protocol import Sign, Source
from scanner.sync.diff import Changes, Diff
from scanner.sync.outages import WatchedRoot, is_affected
from scanner.sync.session import Session

CLOSED_SECONDS = 0.5  # enough for a save by rename to be over
OPEN_SECONDS = 5  # for a file that was written to, and not yet closed
TEMPORARY_SECONDS = 15
LONGEST_SECONDS = 300  # a file that never rests is read all the same
MOST_PENDING = 100_000  # past that, a walk is cheaper
CROSSING_SECONDS = 0.8  # watchdog tells of a move out of a root half a second late
GRACE_SECONDS = 2  # in which a missing file may turn up under another name
SPARE_PLACES = 100  # in the heap of timers, before it is rebuilt

# Such a file is usually about to go. One that stays holds data like any other, and is read.
TEMPORARY_NAME = re.compile(
    r".*(\.(tmp|temp|part|partial|filepart|crdownload|sw[a-px])|~)|\.goutputstream-.*|(?-i:[\dA-F]{8})",
    re.I | re.S,
)

log = logging.getLogger(__name__)


class _Pending(NamedTuple):
    """This is what is kept of the events about one path."""

    root: WatchedRoot
    changing_since: float


class Debouncer:
    """A debouncer compares the paths that events name with the index, as a walk does a root."""

    def __init__(self, session: Session, roots: Sequence[WatchedRoot]) -> None:
        self._session, self._roots = session, roots
        self._changes = Changes(session)
        self._timers = _Timers()
        self._folders: deque[Iterator[int]] = deque()  # diffs under way

    def __len__(self) -> int:
        return len(self._timers) + len(self._folders) + self._changes.missing

    def holds(self, path: str) -> bool:
        """Tell whether an event or the end of an outage will bring this path up again."""
        return path in self._timers or any(is_affected(path, root.outages) for root in self._roots)

    def step(self, seconds: float) -> list[tuple[Job, bool]]:
        """Return the jobs that are now due, each with whether its file was seen to settle."""
        for root in self._roots:
            self._listen(root)
        jobs = self._look(seconds) if self._timers.has_due() or self._folders else []
        if not (self._timers.has_due() or self._folders):
            self._drop_missing()
        return jobs

    def _listen(self, root: WatchedRoot) -> None:
        has_overflowed = False
        for path, sign in root.events.take():
            earlier = self._timers.get(path)
            if sign == Sign.RESCAN:
                root.needs_walk = True
            elif sign == Sign.OVERFLOW or (not earlier and len(self._timers) >= MOST_PENDING):
                has_overflowed = True
            elif not self._session.is_own(path):
                since = earlier.changing_since if earlier else time.monotonic()
                self._timers.put(path, _Pending(root, since), self._wait(path, sign, since))
        if has_overflowed and not root.needs_walk:
            log.warning("%s: events came too fast, and a walk makes up for them", root.path)
            root.needs_walk = True

    def _wait(self, path: str, sign: Sign, since: float) -> float:
        if sign == Sign.GONE:  # never later than the name that it may have moved to
            return CLOSED_SECONDS
        settle = self._session.settings.watch.settle
        waits = {
            Sign.ARRIVED: CLOSED_SECONDS + (CROSSING_SECONDS if len(self._roots) > 1 else 0),
            Sign.DONE: CLOSED_SECONDS,
            Sign.WRITTEN: max(OPEN_SECONDS, settle),
        }
        return quiet_seconds(path, waits.get(sign, settle), since)

    def _look(self, seconds: float) -> list[tuple[Job, bool]]:
        deadline, settled = time.monotonic() + seconds, set()
        for path, (root, _) in self._timers.take_due():
            settled.add(path)
            if not _is_skipped(self._session.source, root, path):
                steps = Diff(self._changes, path, root.skipping, root.outages).steps()
                if next(steps, None) is not None:
                    self._folders.append(steps)
            if time.monotonic() > deadline:
                break
        while self._folders and not any(time.monotonic() > deadline for _ in self._folders[0]):
            self._folders.popleft()
        return [(job, job.entry.path in settled) for jobs in self._changes.jobs() for job in jobs]

    def _drop_missing(self) -> None:
        if missing := self._changes.missing_for(GRACE_SECONDS):
            for root in self._roots:
                root.check()
            self._changes.drop(missing, [place for root in self._roots for place in root.outages])


def _is_skipped(source: Source, root: WatchedRoot, path: str) -> bool:
    """Tell whether a path is excluded. One where nothing is left is not, so that its rows go."""
    if not (root.skipping.hides(path, None) or root.skipping.hides(path, 0)):
        return False
    if entry := source.stat([path])[0]:
        return root.skipping.hides(path, entry.size if entry.is_known else None)
    try:
        source.folder(path)
    except OSError as error:
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            return False
    return root.skipping.hides(path, None)


def quiet_seconds(path: str, seconds: float, changing_since: float | None) -> float:
    """Return how long a file must be left alone, if an ordinary one must be for `seconds`.

    >>> quiet_seconds("a.docx", 2, None), quiet_seconds("~WRD0001.tmp", 2, None)
    (2, 15)
    """
    if is_overdue(changing_since):
        return 0
    is_temporary = TEMPORARY_NAME.fullmatch(name_of(path))
    return max(seconds, TEMPORARY_SECONDS) if is_temporary else seconds


def is_overdue(changing_since: float | None) -> bool:
    return changing_since is not None and time.monotonic() - changing_since > LONGEST_SECONDS


class _Timers:
    """Each path has one timer, which a later event sets anew."""

    def __init__(self) -> None:
        self._items: dict[str, tuple[float, _Pending]] = {}
        self._order: list[tuple[float, str]] = []  # a heap, which may hold times since replaced

    def __len__(self) -> int:
        return len(self._items)

    def __contains__(self, path: str) -> bool:
        return path in self._items

    def get(self, path: str) -> _Pending | None:
        return self._items[path][1] if path in self._items else None

    def put(self, path: str, item: _Pending, seconds: float) -> None:
        due = time.monotonic() + seconds
        self._items[path] = due, item
        heapq.heappush(self._order, (due, path))
        if len(self._order) > 2 * len(self._items) + SPARE_PLACES:
            self._order = sorted((due, path) for path, (due, _) in self._items.items())

    def remove(self, path: str) -> None:
        self._items.pop(path, None)

    def has_due(self) -> bool:
        while self._order and self._order[0][0] <= time.monotonic():
            due, path = self._order[0]
            if path in self._items and self._items[path][0] == due:
                return True
            heapq.heappop(self._order)
        return False

    def take_due(self) -> Iterator[tuple[str, _Pending]]:
        while self.has_due():
            _, path = heapq.heappop(self._order)
            yield path, self._items.pop(path)[1]
