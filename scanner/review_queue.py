"""Gathers what someone who reviews files needs: an overview, the queue, and each file's details."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index import queue
from dbs.index.files import under
from dbs.index.history import audited_roots
from dbs.index.listings import anywhere_under, unread_files
from dbs.index.queue import MOST_UNFLAGGED, Alike, Reviewed
from dbs.index.records import DISMISSED, UNREAD, Readership, ReviewState
from dbs.index.rights import readerships
from dbs.index.tables import IS_DECIDED, Chosen, files, rights
from scanner.errors import UsageError
from scanner.policy import Level
from scanner.report.audit_history import Row, last_audits, missed_by
from scanner.report.listed_files import EXPOSURE_WEIGHTS, LEAST_WIDE_GROUP, LEVEL_WEIGHTS
from scanner.report.unread_causes import Cause, cause_of
from scanner.scoring import FLAGGED
from scanner.selection import Selection, kinds_of_data
from scanner.sources.paths import common_folder, parents, real_path, with_separator

SHOWN_WITH_SAME_CAUSE = 10
WIDE_RIGHTS = sa.select(rights.c.id).where(
    rights.c.reach >= LEAST_WIDE_GROUP, 2 * rights.c.reach > rights.c.users
)
# The report's risk is a weight times the root of the people. Its square gives the same order.
BY_LEVEL, BY_EXPOSURE = (
    {name: weight**2 for name, weight in weights.items()}
    for weights in (LEVEL_WEIGHTS, EXPOSURE_WEIGHTS)
)
WEIGHT = sa.case(BY_LEVEL, value=files.c.level, else_=1) * sa.case(
    (files.c.rights_id.in_(WIDE_RIGHTS), BY_EXPOSURE["everyone"]),
    else_=sa.case(BY_EXPOSURE, value=files.c.exposure),
)


class Case(NamedTuple):
    """One decision to make: a file, and the others that are flagged for the very same values."""

    file: Reviewed  # the most widely open
    files: int


@dataclass(frozen=True)
class Queue:
    """A part of the selected files, the riskiest first."""

    cases: list[Case]
    has_more: bool
    files: int  # in the whole queue
    is_cut: bool  # more files are selected than that, none of which is flagged


@dataclass(frozen=True)
class Choices:
    """What the filters can choose from, and the folder that holds all that was scanned."""

    root: str
    kinds: dict[str, Level]
    types: list[str]
    owners: list[str]


@dataclass(frozen=True)
class FileDetails:
    """All that the index knows of one file for a decision about it."""

    file: Reviewed
    readership: Readership
    unread: Cause | None  # why it was not read in full, and what to do about that
    same_cause: list[Reviewed]  # the first of the other selected files that have its cause
    others: int  # how many those are in all


@dataclass(frozen=True)
class Overview:
    """Counts the files in a folder, and the flagged ones by state."""

    folder: str
    files: int
    unread: int
    totals: Counter[str]  # with "flagged", and "high" and "everyone" of the open ones
    folders: dict[str, Counter[str]]  # its own files stand under its own path
    kinds: dict[str, Counter[str]]
    unfinished: list[str]  # the roots whose last scan has not ended
    missed: list[Row]  # what the last scans could not look into, and why


def read_queue(connection: sa.Connection, selection: Selection, offset: int, limit: int) -> Queue:
    if offset < 0 or limit < 1:
        raise UsageError("the queue's offset starts at 0, and its limit at 1")
    selection.check(connection)
    chosen, others = selection.chosen(connection), _beyond_flagged(connection, selection)
    ranked = queue.ranked(connection, chosen, others, WEIGHT, slice(offset, offset + limit + 1))
    known = queue.reviewed(connection, [path for path, _ in ranked])
    cases = [Case(known[path], number) for path, number in ranked]
    flagged, rest = queue.count(connection, chosen, others)
    return Queue(cases[:limit], len(cases) > limit, flagged + rest, rest == MOST_UNFLAGGED)


def same_cause(
    connection: sa.Connection, paths: Collection[str], selection: Selection
) -> list[str]:
    return queue.with_same_cause(connection, paths, selection.chosen(connection))


def read_details(connection: sa.Connection, path: str, selection: Selection) -> FileDetails:
    others = same_cause(connection, [path], selection)
    known = queue.reviewed(connection, [path, *others[:SHOWN_WITH_SAME_CAUSE]])
    if not (file := known.pop(path, None)):
        raise UsageError(f"the index has no file {path}")
    readership = next(iter(readerships(connection, files.c.path == path).values()), Readership())
    unread = next(map(cause_of, unread_files(connection, files.c.path == path, ())), None)
    return FileDetails(file, readership, unread, sorted(known.values()), len(others))


def read_choices(connection: sa.Connection) -> Choices:
    types, owners = (queue.among_flagged(connection, column) for column in ("type", "owner"))
    return Choices(root_of(connection), kinds_of_data(connection), types, owners)


def root_of(connection: sa.Connection) -> str:
    roots = audited_roots(connection)
    return common_folder(roots) if roots else ""


def read_overview(connection: sa.Connection, folder: str | None) -> Overview:
    root = root_of(connection)
    folder = folder or root
    is_whole = folder == root
    folders: dict[str, Counter[str]] = defaultdict(Counter)
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for place, alike in _by_place(connection, folder, is_whole):
        counts = Counter({"flagged": alike.files, alike.state: alike.files})
        if alike.state == ReviewState.OPEN:
            counts.update(dict.fromkeys([alike.level, alike.exposure], alike.files))
        folders[place].update(counts)
        for kind in (alike.kinds or "").splitlines():
            kinds[kind].update(counts)
    totals = sum(folders.values(), Counter[str]())
    every, unread, totals[ReviewState.FALSE_ALARM] = queue.count_others(
        connection, sa.true() if is_whole else under([folder])
    )
    selection = Selection([] if is_whole else [real_path(folder)])
    audits = last_audits(connection, selection)
    return Overview(
        folder,
        every,
        unread,
        totals,
        _most_first(folders),
        _most_first(kinds),
        unfinished=[audit.root for audit in audits if not audit.finished],
        missed=missed_by(audits, selection),
    )


def _by_place(connection: sa.Connection, folder: str, is_whole: bool) -> list[tuple[str, Alike]]:
    """Count a folder's flagged files by subfolder, or those of several drives by drive."""
    if not folder:
        roots = audited_roots(connection)
        tops = [root for root in roots if roots.isdisjoint(parents(root))]
        return [(top, alike) for top in tops for _, alike in _by_place(connection, top, False)]
    start = with_separator(folder)
    chosen = sa.true() if is_whole else anywhere_under([folder])
    counted = queue.tally(connection, chosen, start, start[-1])
    return [(start + alike.place[:-1] if alike.place else folder, alike) for alike in counted]


def _most_first(counts: dict[str, Counter[str]]) -> dict[str, Counter[str]]:
    order = (Level.HIGH, ReviewState.OPEN, "flagged")
    return dict(sorted(counts.items(), key=lambda item: ([-item[1][n] for n in order], item[0])))


def _beyond_flagged(connection: sa.Connection, selection: Selection) -> Chosen:
    """Give a condition, quick through an index, that all selected but unflagged files meet."""
    if levels := set(selection.levels).difference(FLAGGED):
        if levels == {DISMISSED}:
            return sa.and_(IS_DECIDED)
        return files.c.score.is_(None) if levels == {UNREAD} else sa.true()
    if selection.levels:
        return sa.false()
    flagging = {kind for kind, level in kinds_of_data(connection).items() if level in FLAGGED}
    if not flagging.issuperset(selection.labels):
        return sa.true()
    return sa.and_(IS_DECIDED) if set(selection.states) - {ReviewState.OPEN} else sa.false()
