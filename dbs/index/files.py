"""Reading and writing the rows of files and their facts."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields

import sqlalchemy as sa

from dbs.index.records import Fact, File, Verdict
from dbs.index.tables import facts, files

AT_PATH = files.c.path == sa.bindparam("at")
DELETE_FILE = files.delete().where(AT_PATH)
INSERT_FILE = files.insert().returning(files.c.id)
STAMPS = sa.select(files.c.path, files.c.stamp).where(files.c.folder == sa.bindparam("folder"))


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


def stamps_in(connection: sa.Connection, folder: str) -> dict[str, str | None]:
    return dict(connection.execute(STAMPS, {"folder": folder}).all())


def folders_under(connection: sa.Connection, root: str) -> Sequence[str]:
    below = under([root]) & (files.c.path != root)
    return connection.scalars(sa.select(files.c.folder).where(below).distinct()).all()


def delete_files(connection: sa.Connection, paths: Collection[str]) -> None:
    if paths:
        connection.execute(DELETE_FILE, [{"at": path} for path in paths])


def store_file(
    connection: sa.Connection, file: File, found: Sequence[Fact], verdict: Verdict, before: Verdict
) -> None:
    """Replace all that is known of a file."""
    delete_files(connection, [file.path])
    row = vars(file) | _verdict_columns(verdict, before) | {"stale": False}
    file_id = connection.scalar(INSERT_FILE, row)
    if found:
        rows = [fact._asdict() | {"file_id": file_id, "number": n} for n, fact in enumerate(found)]
        connection.execute(facts.insert(), rows)


def mark_stale(connection: sa.Connection, path: str, reason: str | None) -> bool:
    """Keep a file's verdict though it could not be read again. False if it never was read."""
    was_read = AT_PATH & files.c.digest.is_not(None)
    update = files.update().where(was_read).values(stale=True, stamp=None, reason=reason)
    return connection.execute(update, {"at": path}).rowcount > 0


def mark_unlisted(connection: sa.Connection, roots: Iterable[str], folders: Iterable[str]) -> None:
    """Below the roots, the files of these folders could not be checked, and all others could."""
    was_unlisted = under(roots) & files.c.stale & files.c.stamp.is_not(None)
    connection.execute(files.update().where(was_unlisted).values(stale=False))
    for folder in folders:
        connection.execute(files.update().where(under([folder])).values(stale=True))


def set_verdict(connection: sa.Connection, path: str, verdict: Verdict, before: Verdict) -> None:
    connection.execute(
        files.update().where(AT_PATH), _verdict_columns(verdict, before) | {"at": path}
    )


def read_files(connection: sa.Connection, chosen: sa.ColumnElement[bool]) -> list[File]:
    """Those of the chosen files from which text was read."""
    columns = (files.c[field.name] for field in fields(File))
    rows = connection.execute(sa.select(*columns).where(chosen, files.c.digest.is_not(None)))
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
