"""Compares the drive with the index, a batch of files at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, zip_longest

from dbs.index import files
from dbs.index.files import Known
from scanner.sources.paths import folder_of, is_within, parents, real_path, stored_path
from scanner.sources.protocol import Access, Entry, Listing
from scanner.sources.skipping import EXCLUDED, Skipping
from scanner.sync.changes import Changes
from scanner.sync.outages import Outages, is_affected, outage_reason
from scanner.sync.scratch import NumberSet, Spool
from scanner.sync.verdicts import Judge

SKIPPED = "skipped: "
NOW_EXCLUDED = SKIPPED + EXCLUDED

_Found = tuple[Entry, Access | None]


@dataclass
class Unread:
    """What a survey did not come to. Paths are as the index stores them."""

    outages: dict[str, str] = field(default_factory=dict)  # why, by root or mount point
    unlisted: dict[str, str] = field(default_factory=dict)  # why, by folder
    skipped: Counter[tuple[str, str]] = field(default_factory=Counter)  # by file or folder, and why

    def add_outage(self, place: str, why: str) -> None:
        """Let it stand for all that was noted at or below its place."""
        self.unlisted = {at: was for at, was in self.unlisted.items() if not is_within(at, place)}
        self.outages = {at: was for at, was in self.outages.items() if not is_within(at, place)}
        self.outages[place] = why


class Survey:
    """One look at a root, or at a path below it. It tells `changes` what differs."""

    def __init__(
        self,
        changes: Changes,
        path: str,
        skipping: Skipping,
        outages: Outages,
        lists_ahead: bool = False,
    ) -> None:
        self._lists_ahead = lists_ahead
        self._changes, self._engine = changes, changes.session.engine
        self._source = changes.session.source
        self._path, self._skipping, self._outages = path, skipping, outages
        self._met = NumberSet()  # the rows whose files are there
        self._unseen: dict[str, str] = {}  # why the rows at or below a folder were not checked
        self._unseen_files = Spool[tuple[str, str]]()
        self.unread = Unread()

    def steps(self) -> Iterator[int]:
        """The number of files that each step has compared. Only a folder takes any steps."""
        stored = stored_path(self._path)
        self._note_outages(self._outages)
        if not is_affected(self._path, self._outages):
            with self._engine.begin() as connection:
                last = files.last_id(connection)  # the watcher may add rows behind the walk
                itself = files.known_of(connection, [stored])
            is_tree = False
            for listings in self._listings(itself, has_rows=bool(last)):
                is_tree = True
                yield self._compare(listings)
            for _ in self._miss_the_rest(stored, last):
                if is_tree:  # or its files must all be missed before they are met elsewhere
                    yield 0
            self._note_outages(self._source.stalls.outages(self._path))
        with self._engine.begin() as connection:
            if stored not in self._unseen:
                files.mark_seen(connection, stored)
            files.mark_unseen(connection, chain(self._unseen.items(), self._unseen_files))

    def _note_outages(self, outages: Outages) -> None:
        for place, why in outages.items():
            if is_within(place, self._path) or is_within(self._path, place):
                self.unread.add_outage(stored := stored_path(place), why)
                self._unseen = {
                    at: r for at, r in self._unseen.items() if not is_within(at, stored)
                }
                self._unseen[max(stored, stored_path(self._path), key=len)] = outage_reason(why)

    def _listings(self, itself: dict[str, Known], has_rows: bool) -> Iterable[list[Listing]]:
        [entry] = self._source.stat([self._path])
        if entry and entry.is_known:
            access = self._source.access([self._path])[0] if itself else None
            self._meet({stored_path(self._path): (entry, access)}, itself)
            return []
        if not entry:
            for path, row in itself.items():
                self._changes.miss(path, row.state)
        return self._source.list(
            self._path, self._skipping, self._outages, has_rows, self._lists_ahead
        )

    def _compare(self, listings: Sequence[Listing]) -> int:
        entries: dict[str, _Found] = {}
        skipped: dict[str, str] = {}
        for listing in listings:
            self._note_unread(listing)
            found = zip_longest(listing.entries, listing.access)
            entries |= {stored_path(each[0].path): each for each in found}
            skipped |= {stored_path(path): why for path, why in listing.skipped_files.items()}
        with self._engine.begin() as connection:
            known = files.known_of(connection, [*entries, *skipped])
        for row in known.values():
            self._met.add(row.id)
        for path, why in skipped.items():
            if path in known:
                self._unseen_files.append((path, SKIPPED + why))
        self._meet(entries, known)
        return len(entries)

    def _note_unread(self, listing: Listing) -> None:
        folder = stored_path(listing.folder)
        if listing.error:
            self.unread.unlisted[folder] = listing.error
            self._unseen[folder] = f"its folder cannot be listed: {listing.error}"
        elif listing.skipped:
            self.unread.skipped["folder", listing.skipped] += 1
            self._unseen[folder] = SKIPPED + listing.skipped
        for why in listing.skipped_files.values():
            self.unread.skipped["file", why] += 1

    def _meet(self, entries: dict[str, _Found], known: dict[str, Known]) -> None:
        access = {}
        for stored, (entry, now) in entries.items():
            row = known.get(stored)
            self._changes.meet(stored, entry, row.state if row else None)
            if row and now and now != (row.owner, row.audience):
                access[stored] = now
        if access:
            with self._engine.begin() as connection:
                Judge(connection, self._changes.session.key).set_access(access)

    def _miss_the_rest(self, root: str, last: int) -> Iterator[None]:
        """The rows that were not met though their folders were listed, a page at a time."""
        was_looked_into = lru_cache(self._was_looked_into)
        after = ""
        while True:
            with self._engine.begin() as connection:
                if not (page := files.page_below(connection, root, after)):
                    return
                unmet = [path for path, id_ in page if id_ <= last and id_ not in self._met]
                sought = [path for path in unmet if was_looked_into(folder_of(path))]
                known = files.known_of(connection, sought)
            if known:  # each is asked for again, as it may have been moved here behind the walk
                for gone in self._source.missing(list(map(real_path, known))):
                    self._changes.miss(path := stored_path(gone), known[path].state)
            after = page[-1][0]
            yield

    def _was_looked_into(self, folder: str) -> bool:
        return self._unseen.keys().isdisjoint([folder, *parents(folder)])
