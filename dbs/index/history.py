"""What happened to each file, and each look that was taken at a root."""

from collections.abc import Collection
from datetime import UTC, datetime, time

import sqlalchemy as sa
from sqlalchemy import Column, DateTime, Table, Text

from dbs.index.columns import ID
from dbs.index.tables import files, metadata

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

INSERT_EVENT = history.insert()
INSERT_WENT = history.insert().from_select(
    ["path", "level_before", "event", "time", "cause"],
    sa.select(
        files.c.path,
        files.c.level,
        sa.literal("went"),
        sa.bindparam("now", type_=DateTime),
        sa.bindparam("why", type_=Text),
    ).where(files.c.path == sa.bindparam("at")),
)


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def add_event(connection: sa.Connection, path: str, event: str, **columns: str | None) -> None:
    connection.execute(INSERT_EVENT, {"path": path, "event": event, "time": now(), **columns})


def add_departures(connection: sa.Connection, paths: Collection[str], cause: str | None) -> None:
    """For those of the paths that have a row, which is about to be deleted."""
    connection.execute(INSERT_WENT, [{"at": path, "now": now(), "why": cause} for path in paths])


def begin_audit(connection: sa.Connection, **columns: str) -> int:
    insert = audits.insert().values(started=now(), **columns).returning(audits.c.number)
    number: int = connection.execute(insert).scalar_one()
    return number


def finish_audit(connection: sa.Connection, number: int, unread: str) -> None:
    connection.execute(
        audits.update().filter_by(number=number), {"unread": unread, "finished": now()}
    )


def thin_out_walks(connection: sa.Connection, root: str, kept: int) -> None:
    """Of a watcher's walks today, only this one stays."""
    today = audits.c.started >= datetime.combine(now(), time.min)
    others = audits.delete().filter_by(root=root, command="watch")
    connection.execute(others.where(today, audits.c.number != kept))


def audited_roots(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(sa.select(audits.c.root).distinct()))


def drop_before(connection: sa.Connection, limit: datetime) -> None:
    """The last audit of each root stays, however old."""
    last = sa.select(sa.func.max(audits.c.number)).group_by(audits.c.root)
    connection.execute(audits.delete().where(audits.c.started < limit, ~audits.c.number.in_(last)))
    connection.execute(history.delete().where(history.c.time < limit))
