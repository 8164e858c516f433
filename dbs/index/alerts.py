"""Stores the outbox of alerts, how far each destination has come in it, and what it refused."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import uuid4

import sqlalchemy as sa
from sqlalchemy import Column, DateTime, ForeignKey, Table, Text

from dbs.index.columns import ID
from dbs.index.history import now
from dbs.index.tables import metadata

alerts = Table(
    "_alerts",
    metadata,
    Column("number", ID, primary_key=True),
    Column("id", Text, nullable=False),
    Column("root", Text, nullable=False),
    Column("message", Text, nullable=False),
    Column("time", DateTime, nullable=False, index=True),
    sqlite_autoincrement=True,  # a number that came again would count as delivered
)

deliveries = Table(
    "_deliveries",
    metadata,
    Column("root", Text, primary_key=True),
    Column("destination", Text, primary_key=True),
    Column("number", ID, nullable=False),  # of the last alert that it took
)

# The alerts that a destination would not take, and that were passed over.
refusals = Table(
    "_refusals",
    metadata,
    Column("number", ForeignKey(alerts.c.number, ondelete="CASCADE"), primary_key=True),
    Column("destination", Text, primary_key=True),
)


class Alert(NamedTuple):
    number: int
    root: str
    message: str  # JSON, in one line of ASCII


def add_alert(connection: sa.Connection, root: str, fields: Mapping[str, object]) -> None:
    name, time = str(uuid4()), now()
    message = json.dumps({"id": name, "time": f"{time:%Y-%m-%dT%H:%M:%SZ}", **fields, "root": root})
    connection.execute(
        alerts.insert(), {"id": name, "time": time, "root": root, "message": message}
    )


def subscribe(connection: sa.Connection, root: str, destination: str) -> None:
    """Start a new destination at the end of the outbox, so that it gets alerts from now on."""
    key = {"root": root, "destination": destination}
    if not connection.execute(deliveries.select().filter_by(**key)).first():
        last = connection.scalar(sa.select(sa.func.max(alerts.c.number)))
        connection.execute(deliveries.insert().values(number=last or 0, **key))


def undelivered(connection: sa.Connection, root: str, destination: str, most: int) -> list[Alert]:
    taken = sa.select(deliveries.c.number).filter_by(root=root, destination=destination)
    query = sa.select(*alerts.c[Alert._fields]).filter_by(root=root)
    query = query.where(alerts.c.number > taken.scalar_subquery()).order_by("number").limit(most)
    return list(map(Alert._make, connection.execute(query)))


def mark_delivered(connection: sa.Connection, destination: str, last: Alert) -> None:
    update = deliveries.update().filter_by(root=last.root, destination=destination)
    connection.execute(update.values(number=last.number))


def add_refusal(connection: sa.Connection, destination: str, alert: Alert) -> None:
    """Set aside an alert that a destination refused, unless it has expired meanwhile."""
    remove_refusal(connection, destination, alert)
    still_there = sa.select(alerts.c.number, sa.literal(destination)).filter_by(number=alert.number)
    connection.execute(refusals.insert().from_select(["number", "destination"], still_there))


def remove_refusal(connection: sa.Connection, destination: str, alert: Alert) -> None:
    connection.execute(refusals.delete().filter_by(number=alert.number, destination=destination))


def refused_after(
    connection: sa.Connection, roots: Sequence[str], destination: str, number: int, most: int
) -> list[Alert]:
    query = sa.select(*alerts.c[Alert._fields]).where(_is_refused(roots, destination))
    query = query.where(alerts.c.number > number).order_by(alerts.c.number).limit(most)
    return list(map(Alert._make, connection.execute(query)))


def count_refused(connection: sa.Connection, roots: Sequence[str], destination: str) -> int:
    query = sa.select(sa.func.count()).select_from(alerts).where(_is_refused(roots, destination))
    return connection.scalar(query) or 0


def _is_refused(roots: Sequence[str], destination: str) -> sa.ColumnElement[bool]:
    numbers = sa.select(refusals.c.number).filter_by(destination=destination)
    return alerts.c.number.in_(numbers) & alerts.c.root.in_(roots)
