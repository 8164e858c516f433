"""Compares the drive with the index: what must be read, what has moved and what has gone."""

import pickle
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, zip_longest

import sqlalchemy as sa

from dbs.index import decisions, files
from dbs.index.bulk import batches
from dbs.index.files import Known
from dbs.index.records import State, Unseen
from dbs.index.rights import rights_id
from scanner.disk_collections import NumberSet, Scratch, Spool
from scanner.reading.jobs import Job
from scanner.scoring import FLAGGED
from scanner.sources.audience import Exposure
from scanner.sources.paths import folder_of, is_within, parents, real_path, stored_path
from scanner.sources.protocol import Access, Entry, Listing
from scanner.sources.skipping import Skip, Skipping
from scanner.sync.outages import Outages, is_affected, outage_reason
from scanner.sync.plan import moved
from scanner.sync.ranking import rank_of
from scanner.sync.session import Session
from scanner.sync.verdicts import Judge

ROWS_A_TRANSACTION = 1_000

_Found = tuple[Entry, Access | None]


@dataclass
class Unread:
    """This records what a diff left out. Paths are as the index stores them."""

    outages: dict[str, str] = field(default_factory=dict)  # why, by root or mount point
    unlisted: dict[str, str] = field(default_factory=dict)  # why, by folder
    skipped: Counter[tuple[str, str]] = field(default_factory=Counter)  # by file or folder, and why

    def add_outage(self, place: str, why: str) -> None:
        """Note an outage, in the place of all that was noted at or below it."""
        self.unlisted = {at: was for at, was in self.unlisted.items() if not is_within(at, place)}
        self.outages = {at: was for at, was in self.outages.items() if not is_within(at, place)}
        self.outages[place] = why


class Changes:
    """Diffs fill this. Its owner then takes the jobs, and last drops what has not turned up."""

    def __init__(self, session: Session) -> None:
        self.session, self._planner = session, session.planner
        self._due = Spool[Job]()
        self._missing = _MissingRows()
        self.unchanged = 0  # files

    def meet(self, path: str, entry: Entry, known: State | None, access: Access | None) -> None:
        """Note a file that is on the drive, and plan its job if it needs one."""
        self._missing.take(path)
        if not (job := self._planner.job_for(entry, known)):
            self.unchanged += 1
        elif not self.session.is_own(entry.path):
            self._due.append(job, rank_of(entry, access))

    def miss(self, path: str, state: State) -> None:
        """Note a row whose file was not found."""
        self._missing.add(path, state)

    def jobs(self) -> Iterator[list[Job]]:
        """Move the rows of files that have moved, and yield what is left to read, best first."""
        due, self._due = self._due, Spool()
        for batch in batches(due, ROWS_A_TRANSACTION):
            with self.session.engine.begin() as connection:
                jobs = [job for each in batch if (job := self._revise(connection, each))]
            self.unchanged += len(batch) - len(jobs)
            yield jobs

    def missing_for(self, seconds: float = 0) -> list[str]:
        """Return one transaction's worth of the paths that have been missing for so long."""
        return self._missing.oldest(seconds, ROWS_A_TRANSACTION)

    @property
    def missing(self) -> int:
        return len(self._missing)

    def drop(self, missing: Iterable[str], outages: Iterable[str]) -> int:
        """Drop and count these rows, but for files that are back or whose mount has been lost."""
        taken = (real_path(path) for path in missing if self._missing.take(path))
        sought = [path for path in taken if not is_affected(path, outages)]
        gone = list(map(stored_path, self.session.source.missing(sought)))
        with self.session.engine.begin() as connection:
            files.drop_files(connection, gone)
        return len(gone)

    def _revise(self, connection: sa.Connection, job: Job) -> Job | None:
        """Plan again for a file that turns out to have moved, and put off OCR that cannot run."""
        state = self._move_to(connection, job.entry) if self._missing else None
        revised = self._planner.job_for(job.entry, state) if state else job
        if revised and revised.ocr and self._planner.why_no_ocr:
            self._postpone(connection, job.entry)
            return None
        return revised

    def _move_to(self, connection: sa.Connection, entry: Entry) -> State | None:
        """If this file went missing elsewhere, move its row here and return its state."""
        origin = self._missing.path_of(str(entry.file_id), entry.version)
        gone = origin and self._missing.take(origin)
        if not origin or not gone or files.state_at(connection, origin) != gone:
            return None
        state, path = moved(entry, gone, origin), stored_path(entry.path)
        files.move_file(connection, origin, path, folder_of(path), state)
        decisions.follow_move(connection, origin, path)
        return state

    def _postpone(self, connection: sa.Connection, entry: Entry) -> None:
        """Keep the results of a file that needs OCR, and store why it cannot have that now."""
        if known := files.state_at(connection, stored_path(entry.path)):
            stale = not self._planner.is_current(entry, known)
            state = known._replace(last_error=self._planner.why_no_ocr, stale=stale)
            if state != known:
                files.set_state(connection, stored_path(entry.path), state)


