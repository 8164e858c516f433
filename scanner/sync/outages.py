"""Tells a lost root or mount from deleted files, so that an outage deletes no row."""

import logging
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum

from dbs.index import files, roots
from scanner.sources.paths import is_within, parents, real_path, stored_path
from scanner.sources.protocol import Source
from scanner.sources.skipping import Skipping
from scanner.sync.session import Session

FILES_SOUGHT = 20

Outages = dict[str, str]  # why, by root, mount point or place that does not answer


log = logging.getLogger(__name__)


class Outage(StrEnum):
    """Why a root or mount counts as lost, besides the system's own errors."""

    MISSING = "it is missing"
    EMPTY = "it is suddenly empty"
    UNMOUNTED = "it is no longer mounted"


class Root:
    """A root is a path that the user named, with what is skipped and what is in outage below it."""

    def __init__(self, path: str, session: Session) -> None:
        self.path, self._session = path, session
        self.skipping = Skipping(path, session.settings.exclude)
        self.outages: Outages = {}
        self._is_remembered = False

    def check(self) -> None:
        """Bring `outages` up to date."""
        find = _find_outages if self._is_remembered else _find_and_remember
        self.outages, self._is_remembered = find(self._session, self.path), True


class WatchedRoot(Root):
    """A watched root also has events, and asks for a walk when they may have missed something."""

    def __init__(self, path: str, session: Session) -> None:
        super().__init__(path, session)
        self.events = session.source.events(path, self.skipping, session.settings.watch)
        self.why_polled: str | None = None
        self.needs_walk = self.needs_catch_up = True

    @property
    def mode(self) -> str:
        return f"polling, as {self.why_polled}" if self.why_polled else "events"

    def check(self) -> None:
        """Notice what sends no event: a lost or new mount, and the folders above."""
        is_interrupted = self.events.is_interrupted()
        outages = _find_and_remember(self._session, self.path)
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
        return why is Outage.EMPTY and place not in self.outages and self.events.hears(place)

    def _note(self, outages: Outages) -> None:
        for place, why in outages.items() - self.outages.items():
            log.warning("outage of %s: %s; its rows are kept", place, why)
        for place in self.outages.keys() - outages.keys():
            log.info("the outage of %s is over", place)
        self.outages = outages


def _find_outages(session: Session, root: str) -> Outages:
    """Find a root's outages, between transactions, so that a hung mount locks no index."""
    source = session.source
    with session.engine.begin() as connection:
        mounts = set(map(real_path, roots.known_mounts(connection)))
        places = {
            place: list(
                map(real_path, files.some_below(connection, stored_path(place), FILES_SOUGHT))
            )
            for place in sorted({root, *(mount for mount in mounts if is_within(mount, root))})
        }
    absent = mounts.intersection([*places, *parents(root)]).difference(source.mounts(root))
    lost = [mount for mount in absent if mount not in source.mounts(mount)]
    outages: Outages = {}
    for place, known in places.items():
        if (known or place == root) and not is_affected(place, outages):
            why = _why(source, place, known, is_affected(place, lost))
            if why and not (why is Outage.EMPTY and _was_emptied(session, place, mounts)):
                outages[place] = why
    silent = source.stalls.outages(root)
    return {at: why for at, why in outages.items() if not is_affected(at, silent)} | silent


def outage_reason(why: str) -> str:
    return f"outage: {why}"


def is_affected(path: str, places: Iterable[str]) -> bool:
    return any(is_within(path, place) for place in places)


def _find_and_remember(session: Session, root: str) -> Outages:
    """Find its outages, and remember the folder and mounts that are there, to miss them later."""
    identity = _identity(session.source, root)
    outages = _find_outages(session, root)
    with session.engine.begin() as connection:
        if root not in outages:
            roots.set_identity(connection, stored_path(root), identity)
        known = set(map(real_path, roots.known_mounts(connection)))
        present = set(session.source.mounts(root))
        ended = {m for m in known - present if is_within(m, root) and not is_affected(m, outages)}
        roots.change_mounts(connection, map(stored_path, present - known), map(stored_path, ended))
    return outages


def _was_emptied(session: Session, place: str, mounts: Collection[str]) -> bool:
    """Tell whether the nearest root is the very folder that had the files, on the same mount."""
    for folder in (place, *parents(place)):
        if folder in mounts or folder in session.source.mounts(folder):
            break
        with session.engine.begin() as connection:
            known = roots.known_identity(connection, stored_path(folder))
        if known is not None:
            return bool(known) and known == _identity(session.source, folder)
    return False


def _identity(source: Source, folder: str) -> str:
    try:
        return source.folder(folder).identity
    except OSError:
        return ""


def _why(source: Source, place: str, known: Sequence[str], is_unmounted: bool) -> str | None:
    try:
        is_empty = source.folder(place).is_empty
    except NotADirectoryError:
        return None if any(source.stat([place])) else Outage.MISSING
    except FileNotFoundError:
        return Outage.MISSING
    except OSError as error:
        return f"it cannot be listed: {error.strerror}"
    # Programs go on writing to a bare mount point. But the files may also have been copied there.
    if known and is_unmounted and not any(source.stat(known)):
        return Outage.UNMOUNTED
    return Outage.EMPTY if known and is_empty else None
