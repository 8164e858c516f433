"""One watched root: whether it is there, and how its changes are heard of."""

import logging

from scanner.sources.skipping import Skipping
from scanner.sync.outages import EMPTY, Outages, look_at_root
from scanner.sync.session import Session

log = logging.getLogger(__name__)


class Root:
    def __init__(self, path: str, session: Session) -> None:
        self.path, self._session = path, session
        self.skipping = Skipping(path, session.settings.exclude)
        self.events = session.source.events(path, self.skipping, session.settings.watch)
        self.outages: Outages = {}
        self.why_polled: str | None = None
        self.needs_walk = self.needs_catch_up = True

    @property
    def mode(self) -> str:
        return f"polling, as {self.why_polled}" if self.why_polled else "events"

    def check(self) -> None:
        """Notice what sends no event: a lost or new mount, and the folders above."""
        is_interrupted = self.events.is_interrupted()
        outages = look_at_root(self._session, self.path)
        if not is_interrupted:
            outages = {at: why for at, why in outages.items() if not self._saw_emptied(at, why)}
        if is_interrupted or outages != self.outages:
            self._note(outages)
            self.needs_catch_up = True
            self.events.restart(outages)
        why = "set" if self._session.settings.watch.poll else self.events.why_polled
        if why != self.why_polled:
            self.why_polled = why
            log.info("%s: %s", self.path, self.mode)

    def close(self) -> None:
        self.events.close()

    def _saw_emptied(self, place: str, why: str) -> bool:
        """Tell whether the same folder, heard all along, has truly lost its files."""
        return why == EMPTY and place not in self.outages and self.events.hears(place)

    def _note(self, outages: Outages) -> None:
        for place, why in outages.items() - self.outages.items():
            log.warning("outage of %s: %s; its rows are kept", place, why)
        for place in self.outages.keys() - outages.keys():
            log.info("the outage of %s is over", place)
        self.outages = outages
