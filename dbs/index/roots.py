"""Stores what is known of the roots: their mounts, who works on them, and how each watcher is."""

import time
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import BigInteger, Boolean, Column, DateTime, Integer, Table, Text

from dbs.index.database import get_property, set_property
from dbs.index.history import now
from dbs.index.tables import metadata

IDENTITY_OF = "identity of "  # and a root, as the name of a property

# Folders that were mount points when they were last walked.
mounts = Table("_mounts", metadata, Column("path", Text, primary_key=True))

claims = Table(
    "_claims",
    metadata,
    Column("root", Text, primary_key=True),
    Column("command", Text, nullable=False),
    Column("lock", Text, nullable=False),  # names the file that its process keeps locked
)

watches = Table(
    "_watches",
    metadata,
    Column("root", Text, primary_key=True),
    Column("since_ns", BigInteger, nullable=False),
    Column("is_summarised", Boolean, nullable=False),
    Column("heard", DateTime, nullable=False),
    Column("mode", Text, nullable=False),
    Column("troubles", Text, nullable=False),
    Column("backlog", Integer, nullable=False),
    Column("last_walk", DateTime),
)


class Claim(NamedTuple):
    root: str
    command: str
    lock: str


class Watch(NamedTuple):
    root: str
    since_ns: int  # when it was first watched
    is_summarised: bool  # whether the first catch-up is over
    heard: datetime
    mode: str = ""
    troubles: str = "[]"  # JSON
    backlog: int = 0
    last_walk: datetime | None = None


def known_mounts(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(mounts.select()))


def change_mounts(connection: sa.Connection, added: Iterable[str], removed: Iterable[str]) -> None:
    for path in removed:
        connection.execute(mounts.delete().filter_by(path=path))
    for path in added:
        connection.execute(mounts.insert().values(path=path))


def known_identity(connection: sa.Connection, root: str) -> str | None:
    """Give a root's stored identity: empty if it had none, and None if it was never a root."""
    return get_property(connection, IDENTITY_OF + root)


def set_identity(connection: sa.Connection, root: str, identity: str) -> None:
    if identity != known_identity(connection, root):
        set_property(connection, IDENTITY_OF + root, identity)


def list_claims(connection: sa.Connection) -> list[Claim]:
    return list(map(Claim._make, connection.execute(claims.select())))


def add_claim(connection: sa.Connection, claim: Claim) -> None:
    connection.execute(claims.insert(), claim._asdict())


def remove_claims(connection: sa.Connection, lock: str) -> None:
    connection.execute(claims.delete().filter_by(lock=lock))


def list_watches(connection: sa.Connection) -> list[Watch]:
    return list(map(Watch._make, connection.execute(watches.select().order_by("root"))))


def add_watch(connection: sa.Connection, root: str) -> None:
    connection.execute(watches.insert(), Watch(root, time.time_ns(), False, now())._asdict())


def update_watch(connection: sa.Connection, root: str, **columns: object) -> None:
    connection.execute(watches.update().filter_by(root=root).values(heard=now(), **columns))


def remove_watch(connection: sa.Connection, root: str) -> None:
    connection.execute(watches.delete().filter_by(root=root))
