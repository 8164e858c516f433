"""`watch`: keeps the sync loop going, feeds it events, and sends alerts."""

import logging
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress

import sqlalchemy as sa

from scanner.alerts.delivery import Sender
from scanner.alerts.senders import destinations
from scanner.errors import UsageError
from scanner.settings import Settings, StrPath
from scanner.sources.paths import stored_path
from scanner.sources.protocol import Source
from scanner.sources.recovery import Recovery
from scanner.sync.claims import ClaimedError
from scanner.sync.debounce import Debouncer
from scanner.sync.heartbeat import Heartbeat, WatchState, WatchStatus
from scanner.sync.loop import Sync
from scanner.sync.outages import WatchedRoot
from scanner.sync.polling import Poller
from scanner.sync.session import Session, open_session
from scanner.sync.watch_scheduler import WatchScheduler

TURN_SECONDS = 0.05
BUSY_PAUSE_SECONDS, IDLE_PAUSE_SECONDS, TROUBLE_PAUSE_SECONDS = 0.01, 0.2, 2
CHECK_SECONDS = 2
LAST_ALERTS_SECONDS = 2
# The second, if a scan took a root while the index's server could not be reached.
CANNOT_WRITE = (sa.exc.OperationalError, ClaimedError)

log = logging.getLogger(__name__)


def watch(
    paths: Iterable[StrPath],
    settings: Settings,
    should_stop: Callable[[], bool] = lambda: False,
    source: Source | None = None,
) -> None:
    """Keep the index true to these folders, and send alerts, until told to stop."""
    if settings.alerts.file and not settings.alerts.file.parent.is_dir():
        raise UsageError(f"there is no folder for the alerts file {settings.alerts.file}")
    with (
        open_session(paths, settings, "watch", should_stop, source) as session,
        closing(Watcher(session)) as watcher,
    ):
        while not should_stop():
            time.sleep(watcher.take_turn())


class Watcher:
    """A watcher does all its listing and writing in one thread, in short turns."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._roots = [WatchedRoot(path, session) for path in session.roots]
        self._debouncer = Debouncer(session, self._roots)
        sync = Sync(session, "watch")
        self._readers = sync.readers
        self._scheduler = WatchScheduler(sync, lambda path: self._debouncer.holds(path))
        self._pollers = [Poller(root, sync, self._scheduler) for root in self._roots]
        stored = list(map(stored_path, session.roots))
        self._senders = [
            Sender(session.engine, stored, name, send)
            for name, send in destinations(session.settings.alerts).items()
        ]
        self._heartbeat = Heartbeat(session.engine, stored)
        self._recovery = Recovery(session.source)
        self._check_at = 0.0
        self._was_busy = False
        self._cannot_write: str | None = None  # why

    def take_turn(self) -> float:
        """Do a little of all that is due, and return the seconds to wait until the next turn."""
        try:
            self._work()
        except CANNOT_WRITE as error:
            self._start_over(error)
            return TROUBLE_PAUSE_SECONDS
        if self._cannot_write:
            self._cannot_write = None
            log.info("the index can be written again")
        return BUSY_PAUSE_SECONDS if self._was_busy else IDLE_PAUSE_SECONDS

    def close(self) -> None:
        with suppress(*CANNOT_WRITE):  # then the next start sends them
            deadline = time.monotonic() + LAST_ALERTS_SECONDS
            for sender in self._senders:  # all start before any is waited for
                sender.step()
            for sender in self._senders:
                sender.finish(deadline)
        self._scheduler.close()
        self._recovery.close()
        for root in self._roots:
            root.close()

    def _work(self) -> None:
        if is_check_due := time.monotonic() >= self._check_at:
            for root in self._roots:
                root.check()
            self._recovery.step()  # afterwards, so that no outage ends before it is noted
            self._check_at = time.monotonic() + CHECK_SECONDS
        for job, is_settled in self._debouncer.step(TURN_SECONDS):
            self._scheduler.add(job, is_fresh=True, is_settled=is_settled)
        for poller in self._pollers:
            poller.step(TURN_SECONDS / len(self._pollers))
        self._scheduler.step()
        self._readers.update_if_due()
        if self._was_busy or is_check_due:
            for sender in self._senders:
                sender.step()
        troubles = [sender.trouble for sender in self._senders if sender.trouble]
        waiting = len(self._scheduler) + len(self._debouncer)
        news = [_status(poller, waiting, troubles) for poller in self._pollers]
        self._heartbeat.beat(news, at_once=bool(self._cannot_write))
        self._was_busy = (
            bool(waiting)
            or any(poller.is_walking for poller in self._pollers)
            or any(sender.is_sending for sender in self._senders)
        )

    def _start_over(self, error: Exception) -> None:
        """Catch up after the index could not be written, since work under way may be lost."""
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        if cause != self._cannot_write:
            log.error("cannot write the index: %s; trying on", cause)
        self._cannot_write, self._debouncer = cause, Debouncer(self._session, self._roots)
        for root in self._roots:
            root.needs_catch_up = True


def _status(poller: Poller, backlog: int, troubles: list[str]) -> WatchStatus:
    root = poller.root
    outages = [f"outage of {stored_path(at)}: {why}" for at, why in root.outages.items()]
    path, mode = stored_path(root.path), stored_path(root.mode)
    return WatchStatus(
        path, WatchState.RUNNING, mode, backlog, poller.last_walk, troubles=(*outages, *troubles)
    )
