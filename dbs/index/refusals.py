"""The alerts that a destination has refused. They wait here, so that later ones need not."""

from collections.abc import Sequence

import sqlalchemy as sa

from dbs.index.alerts import Alert, alerts, refusals


def add_refusal(connection: sa.Connection, destination: str, alert: Alert) -> None:
    """An alert that has meanwhile passed its retention is left out."""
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
