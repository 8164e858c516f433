"""Reads and writes decisions, the files that they are about, and the log of revealed values."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields
from datetime import date, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from dbs.index.bulk import batches, insert_rows
from dbs.index.files import under
from dbs.index.history import add_decided, now
from dbs.index.records import Decision, ReviewState, Ruling
from dbs.index.states import HAS_RUN_OUT
from dbs.index.tables import IS_DECIDED, Chosen, decided_files, decisions, files, reveals

IS_KEPT = decisions.c.undone.is_(None)
HAS_ONE = sa.exists().where(
    decided_files.c.path == files.c.path, decisions.c.id == decided_files.c.decision_id, IS_KEPT
)


class Snapshot(NamedTuple):
    """What a decision remembers of a file, to tell later whether it still holds."""

    path: str
    folder: str | None
    digest: str | None
    level: str | None
    people: int | None
    audience: str


class Terms(NamedTuple):
    """What a decision says, as far as it affects the state of a file."""

    id: int
    decision: str
    scope: str
    subject: str
    until: date | None
    kinds: str  # of data in the approved files, one to a line


class Decided(NamedTuple):
    """The last decision about a file."""

    terms: Terms
    then: Snapshot
    ended: str | None


LAST_AT = (
    sa.select(*decisions.c[Terms._fields], *decided_files.c[*Snapshot._fields, "ended"])
    .join_from(decided_files, decisions)
    .where(decided_files.c.path.in_(sa.bindparam("paths", expanding=True)), IS_KEPT)
    .order_by(decided_files.c.id)
)
ROWS_AT = (
    sa.select(*decided_files.c["decision_id", "ended", *Snapshot._fields[1:]])
    .join(decisions)
    .where(decided_files.c.path == sa.bindparam("at"), IS_KEPT)
    .order_by(decided_files.c.id)
)
DECISION: sa.Select[*tuple[Any, ...]] = sa.select(
    decisions.c.id,
    *(decisions.c[field.name] for field in fields(Decision)[1:-1]),
    sa.select(sa.func.count())
    .where(decided_files.c.decision_id == decisions.c.id, ~decided_files.c.has_moved)
    .scalar_subquery(),
).order_by(decisions.c.id.desc())


def add(
    connection: sa.Connection, ruling: Ruling, scope: str, subject: str, copies: bool = False
) -> int:
    """Store a decision that is about no file yet, and give its number."""
    row = asdict(ruling) | {"scope": scope, "subject": subject, "copies": copies}
    key = connection.execute(
        decisions.insert(), row | {"created": _this_second()}
    ).inserted_primary_key
    assert key
    number: int = key[0]
    return number


def mark_undone(connection: sa.Connection, number: int, author: str) -> None:
    update = decisions.update().filter_by(id=number)
    connection.execute(update.values(undone=_this_second(), undone_by=author))


def get(connection: sa.Connection, number: int) -> Decision | None:
    if not 0 < number < 2**63:  # which no database would take
        return None
    row = connection.execute(DECISION.where(decisions.c.id == number)).first()
    return Decision(*row) if row else None


def list_decisions(
    connection: sa.Connection, paths: Sequence[str] | None, limit: int | None
) -> list[Decision]:
    """List the decisions about the files at or below these paths, or else all, the newest first."""
    query = DECISION.limit(limit)
    if paths is not None:
        numbers = sa.select(decided_files.c.decision_id).where(under(paths, decided_files.c.path))
        query = query.where(decisions.c.id.in_(numbers))
    return [Decision(*row) for row in connection.execute(query)]


def snapshots(connection: sa.Connection, chosen: Chosen) -> list[Snapshot]:
    """Describe the chosen files as they are now, and dismissed ones as if they were not."""
    column = files.c
    level = sa.case((column.dismissed, column.level_before_dismissal), else_=column.level)
    people = sa.case((~column.dismissed, column.people))
    query = sa.select(*column["path", "folder", "digest"], level, people, column.audience)
    return list(map(Snapshot._make, connection.execute(query.where(chosen))))


def add_files(connection: sa.Connection, number: int, chosen: Sequence[Snapshot]) -> None:
    """Make a decision the last one about these files."""
    for batch in batches(each.path for each in chosen):
        earlier = decided_files.delete().filter_by(decision_id=number)
        connection.execute(earlier.where(decided_files.c.path.in_(batch)))
    rows = ((number, *each) for each in chosen)
    insert_rows(connection, decided_files, ["decision_id", *Snapshot._fields], rows)


def about(number: int) -> Chosen:
    """Choose the files that a decision is about."""
    return files.c.path.in_(sa.select(decided_files.c.path).filter_by(decision_id=number))


def paths_of(connection: sa.Connection, number: int) -> set[str]:
    return set(connection.scalars(sa.select(decided_files.c.path).filter_by(decision_id=number)))


def note_kinds(connection: sa.Connection, number: int) -> None:
    """Store with a decision which kinds of data its files hold now."""
    listed = connection.scalars(sa.select(files.c.kinds).where(about(number)).distinct())
    kinds = {kind for each in listed if each for kind in each.split("\n")}
    update = decisions.update().filter_by(id=number)
    connection.execute(update.values(kinds="\n".join(sorted(kinds))))


def set_states(connection: sa.Connection, chosen: Chosen, state: str, number: int | None) -> None:
    add_decided(connection, chosen, state)
    connection.execute(files.update().where(chosen).values(state=state, decision_id=number))


def last_at(connection: sa.Connection, paths: Iterable[str]) -> dict[str, Decided]:
    """Give the last decision that was not undone, for each of these paths that has one."""
    split = len(Terms._fields)
    return {
        row.path: Decided(Terms._make(row[:split]), Snapshot._make(row[split:-1]), row.ended)
        for batch in batches(paths)
        for row in connection.execute(LAST_AT, {"paths": batch})
    }


def rulings_at(
    connection: sa.Connection, paths: Iterable[str]
) -> dict[str, list[tuple[int, Ruling]]]:
    """Give each path's decisions that were not undone, with their numbers, the oldest first."""
    said = (decisions.c[field.name] for field in fields(Ruling))
    query = LAST_AT.with_only_columns(decided_files.c.path, decisions.c.id, *said)
    found: dict[str, list[tuple[int, Ruling]]] = {path: [] for path in paths}
    for batch in batches(found):
        for path, number, *ruling in connection.execute(query, {"paths": batch}):
            found[path].append((number, Ruling(*ruling)))
    return found