class Diff:
    """A diff lists a root, or a path below it, and tells `changes` how the index differs."""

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
        self._unseen: dict[str, Unseen] = {}  # for the rows at or below each folder
        self._unseen_files = Spool[tuple[str, Unseen]]()
        self.unread = Unread()

    def steps(self) -> Iterator[int]:
        """Yield the number of files that each step has compared. Only a folder takes steps."""
        stored = stored_path(self._path)
        self._note_outages(self._outages)
        if not is_affected(self._path, self._outages):
            with self._engine.begin() as connection:
                last = files.last_id(connection)  # the watcher may add rows behind the walk
                itself = files.known_of(connection, [stored])
            is_tree = False
            for listings in self._listings(itself):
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
                inner = max(stored, stored_path(self._path), key=len)
                self._unseen[inner] = Unseen(outage_reason(why))

    def _listings(self, itself: dict[str, Known]) -> Iterable[list[Listing]]:
        [entry] = self._source.stat([self._path])
        if entry and entry.is_known:
            access = self._source.access([self._path])[0] if itself else None
            self._meet({stored_path(self._path): (entry, access)}, itself)
            return []
        if not entry:
            for path, row in itself.items():
                self._changes.miss(path, row.state)
        return self._source.list(self._path, self._skipping, self._outages, True, self._lists_ahead)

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
                self._unseen_files.append((path, _skipped(why)))
        if untold := [path for path in known if path in entries and not entries[path][1]]:
            entries |= self._with_access({path: entries[path][0] for path in untold})
        self._meet(entries, known)
        return len(entries)

    def _with_access(self, entries: dict[str, Entry]) -> dict[str, _Found]:
        """Ask for the access that a listing has left out, of the files for which it matters."""
        with self._engine.begin() as connection:
            standings = files.standings(connection, entries)
        asked = {
            path: entries[path]
            for path, each in standings.items()
            if each.level in FLAGGED or each.audience == Exposure.EVERYONE
        }
        access = self._source.access([entry.path for entry in asked.values()])
        return dict(zip(asked, zip(asked.values(), access, strict=True), strict=True))

    def _note_unread(self, listing: Listing) -> None:
        folder = stored_path(listing.folder)
        if listing.error:
            self.unread.unlisted[folder] = listing.error
            self._unseen[folder] = Unseen(f"its folder cannot be listed: {listing.error}")
        elif listing.skipped:
            self.unread.skipped["folder", listing.skipped] += 1
            self._unseen[folder] = _skipped(listing.skipped)
        for why in listing.skipped_files.values():
            self.unread.skipped["file", why] += 1

    def _meet(self, entries: dict[str, _Found], known: dict[str, Known]) -> None:
        access = {}
        for stored, (entry, now) in entries.items():
            row = known.get(stored)
            self._changes.meet(stored, entry, row.state if row else None, now)
            if row and now and _has_other_access(row, now):
                access[stored] = now
        if access:
            with self._engine.begin() as connection:
                Judge(connection, self._changes.session.key).set_access(access)

    def _miss_the_rest(self, root: str, last: int) -> Iterator[None]:
        """Find the rows that were not met though their folders were listed, a page a step."""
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


def _has_other_access(row: Known, now: Access) -> bool:
    owner, audience, rights = now
    return row.rights_id != rights_id(rights) or row.owner != owner or row.audience != audience


def _skipped(why: str) -> Unseen:
    return Unseen(f"skipped: {why}", excluded=why is Skip.EXCLUDED)


class _MissingRows:
    """These rows wait on disk for their files to turn up: a renamed folder may hold millions."""

    def __init__(self) -> None:
        self._count = 0
        self._scratch = Scratch(
            "CREATE TABLE gone (path TEXT UNIQUE, inode TEXT, stamp TEXT, since REAL, rest BLOB)",
            "CREATE INDEX origins ON gone (inode, stamp)",
        )

    def __len__(self) -> int:
        return self._count

    def add(self, path: str, state: State) -> None:
        self.take(path)
        row = path, state.inode, state.stamp, time.monotonic(), pickle.dumps(state)
        self._scratch.run("INSERT INTO gone VALUES (?, ?, ?, ?, ?)", *row)
        self._count += 1

    def take(self, path: str) -> State | None:
        rows = self._count and self._scratch.run("SELECT rest FROM gone WHERE path = ?", path)
        if not rows:
            return None
        self._scratch.run("DELETE FROM gone WHERE path = ?", path)
        self._count -= 1
        state: State = pickle.loads(rows[0][0])
        return state

    def path_of(self, inode: str, stamp: str) -> str | None:
        """Return the path of the last file to go missing that had this id and version."""
        query = "SELECT path FROM gone WHERE inode = ? AND stamp = ? ORDER BY rowid DESC LIMIT 1"
        return next((path for (path,) in self._scratch.run(query, inode, stamp)), None)

    def oldest(self, seconds: float, most: int) -> list[str]:
        limit = time.monotonic() - seconds
        rows = self._scratch.run("SELECT path, since FROM gone ORDER BY rowid LIMIT ?", most)
        return [path for path, since in rows if since <= limit]
