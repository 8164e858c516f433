"""Reading the audits and the history."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index.history import audits, history
from dbs.index.listings import DISMISSED, Chosen
from dbs.index.tables import files


class Audit(NamedTuple):
    root: str
    started: datetime
    finished: datetime | None
    version: str
    settings: str
    unread: str


class Event(NamedTuple):
    path: str
    time: datetime
    event: str
    level_before: str | None
    level: str | None
    moved_from: str | None
    cause: str | None
    dismissed_before: bool
    dismissed: bool


def list_audits(connection: sa.Connection) -> list[Audit]:
    """The newest first."""
    query = sa.select(*audits.c[Audit._fields]).order_by(audits.c.number.desc())
    return list(map(Audit._make, connection.execute(query)))


def events_since(
    connection: sa.Connection, time: datetime, levels: Collection[str], only: Chosen | None
) -> Iterator[Event]:
    """From or to one of these levels, oldest first; with `only`, of files that meet it now."""
    event = history.c
    is_listed = event.level.in_(levels) | event.level_before.in_(levels)
    if DISMISSED in levels:
        is_listed |= event.dismissed | event.dismissed_before
    query = sa.select(*event[Event._fields]).where(event.time > time, is_listed)
    if only is not None:
        query = query.where(sa.exists().where(files.c.path == event.path, only))
    return map(Event._make, connection.execute(query.order_by(event.time, event.number)))
