"""Reads and writes the history of each file, and the audits of each root."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime, time, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy import Boolean, Column, DateTime, Integer, Table, Text, false

from dbs.index.bulk import insert_rows
from dbs.index.columns import ID
from dbs.index.records import DISMISSED, UNREAD, Standing, exposure_of
from dbs.index.tables import Chosen, files, metadata

history = Table(
    "_history",
    metadata,
    Column("number", ID, primary_key=True),
    Column("path", Text, nullable=False, index=True),
    Column("time", DateTime, nullable=False, index=True),
    Column("event", Text, nullable=False),
    Column("level_before", Text),
    Column("level", Text),
    Column("moved_from", Text),
    Column("cause", Text),  # if not the file itself
    Column("dismissed_before", Boolean, nullable=False, server_default=false()),
    Column("dismissed", Boolean, nullable=False, server_default=false()),
    Column("exposure_before", Text),
    Column("exposure", Text),
    Column("people_before", Integer),
    Column("people", Integer),
    Column("state_before", Text),
    Column("state", Text),
    Column("owner", Text),  # of a file that went
)

audits = Table(
    "_audits",
    metadata,
    Column("number", ID, primary_key=True),
    Column("root", Text, nullable=False),
    Column("command", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("settings", Text, nullable=False),
    Column("unread", Text, nullable=False),
    Column("started", DateTime, nullable=False),
    Column("finished", DateTime),
    sqlite_autoincrement=True,
)

CHANGE_COLUMNS = (
    "path", "time", "event", "cause", "level_before", "level", "dismissed_before", "dismissed",
    "exposure_before", "exposure", "state_before", "state", "people_before", "people",
)  # fmt: skip
AS_IT_IS = {name: files.c[name] for name in ("level", "dismissed", "exposure", "state")}
AS_IT_WAS = {f"{name}_before": column for name, column in AS_IT_IS.items()}


def _insert_for(chosen: Chosen, event: str, **columns: sa.ColumnElement[Any]) -> sa.Insert:
    """Make the statement that records an event for files whose rows have yet to change."""
    moment = sa.bindparam("now", type_=DateTime)
    columns = {"path": files.c.path, "event": sa.literal(event), "time": moment} | columns
    values = (value.label(name) for name, value in (AS_IT_WAS | columns).items())
    return history.insert().from_select(list(AS_IT_WAS | columns), sa.select(*values).where(chosen))


AT_PATH = files.c.path == sa.bindparam("at")
INSERT_MOVED = _insert_for(
    AT_PATH, "moved", **AS_IT_IS, moved_from=files.c.path, path=sa.bindparam("to", type_=Text)
)
INSERT_WENT = _insert_for(
    AT_PATH, "went", cause=sa.bindparam("why", type_=Text), owner=files.c.owner
)


class Change(NamedTuple):
    """What has happened to a file, on its way into the history."""

    path: str
    events: Sequence[str]
    before: Standing
    after: Standing
    cause: str | None


class Audit(NamedTuple):
    root: str
    started: datetime
    finished: datetime | None
    version: str
    settings: str
    unread: str


class Event(NamedTuple):
    """A row of the history."""

    path: str
    time: datetime
    event: str
    level_before: str | None
    level: str | None
    moved_from: str | None
    cause: str | None
    dismissed_before: bool
    dismissed: bool
    exposure_before: str | None
    exposure: str | None
    state_before: str | None
    state: str | None


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def add_changes(connection: sa.Connection, changes: Iterable[Change]) -> None:
    moment = now()
    rows = (_row(change, event, moment) for change in changes for event in change.events)
    insert_rows(connection, history, CHANGE_COLUMNS, rows)


def add_move(connection: sa.Connection, old: str, path: str) -> None:
    """Record the move of a file whose row still has its old path."""
    connection.execute(INSERT_MOVED, {"at": old, "to": path, "now": now()})


def add_departures(connection: sa.Connection, paths: Collection[str], cause: str | None) -> None:
    """Record that these files went, before their rows are deleted."""
    connection.execute(INSERT_WENT, [{"at": path, "now": now(), "why": cause} for path in paths])


def add_decided(connection: sa.Connection, chosen: Chosen, state: str) -> None:
    """Record that the flagged files among these get a state, before their rows do."""
    changing = sa.and_(chosen, files.c.level.in_(["medium", "high"]), files.c.state != state)
    insert = _insert_for(changing, "decided", **AS_IT_IS | {"state": sa.literal(state)})
    connection.execute(insert, {"now": now()})


def begin_audit(connection: sa.Connection, **columns: str) -> int:
    key = connection.execute(audits.insert().values(started=now(), **columns)).inserted_primary_key
    assert key
    number: int = key[0]
    return number


def start_of_audit(connection: sa.Connection, number: int) -> datetime:
    """Give when an audit began, or the present if it has been dropped meanwhile."""
    return connection.scalar(sa.select(audits.c.started).filter_by(number=number)) or now()


def finish_audit(connection: sa.Connection, number: int, unread: str) -> None:
    connection.execute(
        audits.update().filter_by(number=number), {"unread": unread, "finished": now()}
    )


def thin_out_walks(connection: sa.Connection, root: str, kept: int) -> None:
    """Drop all of a watcher's walks of today but the one that is `kept`."""
    midnight = datetime.combine(now(), time.min)
    # With the clock behind, all real walks would lie after midnight.
    today = (audits.c.started >= midnight) & (audits.c.started < midnight + timedelta(days=1))
    others = audits.delete().filter_by(root=root, command="watch")
    connection.execute(others.where(today, audits.c.number != kept))


