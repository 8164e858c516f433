"""Compares the drive with the index: what must be read, what has moved and what has gone."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import sqlalchemy as sa

from dbs.index import files
from dbs.index.records import State
from scanner.jobs import Job
from scanner.planning import Planner, stamp
from scanner.skipping import Skipping
from scanner.walk import Entry, Listing, entry_at, stored_path, walk


@dataclass
class Plan:
    without_ocr: list[Job] = field(default_factory=list)
    with_ocr: list[Job] = field(default_factory=list)
    unchanged: int = 0
    removed: int = 0


class Changes:
    """Survey each root, then settle."""

    def __init__(
        self, engine: sa.Engine, planner: Planner, exclude: Sequence[str], ignored: set[str]
    ) -> None:
        self._engine, self._planner, self._exclude, self._ignored = (
            engine,
            planner,
            exclude,
            ignored,
        )
        self.unlisted: dict[str, str] = {}  # why, by folder
        self.skipped: Counter[tuple[str, str]] = Counter()  # by "file" or "folder", and why
        self._roots: list[str] = []
        self._due: list[tuple[Entry, State | None]] = []
        self._gone: dict[str, State] = {}
        self._unseen: dict[str, str] = {}  # why the rows at or below a path were not checked
        self._unchanged = 0

    def survey(self, root: Path, on_folder: Callable[[int], None]) -> None:
        stored = stored_path(root)
        self._roots.append(stored)
        with self._engine.begin() as connection:
            unvisited = set(files.folders_under(connection, stored))
        beside_root = self._known_in(stored_path(root.parent))
        if not root.is_dir():
            self._sort_out(entry_at(str(root)), beside_root.get(stored))
        elif stored in beside_root:  # it used to be a file
            self._gone[stored] = beside_root[stored]
        for listing in walk(str(root), Skipping(str(root), self._exclude)) if root.is_dir() else ():
            self._compare(listing)
            unvisited.discard(stored_path(listing.folder))
            on_folder(len(listing.entries))
        for folder in unvisited:
            if not any(str(above) in self._unseen for above in Path(folder).parents):
                self._gone |= self._known_in(folder)

    def settle(self) -> Plan:
        """Move and drop rows, and tell what is left to read."""
        plan = Plan(unchanged=self._unchanged)
        origins = {(state.inode, state.stamp): path for path, state in self._gone.items()}
        with self._engine.begin() as connection:
            for entry, known in self._due:
                if origin := origins.pop((str(entry.inode), stamp(entry)), None):
                    known = self._move(connection, origin, entry)
                job = self._planner.job_for(entry, known)
                if job and job.ocr and known and self._planner.why_no_ocr:
                    self._postpone(connection, entry, known)
                    job = None
                if job:
                    (plan.with_ocr if job.ocr else plan.without_ocr).append(job)
                else:
                    plan.unchanged += 1
            files.delete_files(connection, self._gone)
            files.mark_unseen(connection, self._roots, self._unseen)
        plan.removed = len(self._gone)
        self._due.clear()
        return plan

    def _compare(self, listing: Listing) -> None:
        folder = stored_path(listing.folder)
        if listing.error:
            self.unlisted[folder] = listing.error
            self._unseen[folder] = f"its folder cannot be listed: {listing.error}"
        elif listing.skipped:
            self.skipped["folder", listing.skipped] += 1
            self._unseen[folder] = f"skipped: {listing.skipped}"
        else:
            known = self._known_in(folder)
            for entry in listing.entries:
                self._sort_out(entry, known.pop(stored_path(entry.path), None))
            for path, why in listing.skipped_files.items():
                self.skipped["file", why] += 1
                if known.pop(stored_path(path), None):
                    self._unseen[stored_path(path)] = f"skipped: {why}"
            self._gone |= known

    def _sort_out(self, entry: Entry, known: State | None) -> None:
        if not self._planner.job_for(entry, known):
            self._unchanged += 1
        elif entry.path not in self._ignored:
            self._due.append((entry, known))

    def _known_in(self, folder: str) -> dict[str, State]:
        with self._engine.begin() as connection:
            return files.states_in(connection, folder)

    def _move(self, connection: sa.Connection, origin: str, entry: Entry) -> State:
        state, path = self._gone.pop(origin)._replace(changed=None), Path(entry.path)
        # The ending may settle the format, and a stale row is not of this content.
        if state.stale or Path(origin).suffix.lower() != Path(stored_path(path)).suffix.lower():
            state = state._replace(sample=None)
        files.move_file(connection, origin, stored_path(path), stored_path(path.parent), state)
        return state

    def _postpone(self, connection: sa.Connection, entry: Entry, known: State) -> None:
        """Without OCR a file keeps what it has, and says why."""
        stale = not self._planner.is_current(entry, known)
        state = known._replace(setback=self._planner.why_no_ocr, stale=stale)
        if state != known:
            files.set_state(connection, stored_path(entry.path), state)
