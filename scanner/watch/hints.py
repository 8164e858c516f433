"""Looks at the paths that events name, once they have been quiet for a moment."""

import logging
import time
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scanner.reading.jobs import Job
from scanner.sources.local.looking import is_folder, status_at
from scanner.sources.local.share import Share
from scanner.sync.changes import Changes
from scanner.sync.outages import is_affected
from scanner.sync.session import Session
from scanner.sync.survey import Survey
from scanner.watch.agenda import Agenda
from scanner.watch.listener import Sign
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
        if not (listener := root.listener):
            return
        for path, sign in listener.take():
            earlier = self._agenda.get(path)
            since = earlier.changing_since if earlier else time.monotonic()
            if earlier or len(self._agenda) < MOST_HINTS:
                self._agenda.put(path, _Hint(root, since), self._wait(path, sign, since))
            else:
                listener.has_lost_events = True
        if listener.was_late:
            listener.was_late, root.needs_walk = False, True
        if listener.has_lost_events:
            if not root.needs_walk:
                log.warning("%s: events came too fast, and a walk makes up for them", root.path)
            listener.has_lost_events, root.needs_walk = False, True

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
            if not _is_skipped(self._session.share, root, path):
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


def _is_skipped(share: Share, root: Root, path: str) -> bool:
    try:
        status = share.ask(status_at, path)
    except OSError:
        return root.skipping.hides(path, None)
    return bool(status and root.skipping.hides(path, None if is_folder(status) else status.st_size))
