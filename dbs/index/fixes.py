"""Stores the journal of fixes, and legal holds."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields
from datetime import datetime
from enum import StrEnum
from typing import Any

import sqlalchemy as sa
from sqlalchemy import JSON, BigInteger, Boolean, Column, DateTime, ForeignKey, Integer, Table, Text

from dbs.index.bulk import batches
from dbs.index.columns import ID
from dbs.index.history import now
from dbs.index.separators import separator_in
from dbs.index.tables import metadata

fixes = Table(
    "_fixes",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("action", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("created", DateTime, nullable=False),
    Column("token", Text, nullable=False),
    Column("request", Text, nullable=False),
    Column("options", JSON, nullable=False),
    Column("decision", BigInteger),
)

fixed_files = Table(
    "_fixed_files",
    metadata,
    Column("fix", ForeignKey(fixes.c.number), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("path", Text, nullable=False, index=True),
    Column("quarantine", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("reason", Text),
    Column("result", Text, index=True),
    Column("is_note", Boolean, nullable=False),
    Column("companions", JSON, nullable=False),
    Column("seen", Text, nullable=False),
    Column("steps", Text, nullable=False),
    Column("is_settled", Boolean, nullable=False),
    Column("changed", DateTime, nullable=False),
)

holds = Table(
    "_holds",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("path", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("created", DateTime, nullable=False),
    Column("lifted", DateTime),
    Column("lifted_by", Text),
)

# The paths to which files have moved while they were under a hold.
held_files = Table(
    "_held_files",
    metadata,
    Column("hold", ForeignKey(holds.c.number), nullable=False),
    Column("path", Text, nullable=False, index=True),
    Column("id", ID, primary_key=True),
)


class Action(StrEnum):
    QUARANTINE = "quarantine"
    RESTRICT = "restrict"
    REDACT = "redact"


class FixState(StrEnum):
    """A state that ends in -ing is stored before the drive is touched, and the next one after.

    planned ─► fixing ─► fixed ◄─► undoing ─► undone
       └► failed ◄┘        └─◄─► purging ─► purged
    """

    PLANNED = "planned"
    FIXING = "fixing"
    FIXED = "fixed"
    FAILED = "failed"  # the file is as it was
    UNDOING = "undoing"
    UNDONE = "undone"
    PURGING = "purging"
    PURGED = "purged"


UNDER_WAY = (FixState.PLANNED, FixState.FIXING, FixState.UNDOING, FixState.PURGING)
IN_FORCE = (FixState.FIXED, FixState.PURGED)
MAY_BE_KEPT = (FixState.FIXING, FixState.FIXED, FixState.UNDOING, FixState.PURGING)


@dataclass(frozen=True)
class FixedFile:
    """One file of a fix, or the note that it leaves in a folder. Paths are as they are stored."""

    position: int
    path: str  # for a note, its folder
    quarantine: str
    state: str = FixState.PLANNED
    reason: str | None = None  # why the last attempt at it came to nothing
    result: str | None = None  # the path of its redacted copy, or of the note
    is_note: bool = False
    companions: list[str] = field(default_factory=list)  # a database's logs and memo files
    seen: str = ""  # what it was like when it was planned
    steps: str = "[]"
    is_settled: bool = False  # its state is final, and the rest of the index has caught up

    def __post_init__(self) -> None:
        object.__setattr__(self, "state", str(self.state))  # the same as when it is read back


@dataclass(frozen=True)
class Fix:
    """One run of `fix`."""

    number: int
    action: str
    author: str
    created: datetime
    token: str = field(repr=False)  # random; the names of its files in a quarantine start with it
    request: str  # a hash of what was asked for, by which a rerun finds it
    options: dict[str, str]  # of the redaction
    decision: int | None = None  # the one that marks its files as fixed
    files: list[FixedFile] = field(default_factory=list, repr=False)

    @property
    def unfinished(self) -> bool:
        return not all(file.is_settled for file in self.files)


@dataclass(frozen=True)
class Hold:
    """A legal hold on a file, or on all in a folder."""

    number: int
    path: str
    note: str
    author: str
    created: datetime


FIX_COLUMNS = [each.name for each in fields(Fix)][:-1]
FILE = sa.select(*(fixed_files.c[each.name] for each in fields(FixedFile)))
HOLDS = sa.select(*(holds.c[each.name] for each in fields(Hold))).where(holds.c.lifted.is_(None))
MOVED = sa.select(*held_files.c["path", "hold"]).join(holds).where(holds.c.lifted.is_(None))


def next_number(connection: sa.Connection, table: Table = fixes) -> int:
    return (connection.scalar(sa.select(sa.func.max(table.c.number))) or 0) + 1


def add_fix(connection: sa.Connection, fix: Fix) -> None:
    connection.execute(fixes.insert(), {name: getattr(fix, name) for name in FIX_COLUMNS})
    save_files(connection, fix.number, fix.files)


def save_files(connection: sa.Connection, number: int, files: Iterable[FixedFile]) -> None:
    for batch in batches(files):
        earlier = fixed_files.c.position.in_([file.position for file in batch])
        connection.execute(fixed_files.delete().filter_by(fix=number).where(earlier))
        rows = [vars(file) | {"fix": number, "changed": now()} for file in batch]
        connection.execute(fixed_files.insert(), rows)


def set_decision(connection: sa.Connection, number: int, decision: int | None) -> None:
    connection.execute(fixes.update().filter_by(number=number).values(decision=decision))


def list_fixes(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Fix]:
    """List the fixes with their files, oldest first."""
    rows = connection.execute(fixes.select().where(*conditions).order_by("number")).all()
    return [Fix(**row._asdict(), files=_files_of(connection, row.number)) for row in rows]


def unfinished_fixes(connection: sa.Connection) -> list[Fix]:
    numbers = sa.select(fixed_files.c.fix).where(~fixed_files.c.is_settled)
    return list_fixes(connection, fixes.c.number.in_(numbers))


def done_at(connection: sa.Connection, paths: Collection[str]) -> list[tuple[Any, ...]]:
    """Give the fix, action, path, result and steps of each fix in force at any of these paths."""
    column = fixed_files.c
    query = sa.select(column.fix, fixes.c.action, *column["path", "result", "steps"]).join(fixes)
    query = query.where(column.state.in_(IN_FORCE), ~column.is_note)
    return [
        tuple(row)
        for batch in batches(paths)
        for row in connection.execute(
            query.where(column.path.in_(batch) | column.result.in_(batch))
        )
    ]


def later_fix(connection: sa.Connection, number: int, path: str) -> int | None:
    """Give the last fix after this one that has changed the file at a path, and can be undone."""
    query = sa.select(sa.func.max(fixed_files.c.fix)).filter_by(path=path, state=FixState.FIXED)
    later: int | None = connection.scalar(query.where(fixed_files.c.fix > number))
    return later


def quarantined_paths(connection: sa.Connection) -> dict[str, str]:
    """Give the former paths of the files that may still be in quarantine, each with its folder."""
    column = fixed_files.c
    is_kept = column.state.in_(MAY_BE_KEPT) & ~column.is_note & (fixes.c.action != Action.RESTRICT)
    query = sa.select(column.path, column.quarantine).join(fixes).where(is_kept)
    return dict(connection.execute(query.order_by(column.path)).all())


def add_hold(connection: sa.Connection, path: str, note: str, author: str) -> Hold:
    hold = Hold(next_number(connection, holds), path, note, author, now().replace(microsecond=0))
    connection.execute(holds.insert(), vars(hold))
    return hold


def list_holds(connection: sa.Connection) -> list[Hold]:
    return [Hold(*row) for row in connection.execute(HOLDS.order_by(holds.c.number))]


def held_paths(connection: sa.Connection) -> dict[str, int]:
    """Give the number of the hold on each path that has one, or to which a held file has moved."""
    moved = {row.path: row.hold for row in connection.execute(MOVED)}
    return moved | {hold.path: hold.number for hold in list_holds(connection)}


def keep_held(connection: sa.Connection, old: str, path: str) -> None:
    """Let the holds on a file follow it to its new path."""
    if not (in_force := connection.execute(HOLDS).all()):
        return
    numbers = {hold.number for hold in in_force if _is_within(old, hold.path)}
    numbers.update(row.hold for row in connection.execute(MOVED.where(held_files.c.path == old)))
    numbers -= {hold.number for hold in in_force if _is_within(path, hold.path)}
    for number in numbers:
        connection.execute(held_files.insert(), {"hold": number, "path": path})


def lift_hold(connection: sa.Connection, number: int, author: str) -> None:
    update = holds.update().filter_by(number=number)
    connection.execute(update.values(lifted=now(), lifted_by=author))


def _is_within(path: str, place: str) -> bool:
    separator = separator_in(place)
    return (path + separator).startswith(place.rstrip(separator) + separator)


def _files_of(connection: sa.Connection, number: int) -> list[FixedFile]:
    query = FILE.where(fixed_files.c.fix == number).order_by(fixed_files.c.position)
    return [FixedFile(*row) for row in connection.execute(query)]
