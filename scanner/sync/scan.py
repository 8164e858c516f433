"""`scan`: runs the sync loop once, on this machine's workers or a cluster's, and sums it up."""

from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass

from dbs.index.listings import count_excluded
from dbs.index.totals import Totals, add_up
from scanner.detection import load_detector
from scanner.settings import Settings, StrPath
from scanner.sources.paths import stored_path
from scanner.sources.protocol import Entry, Source
from scanner.sync.loop import Sync
from scanner.sync.outages import Root
from scanner.sync.session import Session, open_session
from scanner.workers.cluster import require_extra
from scanner.workers.executor import Executor
from scanner.workers.interrupts import ctrl_c_held
from scanner.workers.queue import Lane, Task, priority_of


@dataclass(frozen=True)
class Summary:
    """A summary tells what one scan did, and what the index now holds below its roots."""

    roots: list[str]  # the real paths, without those that lie inside another
    totals: Totals  # of all that the index holds below them
    read: int
    unchanged: int
    moved: int
    removed: int
    excluded: int  # rows that earlier scans left of files that are now excluded
    outages: dict[str, str]  # roots and mounts that are lost, and how; their rows are kept
    unlisted: dict[str, str]  # folders that could not be listed, and why
    skipped: dict[tuple[str, str], int]  # by "file" or "folder", and why


class Progress:
    """A scan reports how it is going to these methods, which do nothing unless overridden."""

    def listed(self, files: int) -> None: ...

    def planned(self, entries: Iterable[Entry], ocr: bool) -> None: ...

    def finished(self, entry: Entry) -> None: ...


def scan(
    paths: StrPath | Iterable[StrPath],
    settings: Settings | None = None,
    progress: Progress | None = None,
    source: Source | None = None,
) -> Summary:
    """Bring the index up to date with these folders and files."""
    settings, progress = settings or Settings(), progress or Progress()
    with open_session(paths, settings, "scan", source=source) as session:
        sync, roots = Sync(session, "scan"), [Root(path, session) for path in session.roots]
        for listed in sync.walk(roots, lambda jobs: sync.queue.put(map(Task, jobs)), True):
            progress.listed(listed)
        confirmed = read_queued(sync, progress, ocr=False) + read_queued(sync, progress, ocr=True)
        if sync.counts["queued"]:  # a root that is known to hang is not waited for again
            hung = session.source.stalls.outages
            sync.note_outages([root for root in roots if not hung(root.path)], sync.unread)
        sync.readers.update()
        for root in session.roots:
            sync.finish_audit(root)
        with session.engine.begin() as connection:
            stored = list(map(stored_path, session.roots))
            totals = add_up(connection, stored)
            excluded = count_excluded(connection, stored)
    unread = sync.unread.values()
    return Summary(
        roots=session.roots,
        totals=totals,
        read=sync.counts["queued"] - confirmed.total(),
        unchanged=sync.counts["unchanged"] + confirmed["in place"],
        moved=confirmed["moved"],
        removed=sync.counts["removed"],
        excluded=excluded,
        outages={path: why for each in unread for path, why in each.outages.items()},
        unlisted={path: why for each in unread for path, why in each.unlisted.items()},
        skipped=dict(sum((each.skipped for each in unread), Counter())),
    )


def check_cluster(address: str) -> None:
    """Raise now what a scan on this cluster would raise after its listing, which may take hours."""
    require_extra()
    from scanner.workers.cluster.connection import Scheduler

    Scheduler(address).close()


def read_queued(sync: Sync, progress: Progress, ocr: bool) -> Counter[str]:
    """Run one pass, and count the files with unchanged content as "moved" or "in place"."""
    confirmed: Counter[str] = Counter()
    queue, priority = sync.queue, priority_of(False, ocr)
    if not queue.count(priority):
        return confirmed
    load_detector(sync.session.settings)  # once, for all the workers that are forked
    progress.planned((task.job.entry for task in queue.waiting(priority)), ocr)
    executor = _open_executor(sync.session, queue.lane(priority), ocr)
    with ctrl_c_held() as is_stopped, closing(executor):
        sync.session.source.should_stop = is_stopped
        for finished in executor.results(is_stopped):
            sync.store(finished)
            for task, result in finished:
                progress.finished(task.job.entry)
                if result.is_as_known:
                    confirmed["moved" if task.job.is_moved else "in place"] += 1
    return confirmed


def _open_executor(session: Session, lane: Lane, ocr: bool) -> Executor:
    """Both executors are slow to import, so only the one that is needed is."""
    if not session.settings.cluster:
        from scanner.workers.pool import Pool

        return Pool(session.settings, session.key, session.source, ocr, lane=lane)
    require_extra()
    from scanner.workers.cluster.executor import Cluster

    return Cluster(session.settings, session.key, session.source, ocr, lane)
