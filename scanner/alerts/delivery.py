"""Delivers alerts from the index to one destination: in order, at least once, with back-off."""

import json
import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa

from dbs.index import alerts
from dbs.index.alerts import Alert
from scanner.alerts.senders import AlertRefusedError, Send
from scanner.display import counted

ALERTS_AT_ONCE = 100
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 1, 300

log = logging.getLogger(__name__)


class _Backoff:
    def __init__(self) -> None:
        self.reset()

    @property
    def is_over(self) -> bool:
        return time.monotonic() >= self._ends_at

    def reset(self) -> None:
        self._seconds, self._ends_at = 0, 0.0

    def lengthen(self) -> None:
        self._seconds = min(max(FIRST_PAUSE_SECONDS, 2 * self._seconds), LONGEST_PAUSE_SECONDS)
        self._ends_at = time.monotonic() + self._seconds


@dataclass
class _Batch:
    alerts: list[Alert]
    were_refused: bool
    answers: list[AlertRefusedError | None] = field(default_factory=list)  # None if accepted
    error: str | None = None  # why the rest was not offered

    def deliver(self, send: Send) -> None:
        for alert in self.alerts:
            try:
                send(alert.message)
            except AlertRefusedError as refusal:
                self.answers.append(refusal)
            except OSError as error:
                self.error = error.strerror or str(error)
                return
            else:
                self.answers.append(None)


class Sender:
    """A sender serves one destination. It sends in a thread, so a slow one holds nothing up.

    An alert that is refused is set aside, and offered again while no new ones wait.
    """

    def __init__(self, engine: sa.Engine, roots: Sequence[str], name: str, send: Send) -> None:
        self._engine, self._roots, self._name, self._send = engine, roots, name, send
        self.trouble: str | None = None
        self._sending: tuple[threading.Thread, _Batch] | None = None
        self._after_error, self._after_refusal = _Backoff(), _Backoff()
        self._offered_again = 0  # the number of the refused alert that was last retried
        self._refusal: AlertRefusedError | None = None  # the latest, to show in `trouble`
        self._takes_others = False  # the last new alert was taken
        with engine.begin() as connection:
            for root in roots:
                alerts.subscribe(connection, root, name)

    @property
    def is_sending(self) -> bool:
        return self._sending is not None

    def step(self) -> None:
        """Record how the last batch fared, and start to send the next."""
        if self._sending and not self._sending[0].is_alive():
            self._note_outcome(self._sending[1])
        if not self._sending and self._after_error.is_over and (batch := self._next_batch()):
            thread = threading.Thread(target=batch.deliver, args=(self._send,), daemon=True)
            thread.start()
            self._sending = thread, batch

    def finish(self, deadline: float) -> None:
        """Wait for the batch that is being sent. What is left is sent after the next start."""
        if self._sending:
            self._sending[0].join(deadline - time.monotonic())
            self._note_outcome(self._sending[1])

    def _next_batch(self) -> _Batch | None:
        name, most = self._name, ALERTS_AT_ONCE
        with self._engine.begin() as connection:
            new = [
                each
                for at in self._roots
                for each in alerts.undelivered(connection, at, name, most)
            ]
            if new:
                return _Batch(new, were_refused=False)
            if not self._after_refusal.is_over:
                return None
            for after in (self._offered_again, 0):  # round and round
                if refused := alerts.refused_after(connection, self._roots, name, after, most):
                    return _Batch(refused, were_refused=True)
        self._after_refusal.reset()
        return None

    def _note_outcome(self, batch: _Batch) -> None:
        answered = list(zip(batch.alerts, batch.answers.copy(), strict=False))
        note = self._note_refused if batch.were_refused else self._note_new
        with self._engine.begin() as connection:
            for alert, refusal in answered:
                note(connection, alert, refusal)
            set_aside = alerts.count_refused(connection, self._roots, self._name)
        if answered:
            self._after_error.reset()
        if batch.error:
            self._after_error.lengthen()
        if batch.were_refused and all(refusal for _, refusal in answered):
            self._after_refusal.lengthen()
        self._refusal = next(filter(None, reversed(batch.answers)), self._refusal)
        self._sending = None
        self._update_trouble(batch.error, set_aside)

    def _note_new(
        self, connection: sa.Connection, alert: Alert, refusal: AlertRefusedError | None
    ) -> None:
        alerts.mark_delivered(connection, self._name, alert)
        if refusal:
            alerts.add_refusal(connection, self._name, alert)
        elif not self._takes_others:
            self._after_refusal.reset()
        self._takes_others = not refusal

    def _note_refused(
        self, connection: sa.Connection, alert: Alert, refusal: AlertRefusedError | None
    ) -> None:
        self._offered_again = alert.number
        if refusal:
            if refusal.is_about_address or not self._takes_others:
                return
            name = json.loads(alert.message)["id"]
            log.error("the %s takes others, but not alert %s: %s", self._name, name, refusal)
        alerts.remove_refusal(connection, self._name, alert)

    def _update_trouble(self, error: str | None, set_aside: int) -> None:
        trouble = None
        if error:
            trouble = f"alerts wait for the {self._name}: {error}"
        elif set_aside:
            why = f": {self._refusal}" if self._refusal else ""
            trouble = f"the {self._name} refused {counted(set_aside, 'alert')}, now set aside{why}"
        if trouble != self.trouble:
            log.warning("%s", trouble or f"the {self._name} takes alerts again")
        self.trouble = trouble
