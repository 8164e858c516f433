"""Reading and writing the rows of files and their facts."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields

import sqlalchemy as sa

from dbs.index.records import Fact, File, State, Verdict
from dbs.index.tables import facts, files

AT_PATH = files.c.path == sa.bindparam("at")
DELETE_FILE = files.delete().where(AT_PATH)
INSERT_FILE = files.insert().returning(files.c.id)
UPDATE_FILE = files.update().where(AT_PATH)
FILE = sa.select(*(files.c[field.name] for field in fields(File)))
STATE = sa.select(*files.c[State._fields])
STATES = STATE.add_columns(files.c.path).where(files.c.folder == sa.bindparam("folder"))


def under(roots: Iterable[str]) -> sa.ColumnElement[bool]:
    """The files at or below any of these paths."""
    path = files.c.path
    folders = [(root, root.rstrip(os.sep)) for root in roots]
    # A range, because LIKE ignores case and uses no index.
    return sa.or_(
        sa.false(),
        *(
            (path == root) | (path >= folder + os.sep) & (path < folder + chr(ord(os.sep) + 1))
            for root, folder in folders
        ),
    )


def states_in(connection: sa.Connection, folder: str) -> dict[str, State]:
    rows = connection.execute(STATES, {"folder": folder})
    return {row[-1]: State._make(row[:-1]) for row in rows}


def known_at(connection: sa.Connection, path: str) -> tuple[File, State] | None:
    if file := connection.execute(FILE.where(AT_PATH), {"at": path}).first():
        return File(*file), State._make(
            connection.execute(STATE.where(AT_PATH), {"at": path}).one()
        )
    return None


def folders_under(connection: sa.Connection, root: str) -> Sequence[str]:
    below = under([root]) & (files.c.path != root)
    return connection.scalars(sa.select(files.c.folder).where(below).distinct()).all()


def delete_files(connection: sa.Connection, paths: Collection[str]) -> None:
    if paths:
        connection.execute(DELETE_FILE, [{"at": path} for path in paths])


def store_file(
    connection: sa.Connection,
    file: File,
    state: State,
    found: Sequence[Fact],
    verdicts: tuple[Verdict, Verdict],
) -> None:
    """Replace all that is known of a file."""
    delete_files(connection, [file.path])
    row = vars(file) | state._asdict() | _verdict_columns(*verdicts)
    file_id = connection.scalar(INSERT_FILE, row)
    if found:
        rows = [fact._asdict() | {"file_id": file_id, "number": n} for n, fact in enumerate(found)]
        connection.execute(facts.insert(), rows)


def set_state(connection: sa.Connection, path: str, state: State) -> None:
    connection.execute(UPDATE_FILE, state._asdict() | {"at": path})


def move_file(connection: sa.Connection, old: str, path: str, folder: str, state: State) -> None:
    """Give a row another path, in place of any row that has it."""
    delete_files(connection, [path])
    connection.execute(UPDATE_FILE, state._asdict() | {"at": old, "path": path, "folder": folder})


def mark_unseen(connection: sa.Connection, roots: Iterable[str], why: Mapping[str, str]) -> None:
    """Below the roots, these files and folders were not looked at, and all others were."""
    was_unseen = under(roots) & files.c.unseen.is_not(None)
    connection.execute(files.update().where(was_unseen).values(unseen=None))
    for path, reason in why.items():
        connection.execute(files.update().where(under([path])).values(unseen=reason))


def set_verdict(connection: sa.Connection, path: str, verdict: Verdict, before: Verdict) -> None:
    connection.execute(UPDATE_FILE, _verdict_columns(verdict, before) | {"at": path})


def read_files(connection: sa.Connection, chosen: sa.ColumnElement[bool]) -> list[File]:
    """Those of the chosen files from which text was read."""
    rows = connection.execute(FILE.where(chosen, files.c.digest.is_not(None)))
    return [File(*row) for row in rows]


def facts_of(connection: sa.Connection, path: str) -> list[Fact]:
    query = sa.select(*facts.c[Fact._fields]).join(files).where(AT_PATH).order_by(facts.c.number)
    return list(map(Fact._make, connection.execute(query, {"at": path})))


def holding(fingerprints: Iterable[str]) -> sa.ColumnElement[bool]:
    """The files that hold any of these values."""
    return files.c.id.in_(sa.select(facts.c.file_id).where(facts.c.fingerprint.in_(fingerprints)))


def mask_of(connection: sa.Connection, fingerprint: str) -> str | None:
    query = sa.select(facts.c.masked).where(facts.c.fingerprint == fingerprint).limit(1)
    masked: str | None = connection.scalar(query)
    return masked


def _verdict_columns(verdict: Verdict, before: Verdict) -> dict[str, object]:
    reasons = "\n".join(verdict.reasons) or None
    return vars(verdict) | {"reasons": reasons, "level_before_dismissal": before.level}
