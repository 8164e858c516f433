"""Reads and writes the rows of files and their facts."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index.bulk import ROWS_AT_ONCE, batches
from dbs.index.fixes import keep_held
from dbs.index.history import add_departures, add_move
from dbs.index.records import (
    Fact,
    File,
    FilePart,
    Grade,
    Standing,
    State,
    Unseen,
    Verdict,
    exposure_of,
)
from dbs.index.rights import add_rights, rights_id
from dbs.index.separators import separator_in
from dbs.index.tables import dismissed_files, facts, files

AT_PATH = files.c.path == sa.bindparam("at")
AT_PATHS = files.c.path.in_(sa.bindparam("paths", expanding=True))
DELETE_FILE = files.delete().where(AT_PATH)
UPDATE_FILE = files.update().where(AT_PATH)
FILE = sa.select(*(files.c[field.name] for field in fields(File)))
STATE = sa.select(*files.c[State._fields])
STATE_AT = STATE.where(AT_PATH)
FILE_AND_STATE_AT = FILE.add_columns(*STATE.selected_columns).where(AT_PATH)
FACTS_AT = sa.select(*facts.c[Fact._fields]).join(files).where(AT_PATH).order_by(facts.c.number)
KNOWN = STATE.add_columns(*files.c["path", "id", "owner", "audience", "rights_id"]).where(AT_PATHS)
STANDINGS = sa.select(
    *files.c["path", "level", "dismissed", "audience", "people_noted", "state"]
).where(AT_PATHS)
GRADE_COLUMNS = (*(field.name for field in fields(Verdict)), *Grade._fields[1:])
# A new policy or dismissal changes the count of people, and that is no growth.
UPDATE_GRADE = UPDATE_FILE.values(
    people_noted=files.c.people_noted
    + sa.bindparam("counted")
    - sa.func.coalesce(files.c.people, 0)
)
DISMISSED_AT = dismissed_files.select().where(dismissed_files.c.path == sa.bindparam("at"))


class Known(NamedTuple):
    """What a walk compares a file with."""

    id: int
    state: State
    owner: str | None
    audience: str
    rights_id: int | None


def under(
    roots: Iterable[str], path: sa.ColumnElement[str] = files.c.path
) -> sa.ColumnElement[bool]:
    """Choose the files, or the rows of another table, at or below any of these paths."""
    return sa.or_(sa.false(), *((path == root) | _below(root, path) for root in roots))


def known_of(connection: sa.Connection, paths: Iterable[str]) -> dict[str, Known]:
    """Give what is known of each of these paths that has a row."""
    return {
        path: Known(id_, State._make(state), owner, audience, rights)
        for batch in batches(paths)
        for *state, path, id_, owner, audience, rights in connection.execute(
            KNOWN, {"paths": batch}
        ).all()
    }


def standings(connection: sa.Connection, paths: Iterable[str]) -> dict[str, Standing]:
    """Give each known path's standing. Its people are the count from which growth is measured."""
    return {
        path: Standing._make(standing)
        for batch in batches(paths)
        for path, *standing in connection.execute(STANDINGS, {"paths": batch}).all()
    }


def verdict_and_owner(connection: sa.Connection, path: str) -> tuple[Verdict, str | None]:
    query = sa.select(*files.c["level", "score", "people", "reasons", "owner"]).where(AT_PATH)
    level, score, people, reasons, owner = connection.execute(query, {"at": path}).one()
    return Verdict(level, score, people, tuple(reasons.split("\n"))), owner


def state_at(connection: sa.Connection, path: str) -> State | None:
    row = connection.execute(STATE_AT, {"at": path}).first()
    return State._make(row) if row else None


def known_at(connection: sa.Connection, path: str) -> tuple[File, State] | None:
    row, split = connection.execute(FILE_AND_STATE_AT, {"at": path}).first(), len(State._fields)
    return (File(*row[:-split]), State._make(row[-split:])) if row else None


def last_id(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.max(files.c.id))) or 0


def page_below(connection: sa.Connection, root: str, after: str) -> Sequence[tuple[str, int]]:
    """Give the next paths below a root in their order, with their rows' ids."""
    start, end = _range_below(root)
    query = sa.select(files.c.path, files.c.id).order_by(files.c.path).limit(ROWS_AT_ONCE)
    return connection.execute(
        query.where(files.c.path > max(start, after), files.c.path < end)
    ).all()


def some_below(connection: sa.Connection, folder: str, most: int) -> Sequence[str]:
    return connection.scalars(sa.select(files.c.path).where(_below(folder)).limit(most)).all()


def spelling_of(connection: sa.Connection, path: str, top: str) -> str:
    """Spell a file or folder below `top` as its rows do, for a server that ignores letter case."""
    if connection.scalar(sa.select(files.c.id).where(under([path])).limit(1)) is None:
        steps, after = path.count("/") + 1, ""
        while page := page_below(connection, top, after):
            for after, _ in page:
                if (start := "/".join(after.split("/")[:steps])).lower() == path.lower():
                    return start
    return path


def why_unseen(connection: sa.Connection, root: str) -> dict[str, Unseen | None]:
    """Tell for each file at or below a path why the last walk missed it; None if it did not."""
    rows = connection.execute(
        sa.select(*files.c["path", "unseen", "excluded"]).where(under([root]))
    )
    return {path: Unseen(why, excluded) if why else None for path, why, excluded in rows}