def list_audits(connection: sa.Connection) -> list[Audit]:
    """List the audits, the newest first."""
    query = sa.select(*audits.c[Audit._fields]).order_by(audits.c.number.desc())
    return list(map(Audit._make, connection.execute(query)))


def events_since(
    connection: sa.Connection,
    time: datetime,
    levels: Collection[str],
    only: Chosen | None,
    owners: Collection[str],
) -> list[Event]:
    """Give the events from or to these levels, the oldest first.

    With `only`, they are those of the files that meet it now, or went and had one of these owners.
    """
    event = history.c
    is_listed = event.level.in_(levels) | event.level_before.in_(levels)
    if DISMISSED in levels:
        is_listed |= event.dismissed | event.dismissed_before
    if UNREAD in levels:
        is_listed |= event.level.is_(None) & (event.event != "went")
        is_listed |= event.level_before.is_(None) & (event.event != "appeared")
    is_chosen: Chosen = sa.true()
    if only is not None:
        is_there = sa.exists().where(files.c.path == event.path, only)
        is_chosen = sa.case((event.event == "went", event.owner.in_(owners)), else_=is_there)
    query = sa.select(*event[Event._fields], is_chosen).where(event.time > time, is_listed)
    rows = connection.execute(query.order_by(event.time.desc(), event.number.desc())).all()
    chosen_at: dict[str, bool] = {}  # going back, for the file that was then at each path
    events = []
    for row in rows:
        each = Event._make(row[:-1])
        if each.event == "went" or each.path not in chosen_at:
            chosen_at[each.path] = row[-1]
        if chosen_at[each.path]:
            events.append(each)
        if each.moved_from:
            chosen_at[each.moved_from] = chosen_at[each.path]
    return events[::-1]


def where_moved(connection: sa.Connection, paths: Collection[str]) -> dict[str, str]:
    """Follow the files that were last at these paths. Those that went are left out."""
    if not paths:
        return {}
    event = history.c
    query = sa.select(event.number, event.moved_from, event.path).order_by(event.number)
    rows = connection.execute(query.where(event.event.in_(["moved", "went"])))
    departures = {old or path: (number, old and path) for number, old, path in rows}
    found = {}
    for origin in paths:
        last, path = 0, origin
        while path in departures and departures[path][0] > last:
            last, path = departures[path]
        found[origin] = path
    return {origin: path for origin, path in found.items() if path}


def audited_roots(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(sa.select(audits.c.root).distinct()))


def audit_days(connection: sa.Connection) -> Sequence[datetime]:
    """Give a time for each day with an audit, in the reverse of the order of their making."""
    query = sa.select(sa.func.max(audits.c.started)).group_by(sa.func.date(audits.c.started))
    return connection.scalars(query.order_by(sa.func.max(audits.c.number).desc())).all()


def drop_expired(connection: sa.Connection, limit: datetime, present: datetime) -> None:
    """Drop the history and audits from before `limit`, except the last audit of each root."""
    last = sa.select(sa.func.max(audits.c.number)).group_by(audits.c.root)
    drop_rows(connection, audits.c.started, limit, present, ~audits.c.number.in_(last))
    drop_rows(connection, history.c.time, limit, present)


def drop_rows(
    connection: sa.Connection,
    made: Column[datetime],
    limit: datetime,
    present: datetime,
    *conditions: sa.ColumnElement[bool],
) -> None:
    """Drop a numbered table's rows from before a time.

    A row that follows a recent one was made with the clock behind, and stays as long as that does.
    """
    number, expired = made.table.c.number, [made < limit, *conditions]
    if connection.execute(sa.select(number).where(*expired).limit(1)).first():
        recent = sa.select(sa.func.min(number)).where(made.between(limit, present))
        if first_recent := connection.scalar(recent):
            expired.append(number < first_recent)
        connection.execute(sa.delete(made.table).where(*expired))


def _row(change: Change, event: str, moment: datetime) -> tuple[Any, ...]:
    path, _, before, after, cause = change
    return (
        *(path, moment, event, cause, before.level, after.level, before.dismissed, after.dismissed),
        *(exposure_of(before.audience), exposure_of(after.audience), before.state, after.state),
        *((before.people, after.people) if event == "grew" else (None, None)),
    )
