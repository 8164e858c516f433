"""Looks at the paths that events name, once they have been quiet for a moment."""

import logging
import time
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scanner.reading.jobs import Job
from scanner.sources.protocol import Sign, Source
from scanner.sync.changes import Changes
from scanner.sync.outages import is_affected
from scanner.sync.session import Session
from scanner.sync.survey import Survey
from scanner.watch.agenda import Agenda
from scanner.watch.root import Root
from scanner.watch.settling import CLOSED_SECONDS, OPEN_SECONDS, wait_for

MOST_HINTS = 100_000  # past that, a walk is cheaper
CROSSING_SECONDS = 0.8  # watchdog tells of a move out of a root half a second late
GRACE_SECONDS = 2  # in which a missing file may turn up under another name

log = logging.getLogger(__name__)


class _Hint(NamedTuple):
    root: Root
    changing_since: float


class Hints:
    def __init__(self, session: Session, roots: Sequence[Root]) -> None:
        self._session, self._roots = session, roots
        self._changes = Changes(session)
        self._agenda = Agenda[_Hint]()
        self._folders: deque[Iterator[int]] = deque()  # surveys under way

    def __len__(self) -> int:
        return len(self._agenda) + len(self._folders) + self._changes.missed

    def holds(self, path: str) -> bool:
        """Whether an event or the end of an outage will bring this path up again."""
        return path in self._agenda or any(is_affected(path, root.outages) for root in self._roots)

    def step(self, seconds: float) -> list[tuple[Job, bool]]:
        """Gives the jobs that follow, and whether each file was seen to have settled."""
        for root in self._roots:
            self._listen(root)
        jobs = self._look(seconds) if self._agenda.has_due() or self._folders else []
        if not (self._agenda.has_due() or self._folders):
            self._drop_missed()
        return jobs

    def _listen(self, root: Root) -> None:
        has_overflowed = False
        for path, sign in root.events.take():
            earlier = self._agenda.get(path)
            if sign == Sign.RESCAN:
                root.needs_walk = True
            elif sign == Sign.OVERFLOW or (not earlier and len(self._agenda) >= MOST_HINTS):
                has_overflowed = True
            elif not self._session.is_own(path):
                since = earlier.changing_since if earlier else time.monotonic()
                self._agenda.put(path, _Hint(root, since), self._wait(path, sign, since))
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
        return wait_for(path, waits.get(sign, settle), since)

    def _look(self, seconds: float) -> list[tuple[Job, bool]]:
        deadline, settled = time.monotonic() + seconds, set()
        for path, (root, _) in self._agenda.take_due():
            settled.add(path)
            if not _is_skipped(self._session.source, root, path):
                steps = Survey(self._changes, path, root.skipping, root.outages).steps()
                if next(steps, None) is not None:
                    self._folders.append(steps)
            if time.monotonic() > deadline:
                break
        while self._folders and not any(time.monotonic() > deadline for _ in self._folders[0]):
            self._folders.popleft()
        return [(job, job.entry.path in settled) for job in self._changes.plan().jobs()]

    def _drop_missed(self) -> None:
        if missed := self._changes.missed_for(GRACE_SECONDS):
            for root in self._roots:
                root.check()
            self._changes.drop(missed, [place for root in self._roots for place in root.outages])


def _is_skipped(source: Source, root: Root, path: str) -> bool:
    """A path where nothing is left is never skipped, so that its rows go."""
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
