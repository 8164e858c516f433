"""Keeps track of the files, folders and mounts that have stopped answering."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from scanner.sources.paths import is_within, parents

NO_ANSWER = "it does not answer"
# While one place is hung, the next is waited for at most so long: they often share a server.
LATER_STALL_SECONDS = 60
# So many stalls on one mount are blamed on the folder that two share, and then on all the mount.
STALLS_FOR_A_FOLDER, STALLS_FOR_A_MOUNT = 3, 6


class Stall(NamedTuple):
    """The last call that hung in a place."""

    path: str
    offset: int  # from which a file was being read
    number: int  # of the stalls in that place


class Stalls:
    """The places of one source that do not answer. Any thread may use it.

    >>> stalls = Stalls(stall_timeout=300, mount_of=lambda _: "smb://server")
    >>> for name in ("a.txt", "b.txt", "c.txt"):
    ...     stalls.add(f"smb://server/hr/{name}")
    >>> stalls.covers("smb://server/hr/d.txt"), stalls.covers("smb://server/hr.txt")
    (True, False)
    """

    def __init__(self, stall_timeout: float, mount_of: Callable[[str], str]) -> None:
        self._stall_timeout, self._mount_of = stall_timeout, mount_of
        self.places: dict[str, Stall] = {}  # replaced and never changed, so readers need no lock
        self._lock = threading.Lock()

    @property
    def timeout(self) -> float:
        """The seconds for which a call to the drive is waited for."""
        return min(self._stall_timeout, LATER_STALL_SECONDS) if self.places else self._stall_timeout

    def covers(self, path: str) -> bool:
        return bool(self.places) and any(is_within(path, place) for place in self.places)

    def outages(self, root: str) -> dict[str, str]:
        """Give the hung places at or below a root, each with why it is in outage."""
        below = [root] if self.covers(root) else [at for at in self.places if is_within(at, root)]
        return dict.fromkeys(below, NO_ANSWER)

    def add(self, path: str, offset: int = 0) -> None:
        with self._lock:
            if not self.covers(path):
                place = self._place_to_blame(path)
                kept = {at: stall for at, stall in self.places.items() if not is_within(at, place)}
                number = 1 + sum(self.places[at].number for at in self.places.keys() - kept)
                self.places = kept | {place: Stall(path, offset, number)}

    def remove(self, place: str) -> None:
        with self._lock:
            self.places = {at: stall for at, stall in self.places.items() if at != place}

    def _place_to_blame(self, path: str) -> str:
        """Widen step by step: one folder may hang alone, but a dead mount must cost few waits."""
        mount = self._mount_of(path)
        others = [place for place in self.places if self._mount_of(place) == mount]
        stalls = 1 + sum(self.places[place].number for place in others)
        if stalls >= STALLS_FOR_A_MOUNT:
            return mount
        if stalls < STALLS_FOR_A_FOLDER:
            return path
        shared = (at for at in (path, *parents(path)) if any(is_within(o, at) for o in others))
        folder = next(shared, mount)
        return path if folder == mount else folder
