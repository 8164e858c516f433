"""Ranks and counts the files to review. Of a flagged file, only `ix__files_flagged` is read."""

from collections.abc import Collection
from datetime import date, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from dbs.index.path_lists import at_paths
from dbs.index.states import STATE
from dbs.index.tables import IS_DECIDED, IS_FLAGGED, Chosen, decisions, files

MOST_UNFLAGGED = 10_000  # that are ranked or counted, since there may be millions
IS_UNFLAGGED = sa.func.coalesce(files.c.level, "").not_in(["medium", "high"])

Weight = sa.ColumnElement[int]  # under 900


class Reviewed(NamedTuple):
    """A file with its verdict, and with the decision that gave it its state."""

    path: str
    folder: str
    status: str
    level: str | None
    level_before_dismissal: str | None
    dismissed: bool
    people: int | None
    private_people: int | None
    kinds: str | None
    reasons: str | None
    type: str | None
    owner: str | None
    exposure: str
    modified: datetime | None
    size: int | None
    digest: str | None
    state: str
    until: date | None
    assignee: str | None


class Alike(NamedTuple):
    """Counts flagged files that are alike in all that an overview shows."""

    place: str  # the first step of their paths below a folder, with its separator; "" for none
    level: str
    exposure: str
    state: str
    kinds: str | None
    files: int


def ranked(
    connection: sa.Connection, chosen: Chosen, others: Chosen, weight: Weight, part: slice
) -> list[tuple[str, int]]:
    """Rank the chosen flagged files, then those of the rest that `others` lets through.

    Files with one cause take one place, which is given as the heaviest's path and their number.
    """
    people = sa.case((files.c.people > 1, sa.cast(files.c.people, sa.BigInteger)), else_=1)
    risk = sa.func.max(weight * people) * sa.func.count()
    by_cause = sa.select(files.c.cause).where(IS_FLAGGED, chosen).group_by(files.c.cause)
    first = by_cause.order_by(risk.desc(), sa.func.min(files.c.path)).limit(part.stop)
    causes = connection.scalars(first).all()
    heaviest_first = sa.cast(999 - weight, sa.Text).concat(files.c.path)
    query = by_cause.add_columns(sa.func.min(heaviest_first), sa.func.count())
    rows = connection.execute(query.where(files.c.cause.in_(causes[part])))
    leading = {cause: (key, number) for cause, key, number in rows}
    found = [leading[cause] for cause in causes[part]]
    if len(causes) < part.stop:
        rest = sorted(connection.scalars(_unflagged(chosen & others, heaviest_first)))
        found += (
            (key, 1) for key in rest[max(0, part.start - len(causes)) : part.stop - len(causes)]
        )
    return [(key[3:], number) for key, number in found]


def count(connection: sa.Connection, chosen: Chosen, others: Chosen) -> tuple[int, int]:
    """Count the flagged files and the others that `ranked` ranks."""
    flagged = sa.select(files.c.path).where(IS_FLAGGED, chosen)
    return _count(connection, flagged), _count(connection, _unflagged(chosen & others, files.c.id))


def with_same_cause(connection: sa.Connection, paths: Collection[str], chosen: Chosen) -> list[str]:
    """Give the chosen files that have the cause of any of these, which are not among them."""
    causes = sa.select(files.c.cause).where(at_paths(connection, list(paths))).correlate(None)
    query = sa.select(files.c.path).where(IS_FLAGGED, files.c.cause.in_(causes), chosen)
    return sorted(set(connection.scalars(query)).difference(paths))


def reviewed(connection: sa.Connection, paths: Collection[str]) -> dict[str, Reviewed]:
    query = sa.select(
        *files.c[Reviewed._fields[:-3]], STATE, *decisions.c["until", "assignee"]
    ).outerjoin_from(files, decisions, decisions.c.id == files.c.decision_id)
    rows = connection.execute(query.where(files.c.path.in_(paths)))
    return {row.path: Reviewed._make(row) for row in rows}


def tally(connection: sa.Connection, chosen: Chosen, start: str, separator: str) -> list[Alike]:
    """Count the chosen flagged files, whose paths all begin with `start`."""
    rest = sa.func.substr(files.c.path, len(start) + 1)
    find = sa.func.instr if connection.dialect.name == "sqlite" else sa.func.strpos
    place = sa.func.substr(rest, 1, find(rest, separator)).label("place")
    columns = place, files.c.level, files.c.exposure, STATE.label("today"), files.c.kinds
    rows = sa.select(*columns).where(IS_FLAGGED, chosen).subquery()
    query = sa.select(*rows.c, sa.func.count()).group_by(*rows.c)
    return list(map(Alike._make, connection.execute(query)))


def count_others(connection: sa.Connection, chosen: Chosen) -> tuple[int, int, int]:
    """Count all the chosen files, the unread ones and the false alarms."""
    every = sa.select(files.c.id).where(chosen)
    unread = every.where(files.c.score.is_(None))
    dismissed = every.where(IS_DECIDED, files.c.state == "false_alarm")
    return _count(connection, every), _count(connection, unread), _count(connection, dismissed)


def among_flagged(connection: sa.Connection, column: str) -> list[str]:
    """Give the values that flagged files have in a column."""
    values = connection.scalars(sa.select(files.c[column]).where(IS_FLAGGED).distinct())
    return sorted(filter(None, values))


def _unflagged(chosen: Chosen, column: sa.ColumnElement[Any]) -> sa.Select[Any]:
    return sa.select(column).select_from(files).where(IS_UNFLAGGED, chosen).limit(MOST_UNFLAGGED)


def _count(connection: sa.Connection, query: sa.Select[Any]) -> int:
    return connection.execute(sa.select(sa.func.count()).select_from(query.subquery())).scalar_one()
