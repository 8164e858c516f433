"""One watched root: whether it is there, and how its changes are heard of."""

import logging
import os
import time
from contextlib import suppress
from pathlib import PurePath

from extractors.disk import unlimited
from scanner.sources.local.identity import folder_identity
from scanner.sources.local.looking import acl_checksum
from scanner.sources.local.mounts import file_system, mounts_of, refresh_mount_table, sends_events
from scanner.sources.local.share import announce
from scanner.sources.paths import is_within
from scanner.sources.skipping import Skipping
from scanner.sources.stalls import NO_ANSWER
from scanner.sync.outages import EMPTY, Outages, look_at_root
from scanner.sync.session import Session
from scanner.watch.listener import Listener

log = logging.getLogger(__name__)


class Root:
    def __init__(self, path: str, session: Session) -> None:
        self.path, self._session = path, session
        self.skipping = Skipping(path, session.settings.exclude)
        self.outages: Outages = {}
        self.listener: Listener | None = None
        self.why_polled: str | None = None
        self.needs_walk = self.needs_catch_up = True
        self._footing: object = None
        self._permissions_above: object = None
        self._refusal, self._listened_at = "", 0.0

    @property
    def mode(self) -> str:
        return f"polling, as {self.why_polled}" if self.why_polled else "events"

    @property
    def _is_hung_in_part(self) -> bool:
        return NO_ANSWER in self.outages.values() and self.path not in self.outages

    def check(self) -> None:
        """Notice what sends no event: a lost or new mount, and the folders above."""
        share = self._session.share
        refresh_mount_table()
        below = (at for at in mounts_of(self.path) if is_within(at, self.path))
        places = [self.path, *(at for at in below if not self.skipping.hides(at, None))]
        footing = share.ask(_footing, places)
        outages = look_at_root(self._session, self.path)
        if has_died := bool(self.listener and self.listener.has_died):
            self.close()
        is_same = footing == self._footing and not has_died
        if is_same:
            outages = {at: why for at, why in outages.items() if not self._saw_emptied(at, why)}
        if not is_same or outages != self.outages:
            self._note(outages)
            self._footing, self.needs_catch_up = footing, True
            self._listen()
        elif self._is_time_to_ask_for_watches():
            self._listen()
        if (above := share.ask(_permissions_above, self.path)) != self._permissions_above:
            self._permissions_above, self.needs_walk = above, True
        if (why := self._why_polled()) != self.why_polled:
            self.why_polled = why
            log.info("%s: %s", self.path, self.mode)

    def close(self) -> None:
        if self.listener:
            self.listener.close()
            self.listener = None

    def _saw_emptied(self, place: str, why: str) -> bool:
        """The same local folder, heard all along, has truly lost its files."""
        is_heard = bool(self.listener and self.listener.is_ready) and sends_events(
            file_system(place)
        )
        return is_heard and why == EMPTY and place not in self.outages

    def _note(self, outages: Outages) -> None:
        for place, why in outages.items() - self.outages.items():
            log.warning("outage of %s: %s; its rows are kept", place, why)
        for place in self.outages.keys() - outages.keys():
            log.info("the outage of %s is over", place)
        self.outages = outages

    def _listen(self) -> None:
        self.needs_walk, self._listened_at, self._refusal = True, time.monotonic(), ""
        if self._is_hung_in_part:  # setting new watches would go into that part
            return
        self.close()
        is_wanted = not self._session.settings.watch.poll and sends_events(file_system(self.path))
        if is_wanted and self.path not in self.outages:
            try:
                self.listener = Listener(self.path, self._session.is_own)
            except OSError as error:
                self._refusal = str(error)

    def _is_time_to_ask_for_watches(self) -> bool:
        """Again, since their limit may have been raised."""
        is_short = bool(self._refusal or (self.listener and not self.listener.hears_all))
        return is_short and time.monotonic() - self._listened_at > self._session.settings.watch.walk

    def _why_polled(self) -> str | None:
        if self._session.settings.watch.poll:
            return "set"
        for mount, kind in mounts_of(self.path).items():
            if not sends_events(kind):
                return f"{mount} is {kind}, which does not announce others' changes"
        if refusal := self._refusal or (self.listener and self.listener.refusal):
            return f"events cannot be had: {refusal}"
        if self._is_hung_in_part:
            return "a part of it does not answer"
        if self.listener and not self.listener.is_ready:
            return "watches are still being set"
        if self.listener and not self.listener.hears_all:
            return "the limit on watches is reached"
        return None


def _footing(places: list[str]) -> list[tuple[object, ...]]:
    """Changes when the root or a mount below it becomes another folder."""
    footing: list[tuple[object, ...]] = []
    for place in places:
        with suppress(OSError):
            announce(place)
            status = os.lstat(unlimited(place))
            footing.append((place, status.st_dev, status.st_ino, folder_identity(place)))
    return footing


def _permissions_above(root: str) -> list[tuple[int, ...]]:
    permissions: list[tuple[int, ...]] = []
    for folder in map(str, PurePath(root).parents):
        with suppress(OSError):
            announce(folder)
            status = os.lstat(unlimited(folder))
            permissions.append((status.st_mode, status.st_uid, status.st_gid, acl_checksum(folder)))
    return permissions