def drop_files(connection: sa.Connection, paths: Collection[str], cause: str | None = None) -> None:
    if paths:
        add_departures(connection, paths, cause)
        connection.execute(DELETE_FILE, [{"at": path} for path in paths])


def set_state(connection: sa.Connection, path: str, state: State) -> None:
    connection.execute(UPDATE_FILE, state._asdict() | {"at": path})


def set_access(
    connection: sa.Connection, access: Mapping[str, tuple[str | None, str, str]]
) -> None:
    """Store owners, audiences and rights, which are given by path."""
    add_rights(connection, (rights for *_, rights in access.values()))
    rows = [
        {"at": at, "owner": owner, "audience": audience, "exposure": exposure_of(audience)}
        | {"rights_id": rights_id(rights)}
        for at, (owner, audience, rights) in access.items()
    ]
    connection.execute(UPDATE_FILE, rows)


def move_file(connection: sa.Connection, old: str, path: str, folder: str, state: State) -> None:
    """Give a row another path, in place of any row that has it."""
    drop_files(connection, [path])
    add_move(connection, old, path)
    _copy_dismissals(connection, old, path)
    keep_held(connection, old, path)
    place = {"at": old, "path": path, "folder": folder, "unseen": None, "excluded": False}
    connection.execute(UPDATE_FILE, state._asdict() | place)


def mark_seen(connection: sa.Connection, root: str) -> None:
    was_unseen = under([root]) & files.c.unseen.is_not(None)
    connection.execute(files.update().where(was_unseen).values(unseen=None, excluded=False))


def mark_unseen(connection: sa.Connection, reasons: Iterable[tuple[str, Unseen]]) -> None:
    """Store for each path why the files at or below it were not looked at."""
    below = (files.c.path >= sa.bindparam("start")) & (files.c.path < sa.bindparam("end"))
    why = sa.bindparam("why", type_=files.c.unseen.type)
    update = files.update().where(AT_PATH | below, files.c.unseen.is_distinct_from(why))
    for batch in batches(reasons):
        ranges = ((at, *unseen, *_range_below(at)) for at, unseen in batch)
        names = ("at", "why", "is_excluded", "start", "end")
        rows = [dict(zip(names, each, strict=True)) for each in ranges]
        connection.execute(update.values(unseen=why, excluded=sa.bindparam("is_excluded")), rows)


def set_grade(connection: sa.Connection, path: str, grade: Grade) -> None:
    columns = dict(zip(GRADE_COLUMNS, grade_values(grade), strict=True))
    connection.execute(UPDATE_GRADE, columns | {"at": path, "counted": grade.verdict.people or 0})


def grade_values(grade: Grade) -> tuple[str | int | None, ...]:
    verdict, *of_dismissals = grade
    lines = {name: "\n".join(getattr(verdict, name)) or None for name in ("reasons", "kinds")}
    return *(vars(verdict) | lines).values(), *of_dismissals


def read_files(connection: sa.Connection, chosen: sa.ColumnElement[bool]) -> list[File]:
    """Give those of the chosen files from which text was read."""
    return list_files(connection, chosen & files.c.digest.is_not(None))


def list_files(connection: sa.Connection, chosen: sa.ColumnElement[bool]) -> list[File]:
    return [File(*row) for row in connection.execute(FILE.where(chosen))]


def facts_of(connection: sa.Connection, path: str) -> list[Fact]:
    return list(map(Fact._make, connection.execute(FACTS_AT, {"at": path}).all()))


def holding(fingerprints: Iterable[str]) -> sa.ColumnElement[bool]:
    """Choose the files that hold any of these values."""
    return files.c.id.in_(sa.select(facts.c.file_id).where(facts.c.fingerprint.in_(fingerprints)))


def mask_of(connection: sa.Connection, fingerprint: str) -> str | None:
    query = sa.select(facts.c.masked).where(facts.c.fingerprint == fingerprint).limit(1)
    masked: str | None = connection.scalar(query)
    return masked


def is_in_content(connection: sa.Connection, fingerprint: str) -> bool:
    query = sa.select(facts.c.source).where(facts.c.fingerprint == fingerprint).limit(1)
    return connection.scalar(query) not in (None, FilePart.FILE_NAME)


def all_fingerprints(connection: sa.Connection) -> Iterable[str]:
    query = sa.select(facts.c.fingerprint).distinct().execution_options(yield_per=ROWS_AT_ONCE)
    return connection.scalars(query)


def _copy_dismissals(connection: sa.Connection, old: str, path: str) -> None:
    """Copy dismissals to a new path. The old one keeps them, as a save may move a file aside."""
    if rows := connection.execute(DISMISSED_AT, {"at": old}).all():
        replaced = dismissed_files.c.dismissal_id.in_({row.dismissal_id for row in rows})
        connection.execute(dismissed_files.delete().filter_by(path=path).where(replaced))
        connection.execute(
            dismissed_files.insert(), [row._asdict() | {"path": path} for row in rows]
        )


def _below(root: str, path: sa.ColumnElement[str] = files.c.path) -> sa.ColumnElement[bool]:
    """Choose the files below a folder by a range, because LIKE ignores case and uses no index."""
    start, end = _range_below(root)
    return (path >= start) & (path < end)


def _range_below(root: str) -> tuple[str, str]:
    folder = root.rstrip(separator := separator_in(root))
    return folder + separator, folder + chr(ord(separator) + 1)
