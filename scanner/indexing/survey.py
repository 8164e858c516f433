"""Compares the drive with the index, a folder at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from dbs.index import files
from dbs.index.files import Known
from scanner.drive.exposure import Permissions
from scanner.drive.looking import file_at, is_folder, status_at
from scanner.drive.mounts import is_within
from scanner.drive.skipping import EXCLUDED, Skipping
from scanner.drive.walk import Entry, Listing, owner_of, stored_path, walk
from scanner.indexing.changes import Changes
from scanner.indexing.outages import Outages, is_affected, outage_reason

SKIPPED = "skipped: "
NOW_EXCLUDED = SKIPPED + EXCLUDED


@dataclass
class Unread:
    """What a survey did not come to. Paths are as the index stores them."""

    outages: dict[str, str] = field(default_factory=dict)  # why, by root or mount point
    unlisted: dict[str, str] = field(default_factory=dict)  # why, by folder
    skipped: Counter[tuple[str, str]] = field(default_factory=Counter)  # by file or folder, and why


class Survey:
    """One look at a root, or at a path below it. It tells `changes` what differs."""

    def __init__(self, changes: Changes, path: str, skipping: Skipping, outages: Outages) -> None:
        self._changes, self._engine = changes, changes.engine
        self._path, self._skipping, self._outages = path, skipping, outages
        self._permissions = Permissions()
        self._unseen: dict[str, str] = {}  # why the rows at or below a path were not checked
        self.unread = Unread()

    def steps(self) -> Iterator[int]:
        """The number of files in each folder, once it is compared."""
        stored = stored_path(self._path)
        for place, why in self._outages.items():
            if is_within(place, self._path) or is_within(self._path, place):
                self.unread.outages[stored_path(place)] = why
                self._unseen[max(stored_path(place), stored, key=len)] = outage_reason(why)
        if not is_affected(self._path, self._outages):
            with self._engine.begin() as connection:
                unvisited = set(files.folders_under(connection, stored))
                itself = files.known_as(connection, stored)
            for listing in self._listings(itself):
                self._compare(listing, unvisited)
                yield len(listing.entries)
            for folder in unvisited:
                self._miss_folder(folder)
        with self._engine.begin() as connection:
            files.mark_unseen(connection, stored, self._unseen)

    def _listings(self, itself: dict[str, Known]) -> Iterable[Listing]:
        try:
            status = status_at(self._path)
        except OSError as error:
            return [Listing(self._path, error=error.strerror)]
        entry = file_at(self._path)
        self._sort_out([entry] if entry else [], itself)
        is_tree = status and is_folder(status)
        return walk(self._path, self._skipping, self._outages) if is_tree else []

    def _compare(self, listing: Listing, unvisited: set[str]) -> None:
        folder = stored_path(listing.folder)
        if listing.error:
            self.unread.unlisted[folder] = listing.error
            self._unseen[folder] = f"its folder cannot be listed: {listing.error}"
        elif listing.skipped:
            self.unread.skipped["folder", listing.skipped] += 1
            self._unseen[folder] = SKIPPED + listing.skipped
        else:
            unvisited.discard(folder)
            known = self._known_in(folder)
            for path, why in listing.skipped_files.items():
                self.unread.skipped["file", why] += 1
                if known.pop(stored := stored_path(path), None):
                    self._unseen[stored] = SKIPPED + why
            self._sort_out(listing.entries, known)

    def _sort_out(self, entries: Iterable[Entry], known: dict[str, Known]) -> None:
        access = {}
        for entry in entries:
            stored = stored_path(entry.path)
            row = known.pop(stored, None)
            self._changes.meet(stored, entry, row.state if row else None)
            if row:
                now = owner_of(entry), self._permissions.exposure(entry.path).value
                if now != (row.owner, row.exposure):
                    access[stored] = now
        for stored, row in known.items():
            self._changes.miss(stored, row.state)
        if access:
            with self._engine.begin() as connection:
                files.set_access(connection, access)

    def _miss_folder(self, folder: str) -> None:
        above = [folder, *map(str, PurePath(folder).parents)]
        if self._unseen.keys().isdisjoint(above):
            for path, row in self._known_in(folder).items():
                self._changes.miss(path, row.state)

    def _known_in(self, folder: str) -> dict[str, Known]:
        with self._engine.begin() as connection:
            return files.known_in(connection, folder)
