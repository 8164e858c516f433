"""Hears the system's events for one root, and knows when some went unheard."""

import logging
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from enum import Enum, auto

from watchdog import events
from watchdog.observers import Observer

from scanner.drive.walk import LOG_ENDING

MOST_EVENTS = 100_000
# Not those of opening and reading, which we would set off ourselves.
WANTED: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileDeletedEvent, events.FileMovedEvent),
    *(events.FileModifiedEvent, events.FileAttribEvent, events.FileClosedEvent),
    *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
    *(events.DirAttribEvent, events.EventsLostEvent),
]
WATCHDOG_LOG = logging.getLogger("watchdog")


class Sign(Enum):
    """What an event says of a path."""

    GONE = auto()
    ARRIVED = auto()  # made, or moved in from outside the root
    DONE = auto()
    WRITTEN = auto()  # and perhaps still open
    CHANGED = auto()  # on a system that does not tell when a file is closed


class Listener(events.FileSystemEventHandler):
    def __init__(self, root: str, is_own: Callable[[str], bool]) -> None:
        """Raises OSError if the system has no watches left."""
        self._is_own = is_own
        self._heard: deque[tuple[str, Sign]] = deque()
        self._refusals = _Refusals()
        self.has_lost_events = False
        self._observer = Observer()
        WATCHDOG_LOG.addHandler(self._refusals)
        try:
            self._observer.schedule(self, root, recursive=True, event_filter=WANTED)
            self._observer.start()
        except (OSError, RecursionError) as error:
            self.close()
            raise OSError(getattr(error, "strerror", "folders are nested too deeply")) from None

    @property
    def has_died(self) -> bool:
        """It does when the root is deleted, while the observer lives on."""
        return not all(emitter.is_alive() for emitter in self._observer.emitters)

    @property
    def hears_all(self) -> bool:
        return not self._refusals.has_any

    def take(self) -> Iterator[tuple[str, Sign]]:
        for _ in range(len(self._heard)):
            yield self._heard.popleft()

    def close(self) -> None:
        WATCHDOG_LOG.removeHandler(self._refusals)
        self._observer.stop()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent) or len(self._heard) > MOST_EVENTS:
            self.has_lost_events = True
        elif event.is_synthetic:  # for what is in a moved folder, which is walked anyway
            pass
        elif event.dest_path:
            self._hear(event.src_path, Sign.GONE)
            self._hear(event.dest_path, Sign.DONE)
        else:
            self._hear(event.src_path, _sign(event))

    def _hear(self, name: str | bytes, sign: Sign) -> None:
        if (path := os.fsdecode(name)) and not self._is_own(path):
            self._heard.append((path, sign))
            if path.endswith(LOG_ENDING):
                self._heard.append((path.removesuffix(LOG_ENDING), sign))


class _Refusals(logging.Handler):
    """When a new folder cannot be watched, watchdog only logs it."""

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
