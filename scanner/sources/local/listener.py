"""Receives the operating system's events for one root, through watchdog."""

import logging
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from multiprocessing.connection import Connection
from typing import NamedTuple

from watchdog import events
from watchdog.observers import Observer

from extractors.companions import COMPANION_ENDINGS, database_of
from scanner.processes import Child
from scanner.sources.protocol import Sign

MOST_EVENTS, EVENTS_A_MESSAGE = 100_000, 1_000
READY_SECONDS = 5  # after which the root is polled until its watches are set
GATHERING_SECONDS, REPORT_SECONDS = 0.02, 1  # the least and the most between two messages
# Not those of opening and reading, which we would set off ourselves.
WANTED: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileDeletedEvent, events.FileMovedEvent),
    *(events.FileModifiedEvent, events.FileAttribEvent, events.FileClosedEvent),
    *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
    *(events.DirAttribEvent, events.EventsLostEvent),
]
WATCHDOG_LOG = logging.getLogger("watchdog")


class _Report(NamedTuple):
    """A message from the listening process. It sends the first when its watches are set."""

    heard: Sequence[tuple[str, Sign]] = ()
    has_lost_events: bool = False
    has_died: bool = False  # it does when the root is deleted
    hears_all: bool = True
    refusal: str = ""  # why no watch could be set


class Listener:
    """Listens in a process of its own, since setting watches walks into any mount below."""

    def __init__(self, root: str) -> None:
        self._root, self._child = root, Child(_listen, root)
        self._report: _Report | None = None
        if self._child.pipe.poll(READY_SECONDS):
            self._receive()

    @property
    def is_ready(self) -> bool:
        return bool(self._report and not self._report.refusal)

    @property
    def refusal(self) -> str:
        return self._report.refusal if self._report else ""

    @property
    def has_died(self) -> bool:
        return bool(self._report and self._report.has_died)

    @property
    def hears_all(self) -> bool:
        return not self._report or self._report.hears_all

    def take(self) -> Iterator[tuple[str, Sign]]:
        for _ in range(MOST_EVENTS // EVENTS_A_MESSAGE):
            if self.has_died or not self._child.pipe.poll():
                break
            if not self._report:  # the watches were set after a walk may have begun
                yield self._root, Sign.RESCAN
            report = self._receive()
            for path, sign in report.heard:
                yield path, sign
                if path.endswith(COMPANION_ENDINGS):
                    yield database_of(path), sign
            if report.has_lost_events:
                yield self._root, Sign.OVERFLOW

    def close(self) -> None:
        self._child.close()

    def _receive(self) -> _Report:
        try:
            report: _Report = self._child.pipe.recv()
        except (EOFError, OSError):
            report = _Report(has_died=True)
        self._report = report
        return report


def _listen(pipe: Connection, root: str) -> None:
    handler, refusals, observer = _Handler(), _Refusals(), Observer()
    WATCHDOG_LOG.addHandler(refusals)
    try:
        observer.schedule(handler, root, recursive=True, event_filter=WANTED)
        observer.start()
    except (OSError, RecursionError) as error:
        why = getattr(error, "strerror", "folders are nested too deeply") or str(error)
        pipe.send(_Report(hears_all=False, refusal=why))
        pipe.recv()  # until it is killed: to end would be taken for a death
    pipe.send(_Report(hears_all=not refusals.has_any))
    while True:
        handler.has_news.clear()
        heard, has_lost_events = handler.take()
        has_died = not all(emitter.is_alive() for emitter in observer.emitters)
        pipe.send(_Report(heard, has_lost_events, has_died, not refusals.has_any))
        if len(heard) < EVENTS_A_MESSAGE:
            time.sleep(GATHERING_SECONDS)
            handler.has_news.wait(REPORT_SECONDS)


class _Handler(events.FileSystemEventHandler):
    def __init__(self) -> None:
        self._heard: deque[tuple[str, Sign]] = deque()
        self._has_lost_events = False
        self.has_news = threading.Event()

    def take(self) -> tuple[list[tuple[str, Sign]], bool]:
        """Give the oldest events, and whether any were lost since the last call."""
        if has_lost_events := self._has_lost_events:
            self._has_lost_events = False
        number = min(len(self._heard), EVENTS_A_MESSAGE)
        return [self._heard.popleft() for _ in range(number)], has_lost_events

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent) or len(self._heard) > MOST_EVENTS:
            self._has_lost_events = True
        elif event.is_synthetic:  # for what is in a moved folder, which is walked anyway
            pass
        elif event.dest_path:
            self._hear(event.src_path, Sign.GONE)
            self._hear(event.dest_path, Sign.DONE)
        else:
            self._hear(event.src_path, _sign(event))
        self.has_news.set()

    def _hear(self, name: str | bytes, sign: Sign) -> None:
        if name:
            self._heard.append((os.fsdecode(name), sign))


class _Refusals(logging.Handler):
    """Notices that a new folder cannot be watched, which watchdog only logs."""

    has_any = False

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info or any(isinstance(each, OSError) for each in record.args or ()):
            self.has_any = True


def _sign(event: events.FileSystemEvent) -> Sign:
    if event.event_type == events.EVENT_TYPE_DELETED:
        return Sign.GONE
    if sys.platform != "linux":
        return Sign.CHANGED
    if event.event_type == events.EVENT_TYPE_CREATED:
        return Sign.ARRIVED
    return Sign.WRITTEN if type(event) is events.FileModifiedEvent else Sign.DONE
