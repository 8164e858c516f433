"""What differs between drive and index: what must be read, what has moved and what has gone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import sqlalchemy as sa

from dbs.index import files
from dbs.index.bulk import batches
from dbs.index.records import State
from scanner.reading.jobs import Job
from scanner.sources.paths import folder_of, real_path, stored_path
from scanner.sources.protocol import Entry
from scanner.sync.missing import Missing
from scanner.sync.outages import is_affected
from scanner.sync.planning import moved
from scanner.sync.scratch import Spool
from scanner.sync.session import Session

ROWS_A_TRANSACTION = 1_000


@dataclass
class Plan:
    without_ocr: Spool[Job] = field(default_factory=Spool)
    with_ocr: Spool[Job] = field(default_factory=Spool)
    unchanged: int = 0

    def jobs(self) -> Iterator[Job]:
        return chain(self.without_ocr, self.with_ocr)


class Changes:
    """Surveys fill it. Then plan, and last drop what has not turned up elsewhere."""

    def __init__(self, session: Session) -> None:
        self.session, self._planner = session, session.planner
        self._due = Spool[tuple[Entry, State | None]]()
        self._missing = Missing()
        self._unchanged = 0

    def meet(self, path: str, entry: Entry, known: State | None) -> None:
        self._missing.take(path)
        if not self._planner.job_for(entry, known):
            self._unchanged += 1
        elif not self.session.is_own(entry.path):
            self._due.append((entry, known))

    def miss(self, path: str, state: State) -> None:
        self._missing.add(path, state)

    def plan(self) -> Plan:
        """Move rows, and tell what is left to read."""
        plan = Plan(unchanged=self._unchanged)
        due, self._due, self._unchanged = self._due, Spool(), 0
        for batch in batches(due, ROWS_A_TRANSACTION):
            with self.session.engine.begin() as connection:
                for entry, known in batch:
                    if job := self._job_for(connection, entry, known):
                        (plan.with_ocr if job.ocr else plan.without_ocr).append(job)
                    else:
                        plan.unchanged += 1
        return plan

    def missed_for(self, seconds: float = 0) -> list[str]:
        """As many of them as are dropped at once."""
        return self._missing.oldest(seconds, ROWS_A_TRANSACTION)

    @property
    def missed(self) -> int:
        return len(self._missing)

    def drop(self, missed: Iterable[str], outages: Iterable[str]) -> int:
        """Gives the number dropped. A file may have come back since, or its mount been lost."""
        taken = (real_path(path) for path in missed if self._missing.take(path))
        sought = [path for path in taken if not is_affected(path, outages)]
        gone = list(map(stored_path, self.session.source.missing(sought)))
        with self.session.engine.begin() as connection:
            files.drop_files(connection, gone)
        return len(gone)

    def _job_for(self, connection: sa.Connection, entry: Entry, known: State | None) -> Job | None:
        state = (self._move_to(connection, entry) if self._missing else None) or known
        job = self._planner.job_for(entry, state)
        if job and job.ocr and self._planner.why_no_ocr:
            self._postpone(connection, entry)
            return None
        return job

    def _move_to(self, connection: sa.Connection, entry: Entry) -> State | None:
        """The file's state, if it is one that went missing elsewhere."""
        origin = self._missing.path_of(str(entry.file_id), entry.version)
        gone = origin and self._missing.take(origin)
        if not origin or not gone or files.state_at(connection, origin) != gone:
            return None
        state, path = moved(entry, gone, origin), stored_path(entry.path)
        files.move_file(connection, origin, path, folder_of(path), state)
        return state

    def _postpone(self, connection: sa.Connection, entry: Entry) -> None:
        """Without OCR a file keeps what it has, and says why."""
        if known := files.state_at(connection, stored_path(entry.path)):
            stale = not self._planner.is_current(entry, known)
            state = known._replace(last_error=self._planner.why_no_ocr, stale=stale)
            if state != known:
                files.set_state(connection, stored_path(entry.path), state)
