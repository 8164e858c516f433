"""Reads and writes the rows of dismissals."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import fields, replace
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index.bulk import batches, insert_rows
from dbs.index.files import under
from dbs.index.history import now
from dbs.index.records import Dismissal, File
from dbs.index.tables import decisions, dismissed_files, dismissed_values, files, held_values

MEMBERS_AT = sa.select(*dismissed_files.c["dismissal_id", "digest", "ended"]).where(
    dismissed_files.c.path == sa.bindparam("at")
)


class Member(NamedTuple):
    """A file's text that a dismissal has covered at some path."""

    dismissal_id: int
    digest: str
    ended: bool


def list_dismissals(connection: sa.Connection) -> list[Dismissal]:
    query = sa.select(*(decisions.c[field.name] for field in fields(Dismissal)))
    return [
        Dismissal(*row) for row in connection.execute(query.filter_by(undone=None).order_by("id"))
    ]


def add(connection: sa.Connection, scope: str, subject: str, note: str, copies: bool) -> Dismissal:
    created = now().replace(microsecond=0)
    row = {"scope": scope, "subject": subject, "note": note, "created": created, "copies": copies}
    key = connection.execute(decisions.insert(), row).inserted_primary_key
    assert key
    return Dismissal(key[0], scope, subject, note, created, copies)


def renew(
    connection: sa.Connection, earlier: Dismissal, subject: str, note: str, copies: bool
) -> Dismissal:
    """Keep the earlier note if there is no new one, and go on covering copies."""
    note, copies = note or earlier.note, copies or earlier.copies
    update = decisions.update().filter_by(id=earlier.id)
    connection.execute(update.values(subject=subject, note=note, copies=copies))
    return replace(earlier, subject=subject, note=note, copies=copies)


def remove(connection: sa.Connection, number: int) -> None:
    """Drop all that a dismissal covers. Its own row stays, as a decision that was undone."""
    for table in (dismissed_files, dismissed_values, held_values):
        connection.execute(table.delete().filter_by(dismissal_id=number))
    connection.execute(decisions.update().filter_by(id=number).values(undone=now()))


def values_of(connection: sa.Connection, dismissal: Dismissal) -> set[str]:
    query = sa.select(dismissed_values.c.fingerprint)
    return set(connection.scalars(query.where(dismissed_values.c.dismissal_id == dismissal.id)))


def set_values(
    connection: sa.Connection, dismissal: Dismissal, fingerprints: Iterable[str]
) -> None:
    connection.execute(dismissed_values.delete().filter_by(dismissal_id=dismissal.id))
    rows = [{"dismissal_id": dismissal.id, "fingerprint": each} for each in fingerprints]
    connection.execute(dismissed_values.insert(), rows)


def held(
    connection: sa.Connection, dismissal: Dismissal, hashes: Iterable[str]
) -> Iterator[tuple[str, str]]:
    """Give those of these values that a dismissed file held, each with that file's audience."""
    query = sa.select(*held_values.c["hash", "audience"]).filter_by(dismissal_id=dismissal.id)
    for batch in batches(hashes):
        yield from connection.execute(query.where(held_values.c.hash.in_(batch))).all()


def add_held(
    connection: sa.Connection, dismissal: Dismissal, hashes: Collection[str], audience: str
) -> None:
    known = {each for each, to in held(connection, dismissal, hashes) if to == audience}
    rows = ((dismissal.id, each, audience) for each in hashes if each not in known)
    insert_rows(connection, held_values, held_values.c.keys(), rows)


def members_at(connection: sa.Connection, path: str) -> list[Member]:
    return list(map(Member._make, connection.execute(MEMBERS_AT, {"at": path})))


def having_text(connection: sa.Connection, digest: str | None) -> set[int]:
    """Give the numbers of the dismissals that have met this text."""
    query = sa.select(dismissed_files.c.dismissal_id).filter_by(digest=digest).distinct()
    return set(connection.scalars(query))


def add_member(connection: sa.Connection, dismissal: Dismissal, file: File) -> None:
    """Note a file's path and text, and let the dismissal hold there again if it had ended."""
    place = {"dismissal_id": dismissal.id, "path": file.path}
    connection.execute(dismissed_files.update().filter_by(**place).values(ended=False))
    if not connection.execute(
        dismissed_files.select().filter_by(**place, digest=file.digest)
    ).first():
        connection.execute(dismissed_files.insert(), place | {"digest": file.digest})


def end_at(connection: sa.Connection, path: str) -> None:
    """End the dismissals of a file, there and at the paths from which it was moved."""
    member = dismissed_files.c
    has_left = ~sa.exists().where(files.c.path == member.path)
    for number, digest, _ in members_at(connection, path):
        update = dismissed_files.update().filter_by(dismissal_id=number, digest=digest)
        connection.execute(update.where((member.path == path) | has_left).values(ended=True))


def members_of(dismissal: Dismissal) -> sa.ColumnElement[bool]:
    """Choose the files that a dismissal of a file or folder has met."""
    paths = sa.select(dismissed_files.c.path).filter_by(dismissal_id=dismissal.id)
    return files.c.path.in_(paths)


def within_reach(dismissal: Dismissal) -> sa.ColumnElement[bool]:
    """Choose the files that a dismissal of a file or folder may cover."""
    digests = sa.select(dismissed_files.c.digest).filter_by(dismissal_id=dismissal.id)
    copies = files.c.digest.in_(digests) if dismissal.copies else sa.false()
    return under([dismissal.subject]) | members_of(dismissal) | copies
