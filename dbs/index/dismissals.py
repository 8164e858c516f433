"""Reading and writing dismissals."""

import os
from collections.abc import Iterable

import sqlalchemy as sa

from dbs.index.files import under
from dbs.index.history import now
from dbs.index.records import Dismissal, File
from dbs.index.tables import dismissals, dismissed_files, dismissed_values, facts, files


def list_dismissals(connection: sa.Connection) -> list[Dismissal]:
    return [Dismissal(*row) for row in connection.execute(dismissals.select().order_by("id"))]


def add_value(
    connection: sa.Connection, masked: str, fingerprints: Iterable[str], note: str
) -> Dismissal:
    dismissal = _add(connection, "value", masked, note)
    rows = [{"dismissal_id": dismissal.id, "fingerprint": each} for each in fingerprints]
    connection.execute(dismissed_values.insert(), rows)
    return dismissal


def add_path(connection: sa.Connection, scope: str, path: str, note: str) -> Dismissal:
    """Dismiss a file or folder, and note what it holds now."""
    dismissal = _add(connection, scope, path, note)
    number, read = sa.literal(dismissal.id), under([path]) & files.c.digest.is_not(None)
    held = sa.select(number, facts.c.fingerprint).join_from(facts, files).where(read).distinct()
    connection.execute(dismissed_values.insert().from_select(list(dismissed_values.c), held))
    members = sa.select(number, files.c.path, files.c.digest).where(read)
    connection.execute(dismissed_files.insert().from_select(list(dismissed_files.c), members))
    return dismissal


def remove(connection: sa.Connection, number: int) -> None:
    connection.execute(dismissals.delete().where(dismissals.c.id == number))


def values_of(connection: sa.Connection, dismissal: Dismissal) -> set[str]:
    query = sa.select(dismissed_values.c.fingerprint)
    return set(connection.scalars(query.where(dismissed_values.c.dismissal_id == dismissal.id)))


def covering(
    connection: sa.Connection, known: Iterable[Dismissal], file: File, same_text: bool
) -> list[Dismissal]:
    """The dismissals of a file's text and, unless `same_text`, of its path or a folder above it."""
    same = dismissed_files.c.digest == file.digest
    if not same_text:
        same |= dismissed_files.c.path == file.path
    numbers = set(connection.scalars(sa.select(dismissed_files.c.dismissal_id).where(same)))
    return [
        each
        for each in known
        if each.id in numbers
        or (not same_text and file.path.startswith(each.subject.rstrip(os.sep) + os.sep))
    ]


def follow(connection: sa.Connection, dismissal: Dismissal, file: File) -> None:
    """Note a dismissed file's path and text, so that it is known after its next move or edit."""
    row = {"dismissal_id": dismissal.id, "path": file.path, "digest": file.digest}
    if not connection.execute(dismissed_files.select().filter_by(**row)).first():
        connection.execute(dismissed_files.insert(), row)


def members_of(dismissal: Dismissal) -> sa.ColumnElement[bool]:
    """The files that a dismissal of a file or folder may cover."""
    digests = sa.select(dismissed_files.c.digest).filter_by(dismissal_id=dismissal.id)
    return under([dismissal.subject]) | files.c.digest.in_(digests)


def _add(connection: sa.Connection, scope: str, subject: str, note: str) -> Dismissal:
    created = now().replace(microsecond=0)
    insert = dismissals.insert().values(scope=scope, subject=subject, note=note, created=created)
    number = connection.execute(insert.returning(dismissals.c.id)).scalar_one()
    return Dismissal(number, scope, subject, note, created)
