"""Reads and writes the rows of dismissals."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import fields
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index.bulk import batches, insert_rows
from dbs.index.decisions import add, mark_undone
from dbs.index.files import under
from dbs.index.records import Dismissal, File, ReviewState, Ruling
from dbs.index.tables import decisions, dismissed_files, dismissed_values, files, held_values

Condition = sa.ColumnElement[bool]

COVERED = (dismissed_files, dismissed_values, held_values)
DISMISSALS = (
    sa.select(*(decisions.c[field.name] for field in fields(Dismissal)))
    .filter_by(decision=ReviewState.FALSE_ALARM.value, undone=None)
    .order_by("id")
)
HAS_ONE = sa.exists().where(dismissed_files.c.path == files.c.path)
MEMBERS_AT = sa.select(*dismissed_files.c["dismissal_id", "digest", "ended"]).where(
    dismissed_files.c.path == sa.bindparam("at")
)
MEMBERS = sa.select(*dismissed_files.c["dismissal_id", "path", "digest", "ended"]).where(
    dismissed_files.c.path.in_(sa.bindparam("paths", expanding=True))
)
HAVING_TEXT = (
    sa.select(dismissed_files.c.dismissal_id)
    .distinct()
    .where(dismissed_files.c.digest == sa.bindparam("text"))
)
HELD = sa.select(*held_values.c["hash", "audience"]).where(
    held_values.c.dismissal_id == sa.bindparam("number"),
    held_values.c.hash.in_(sa.bindparam("hashes", expanding=True)),
)


class Member(NamedTuple):
    """A file's text that a dismissal has covered at some path."""

    dismissal_id: int
    digest: str
    ended: bool


def list_dismissals(connection: sa.Connection, *conditions: Condition) -> list[Dismissal]:
    return [Dismissal(*row) for row in connection.execute(DISMISSALS.where(*conditions))]


def numbered(connection: sa.Connection, numbers: Collection[int]) -> list[Dismissal]:
    possible = [each for each in numbers if 0 < each < 2**63]
    return list_dismissals(connection, decisions.c.id.in_(possible)) if possible else []


def of_place(connection: sa.Connection, scope: str, path: str) -> list[Dismissal]:
    """List the dismissals with this scope that have met a file at or below a path."""
    met = sa.select(dismissed_files.c.dismissal_id).where(under([path], dismissed_files.c.path))
    found = list_dismissals(connection, decisions.c.id.in_(met))
    return [each for each in found if each.scope == scope]


def of_values(connection: sa.Connection, fingerprints: Collection[str]) -> list[Dismissal]:
    numbers = sa.select(dismissed_values.c.dismissal_id)
    numbers = numbers.where(dismissed_values.c.fingerprint.in_(fingerprints))
    return list_dismissals(connection, decisions.c.id.in_(numbers))


def far_reaching(connection: sa.Connection) -> list[Dismissal]:
    """List the dismissals that may cover a file that they have never met."""
    return list_dismissals(connection, (decisions.c.scope == "folder") | decisions.c.copies)


def has_members(connection: sa.Connection) -> bool:
    return connection.scalar(sa.select(dismissed_files.c.dismissal_id).limit(1)) is not None


def renew(
    connection: sa.Connection, earlier: Dismissal, subject: str, ruling: Ruling, copies: bool
) -> Dismissal:
    """Keep the earlier note if there is no new one, and go on covering copies.

    Another author's renewal is a decision of its own, so that the earlier one stays on record.
    """
    number, note, copies = earlier.id, ruling.note or earlier.note, copies or earlier.copies
    author = connection.scalar(sa.select(decisions.c.author).filter_by(id=number))
    if author not in (None, ruling.author):
        number = add(connection, ruling, earlier.scope, subject)
        mark_undone(connection, earlier.id, ruling.author)
        for table in COVERED:
            update = table.update().filter_by(dismissal_id=earlier.id)
            connection.execute(update.values(dismissal_id=number))
    update = decisions.update().filter_by(id=number).values(author=ruling.author)
    connection.execute(update.values(subject=subject, note=note, copies=copies))
    return numbered(connection, [number])[0]


def release(connection: sa.Connection, number: int) -> None:
    """Drop all that a dismissal covers."""
    for table in COVERED:
        connection.execute(table.delete().filter_by(dismissal_id=number))


def all_values(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(sa.select(dismissed_values.c.fingerprint)))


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
    for batch in batches(hashes):
        yield from connection.execute(HELD, {"number": dismissal.id, "hashes": batch}).all()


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
    return set(connection.scalars(HAVING_TEXT, {"text": digest}))


def add_members(connection: sa.Connection, dismissal: Dismissal, added: Iterable[File]) -> None:
    """Note these files' paths and texts, and let the dismissal hold again where it had ended."""
    for batch in batches(added):
        rows = connection.execute(MEMBERS, {"paths": [file.path for file in batch]})
        known = [row for row in rows if row.dismissal_id == dismissal.id]
        for path in {row.path for row in known if row.ended}:
            update = dismissed_files.update().filter_by(dismissal_id=dismissal.id, path=path)
            connection.execute(update.values(ended=False))
        met = {(row.path, row.digest) for row in known}
        if new := sorted({(file.path, file.digest) for file in batch} - met):
            names = ["dismissal_id", "path", "digest"]
            insert_rows(connection, dismissed_files, names, ((dismissal.id, *it) for it in new))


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
    reach = members_of(dismissal)  # with a term that is always false, SQLite would read every row
    if dismissal.scope == "folder":
        reach |= under([dismissal.subject])
    if dismissal.copies:
        digests = sa.select(dismissed_files.c.digest).filter_by(dismissal_id=dismissal.id)
        reach |= files.c.digest.in_(digests)
    return reach
