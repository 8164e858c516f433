"""Folder to index: the one-shot scan."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass

from dbs.index.files import mark_unseen
from dbs.index.listings import count_unseen
from dbs.index.totals import Totals, add_up
from scanner.detection import load_detector
from scanner.settings import Settings, StrPath
from scanner.sources.paths import stored_path
from scanner.sources.protocol import Entry, Source
from scanner.sources.skipping import Skipping
from scanner.sync.audit_log import begin_audit, finish_audit
from scanner.sync.changes import Changes, Plan
from scanner.sync.outages import Outages, find_outages, look_at_root, outage_reason
from scanner.sync.session import Session, open_session
from scanner.sync.survey import NOW_EXCLUDED, Survey, Unread
from scanner.workers.interrupts import ctrl_c_held


@dataclass(frozen=True)
class Summary:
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
    """Hears how a scan is going. This one says nothing."""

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
        engine, roots = session.engine, session.roots
        with engine.begin() as connection:
            audits = [begin_audit(connection, root, "scan", settings) for root in roots]
        changes = Changes(session)
        unread = [_survey(session, changes, root, progress) for root in roots]
        plan = changes.plan()
        removed = _drop_missed(session, changes, unread)
        due = len(plan.without_ocr) + len(plan.with_ocr)
        confirmed = _carry_out(session, plan, progress) if due else Counter()
        for root, of_root in zip(roots, unread, strict=True):  # a mount may hang under a reader
            _note_outages(session, of_root, session.source.stalls.outages(root))
        with engine.begin() as connection:
            for audit, of_root in zip(audits, unread, strict=True):
                finish_audit(connection, audit, of_root)
            stored = list(map(stored_path, roots))
            totals = add_up(connection, stored)
            excluded = count_unseen(connection, stored, NOW_EXCLUDED)
    return Summary(
        roots=roots,
        totals=totals,
        read=due - confirmed.total(),
        unchanged=plan.unchanged + confirmed["in place"],
        moved=confirmed["moved"],
        removed=removed,
        excluded=excluded,
        outages={path: why for each in unread for path, why in each.outages.items()},
        unlisted={path: why for each in unread for path, why in each.unlisted.items()},
        skipped=dict(sum((each.skipped for each in unread), Counter())),
    )


def _survey(session: Session, changes: Changes, root: str, progress: Progress) -> Unread:
    outages = look_at_root(session, root)
    survey = Survey(
        changes, root, Skipping(root, session.settings.exclude), outages, lists_ahead=True
    )
    for listed in survey.steps():
        progress.listed(listed)
    return survey.unread


def _drop_missed(session: Session, changes: Changes, unread: Sequence[Unread]) -> int:
    """A mount may have been lost during the walk, so outages are looked for again."""
    lost: list[str] = []
    for root, of_root in zip(session.roots, unread, strict=True):
        _note_outages(session, of_root, outages := find_outages(session, root))
        lost += outages
    return sum(changes.drop(missed, lost) for missed in iter(changes.missed_for, []))


def _note_outages(session: Session, unread: Unread, outages: Outages) -> None:
    for place, why in outages.items():
        unread.add_outage(stored := stored_path(place), why)
        with session.engine.begin() as connection:
            mark_unseen(connection, [(stored, outage_reason(why))])


def _carry_out(session: Session, plan: Plan, progress: Progress) -> Counter[str]:
    """Counts the files that turned out to hold what they held, "moved" or "in place"."""
    # Slow to import, and a scan that finds nothing changed needs neither.
    from scanner.cluster.opening import open_pool
    from scanner.sync.committing import store_all

    load_detector(session.settings)  # once, for all the workers that are forked
    confirmed: Counter[str] = Counter()
    for ocr, jobs in [(False, plan.without_ocr), (True, plan.with_ocr)]:
        if jobs:
            progress.planned((job.entry for job in jobs), ocr)
            pool = open_pool(session.settings, session.key, ocr, session.source)
            with ctrl_c_held() as is_stopped, closing(pool):
                session.source.should_stop = is_stopped
                finished = pool.read_all(jobs, is_stopped)
                next_jobs, as_known = store_all(finished, session, progress.finished)
            plan.with_ocr.extend(next_jobs)
            confirmed += as_known
    return confirmed