def last_number(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.max(decisions.c.id))) or 0


def end(connection: sa.Connection, number: int, path: str, why: str) -> None:
    update = decided_files.update().filter_by(decision_id=number, path=path)
    connection.execute(update.values(ended=why))


def follow_move(connection: sa.Connection, old: str, path: str) -> None:
    """Copy decisions to a new path. The old one keeps them, as a save may move a file aside."""
    if rows := connection.execute(ROWS_AT, {"at": old}).all():
        replaced = decided_files.c.decision_id.in_([row.decision_id for row in rows])
        connection.execute(decided_files.delete().filter_by(path=path).where(replaced))
        connection.execute(decided_files.insert(), [row._asdict() | {"path": path} for row in rows])
        connection.execute(decided_files.update().filter_by(path=old).values(has_moved=True))


def folder_approvals(connection: sa.Connection) -> list[Terms]:
    """List the approvals of whole folders that have not run out, the newest first."""
    query = sa.select(*decisions.c[Terms._fields]).filter_by(scope="folder")
    query = query.where(IS_KEPT, decisions.c.until >= now().date()).order_by(decisions.c.id.desc())
    return list(map(Terms._make, connection.execute(query)))


def extremes_of(connection: sa.Connection, number: int) -> list[Snapshot]:
    """Sum up a decision's files: for each level and audience, the most people in one file."""
    level, people, audience = decided_files.c["level", "people", "audience"]
    query = sa.select(level, sa.func.max(people), audience).filter_by(decision_id=number)
    rows = connection.execute(query.group_by(level, audience))
    return [Snapshot("", None, None, *row) for row in rows]


def due_for_a_check(time: datetime) -> Chosen:
    """Choose the files whose approval has run out, and those marked as fixed by this time."""
    by_then = sa.exists().where(decisions.c.id == files.c.decision_id, decisions.c.created <= time)
    was_seen = ~files.c.stale & files.c.unseen.is_(None)
    is_fixed = files.c.state == ReviewState.FIXED.value
    return sa.and_(IS_DECIDED, HAS_RUN_OUT | (is_fixed & was_seen & by_then))


def add_reveal(connection: sa.Connection, path: str, author: str) -> None:
    connection.execute(reveals.insert(), {"time": now(), "author": author, "path": path})


def _this_second() -> datetime:
    return now().replace(microsecond=0)
