"""Takes alerts from the index to one destination: in order, at least once, with back-off."""

import logging
import threading
import time
from collections.abc import Sequence

import sqlalchemy as sa

from dbs.index import alerts
from dbs.index.alerts import Alert
from scanner.watch.destinations import Send

ALERTS_AT_ONCE = 100
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 1, 300

log = logging.getLogger(__name__)


class Courier:
    """Only the sending is done in a thread, so a slow destination holds nothing else up."""

    def __init__(self, engine: sa.Engine, roots: Sequence[str], name: str, send: Send) -> None:
        self._engine, self._roots, self._name, self._send = engine, roots, name, send
        self.trouble: str | None = None
        self._thread: threading.Thread | None = None
        self._sent: list[Alert] = []
        self._error: str | None = None
        self._pause, self._not_before = 0, 0.0
        with engine.begin() as connection:
            for root in roots:
                alerts.subscribe(connection, root, name)

    @property
    def is_sending(self) -> bool:
        return self._thread is not None

    def step(self) -> None:
        if self._thread and not self._thread.is_alive():
            self._note_outcome()
        if not self._thread and time.monotonic() >= self._not_before and (batch := self._batch()):
            self._sent, self._error = [], None
            self._thread = threading.Thread(target=self._deliver, args=(batch,), daemon=True)
            self._thread.start()

    def finish(self, deadline: float) -> None:
        """What is not sent by then is sent after the next start."""
        self.step()
        if self._thread:
            self._thread.join(deadline - time.monotonic())
            self._note_outcome()

    def _batch(self) -> list[Alert]:
        with self._engine.begin() as connection:
            return [
                alert
                for root in self._roots
                for alert in alerts.undelivered(connection, root, self._name, ALERTS_AT_ONCE)
            ]

    def _deliver(self, batch: list[Alert]) -> None:
        try:
            for alert in batch:
                self._send(alert.message)
                self._sent.append(alert)
        except OSError as error:
            self._error = error.strerror or str(error)

    def _note_outcome(self) -> None:
        with self._engine.begin() as connection:
            for last in {alert.root: alert for alert in self._sent.copy()}.values():
                alerts.mark_delivered(connection, self._name, last)
        trouble = self._error and f"alerts wait for the {self._name}: {self._error}"
        if trouble != self.trouble:
            log.warning("%s", trouble or f"the {self._name} takes alerts again")
        longer = min(2 * self._pause, LONGEST_PAUSE_SECONDS) if not self._sent else 0
        self._pause = max(FIRST_PAUSE_SECONDS, longer) if trouble else 0
        self._thread, self.trouble, self._not_before = None, trouble, time.monotonic() + self._pause
