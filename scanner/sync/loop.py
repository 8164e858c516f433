"""The steps that bring the index in line with the drive, in their one order.

`scan` goes through them once. `watch` repeats them a little at a time, and adds what events name.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from dbs.index import history
from dbs.index.files import mark_unseen
from dbs.index.records import Unseen
from scanner.reading.jobs import Job
from scanner.sources.paths import stored_path
from scanner.sync.diff import Changes, Diff, Unread
from scanner.sync.outages import Outages, Root, outage_reason
from scanner.sync.readers import ReaderUpdates
from scanner.sync.scan_records import begin_audit, finish_audit
from scanner.sync.session import Session
from scanner.sync.verdicts import reopen_what_is_due
from scanner.workers.queue import Finished, JobQueue


class Sync:
    """A sync walks roots into its queue, stores the results, and then finishes each audit."""

    def __init__(self, session: Session, command: str) -> None:
        self.session, self._command = session, command
        self.queue = JobQueue()
        self.readers = ReaderUpdates(session)
        self.counts: Counter[str] = Counter()  # files "queued", "unchanged" and "removed" by walks
        self.unread: dict[str, Unread] = {}  # what the last whole walk of each root left out
        self._audits: dict[str, int] = {}  # the unfinished ones, by root

    def walk(
        self, roots: Sequence[Root], enqueue: Callable[[list[Job]], None], lists_ahead: bool = False
    ) -> Iterator[int]:
        """Compare roots with the index, queue what must be read, and drop the rows of what is gone.

        Each short step yields the number of files that it has listed.
        """
        changes, unread = Changes(self.session), {}
        for root in roots:
            self._begin_audit(root.path)
        for root in roots:
            root.check()
            diff = Diff(changes, root.path, root.skipping, root.outages, lists_ahead)
            yield from diff.steps()
            unread[root.path] = diff.unread
        for jobs in changes.jobs():
            enqueue(jobs)
            self.counts["queued"] += len(jobs)
            yield 0
        while True:
            self.note_outages(roots, unread)
            if not (missing := changes.missing_for()):
                break
            outages = [place for root in roots for place in root.outages]
            self.counts["removed"] += changes.drop(missing, outages)
            yield 0
        self.counts["unchanged"] += changes.unchanged
        self.unread |= unread
        self.readers.note_walk()

    def note_outages(self, roots: Sequence[Root], unread: dict[str, Unread]) -> None:
        """Check the roots again, since a mount or a server may have been lost meanwhile."""
        for root in roots:
            root.check()
            noted = unread[root.path].outages
            new = {at: why for at, why in root.outages.items() if stored_path(at) not in noted}
            _mark_outages(self.session, unread[root.path], new)

    def store(self, finished: Finished) -> None:
        """Write results in one transaction, and queue the second pass of files that need OCR."""
        # It is slow to import, and a scan that finds nothing changed does without it.
        from scanner.sync.write import write_results

        if finished:
            self.queue.put(write_results(self.session, finished))
            self.readers.update_if_due()

    def finish_audit(self, root: str) -> None:
        """Record the end of a root's audit, once what its walk queued has been stored."""
        if root not in self._audits:
            return
        session, unread, audit = self.session, self.unread[root], self._audits[root]
        _mark_outages(session, unread, session.source.stalls.outages(root))  # met by the workers
        with session.engine.begin() as connection:
            began = history.start_of_audit(connection, audit)
            reopen_what_is_due(connection, session.key, stored_path(root), began)
            finish_audit(connection, audit, unread)
            if self._command == "watch":
                history.thin_out_walks(connection, stored_path(root), audit)
        del self._audits[root]

    def _begin_audit(self, root: str) -> None:
        if root not in self._audits:
            with self.session.engine.begin() as connection:
                audit = begin_audit(connection, root, self._command, self.session.settings)
            self._audits[root] = audit


def _mark_outages(session: Session, unread: Unread, outages: Outages) -> None:
    for place, why in outages.items():
        unread.add_outage(stored := stored_path(place), why)
        with session.engine.begin() as connection:
            mark_unseen(connection, [(stored, Unseen(outage_reason(why)))])
