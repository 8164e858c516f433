"""Adds up the files below some folders, for the summary of a scan."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa

from dbs.index.files import under
from dbs.index.listings import anywhere_under
from dbs.index.records import ReviewState, Verdict
from dbs.index.states import in_states
from dbs.index.tables import files

WORST_FILES = 10


@dataclass(frozen=True)
class Totals:
    """Numbers of files. Each file is counted once, in `levels`, `unread` or `dismissed`."""

    levels: dict[str, int]
    unread: dict[tuple[str, str], int]  # by status and reason
    dismissed: int
    dismissed_but_low: int  # of those: only values were dismissed, and the rest make it low
    incomplete: int  # of those that are not in `unread`: read in part, or stale
    worst: dict[str, Verdict]  # by path
    approved: dict[str, int] = field(default_factory=dict)  # of those in `levels`, by level

    @property
    def files(self) -> int:
        return sum(self.levels.values()) + sum(self.unread.values()) + self.dismissed


def add_up(connection: sa.Connection, roots: Sequence[str]) -> Totals:
    column, count = files.c, sa.func.count()
    is_graded = column.level.is_not(None) | column.dismissed
    graded, ungraded = under(roots) & is_graded, under(roots) & ~is_graded
    group = column.level, column.dismissed
    grades = sa.select(*group, count).where(graded).group_by(*group).order_by(column.level)
    cause = (column.status, column.reason, column.last_error)
    unread = sa.select(*cause, count).where(ungraded).group_by(*cause)
    unread = unread.order_by(count.desc(), *map(sa.nulls_first, cause))
    is_incomplete = column.stale | column.unseen.is_not(None) | (column.status == "partial")
    incomplete = sa.select(count).where(graded, is_incomplete)
    worst = (
        sa.select(column.path, column.level, column.score, column.people, column.reasons)
        .where(graded, column.level.in_(["medium", "high"]))
        .order_by(column.score.desc(), column.path)
        .limit(WORST_FILES)
    )
    is_approved = in_states([ReviewState.APPROVED]) & column.level.is_not(None)
    approved = sa.select(column.level, count).where(is_approved, anywhere_under(roots))
    causes: Counter[tuple[str, str]] = Counter()
    for status, *reasons, number in connection.execute(unread):
        causes[status, "; ".join(filter(None, reasons))] += number
    levels: dict[str, int] = {}
    dismissed: dict[str, int] = {}
    for level, is_dismissed, number in connection.execute(grades):
        (dismissed if is_dismissed else levels)[level] = number
    return Totals(
        levels,
        dict(causes),
        sum(dismissed.values()),
        dismissed.get("low", 0),
        connection.execute(incomplete).scalar_one(),
        {
            row.path: Verdict(row.level, row.score, row.people, tuple(row.reasons.split("\n")))
            for row in connection.execute(worst)
        },
        dict(connection.execute(approved.group_by(column.level)).all()),
    )
