"""Lists and counts the files that meet a condition."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index.files import under
from dbs.index.records import DISMISSED, UNREAD
from dbs.index.states import STATE, in_states
from dbs.index.tables import IS_DOUBTFUL, IS_FLAGGED, Chosen, facts, files

documents = sa.table("documents", sa.column("path"), sa.column("reason"))


class Graded(NamedTuple):
    """A file with its level, which may also be unread or dismissed."""

    id: int
    path: str
    folder: str
    status: str
    level: str
    score: int | None
    people: int | None
    private_people: int | None
    reasons: str | None
    owner: str | None
    exposure: str
    modified: datetime | None
    size: int | None
    format: str | None
    digest: str | None
    kinds: str | None
    rights_id: int | None
    type: str | None
    state: str


class UnreadFile(NamedTuple):
    """A file that was not read in full, or not this time. It may have a level all the same."""

    path: str
    status: str
    level: str | None
    owner: str | None
    exposure: str
    modified: datetime | None
    reason: str | None
    unknown_language: bool
    format: str | None
    waits_for: str
    last_error: str | None
    stale: bool
    unseen: str | None
    excluded: bool


class DismissedFile(NamedTuple):
    path: str
    level_before_dismissal: str
    owner: str | None
    exposure: str
    modified: datetime | None
    reasons: str


def unindexed(text: sa.ColumnElement[str]) -> sa.ColumnElement[str]:
    """Keep a query from using a column's index, through which most rows are slow to read."""
    return text.concat(sa.literal_column("''"))


def counted_as(level: str | None, is_dismissed: bool) -> str:
    """Give the heading under which a file is counted: its level, unread or dismissed."""
    return DISMISSED if is_dismissed else level or UNREAD


def anywhere_under(folders: Collection[str]) -> Chosen:
    """Choose as `under` does but without the index of paths, for folders that hold most files."""
    return sa.case((under(folders), sa.true()), else_=sa.false())


def graded_files(connection: sa.Connection, chosen: Chosen) -> list[Graded]:
    level = sa.case((files.c.dismissed, DISMISSED), else_=sa.func.coalesce(files.c.level, UNREAD))
    computed = {"level": level, "state": STATE}
    query = sa.select(*(computed.get(name, files.c[name]) for name in Graded._fields))
    return list(map(Graded._make, connection.execute(query.where(chosen))))


def unread_files(
    connection: sa.Connection, chosen: Chosen, first: Collection[str]
) -> list[UnreadFile]:
    """Give the files by path, but those whose format is among `first` before the others."""
    column = files.c
    is_incomplete = column.stale | column.unseen.is_not(None) | (column.status == "partial")
    query = (
        sa.select(*((documents.c if it == "reason" else column)[it] for it in UnreadFile._fields))
        .join_from(files, documents, documents.c.path == column.path)
        .where(chosen, column.level.is_(None) | is_incomplete)
    )
    rows = sorted(connection.execute(query), key=lambda row: (row.format not in first, row.path))
    return list(map(UnreadFile._make, rows))


def dismissed_files(connection: sa.Connection, chosen: Chosen) -> list[DismissedFile]:
    query = sa.select(*files.c[DismissedFile._fields]).where(chosen, files.c.dismissed)
    return sorted(map(DismissedFile._make, connection.execute(query)))


def count_dismissed(connection: sa.Connection, chosen: Chosen) -> int:
    query = sa.select(sa.func.count()).select_from(files).where(chosen, files.c.dismissed)
    return connection.execute(query).scalar_one()


def in_unknown_languages(connection: sa.Connection, chosen: Chosen) -> list[tuple[str, str]]:
    """Give the paths and levels of files with no language, or not read in full for theirs."""
    is_unknown = files.c.language.is_(None) | files.c.unknown_language
    has_text = files.c.status.in_(["scanned", "partial"])
    query = sa.select(*files.c["path", "level", "dismissed"])
    rows = connection.execute(query.where(chosen, has_text, is_unknown))
    return sorted((path, counted_as(*grade)) for path, *grade in rows)


def levels_by_folder(connection: sa.Connection, chosen: Chosen) -> list[tuple[str, str, int]]:
    """Give each folder and level, and how many files of that level stand directly in it."""
    group = (unindexed(files.c.folder), files.c.level, files.c.dismissed)
    rows = connection.execute(sa.select(*group, sa.func.count()).where(chosen).group_by(*group))
    return [(folder, counted_as(*grade), number) for folder, *grade, number in rows]


def count_flagged(connection: sa.Connection, chosen: Chosen) -> tuple[int, int, int, int]:
    """Count the flagged files, and of those the high, the open to everyone and the undecided."""
    subsets = (files.c.level == "high", files.c.exposure == "everyone", in_states(["open"]))
    query = sa.select(sa.func.count(), *(sa.func.count().filter(each) for each in subsets))
    row = connection.execute(query.where(chosen, IS_FLAGGED)).one()
    return row[0], row[1], row[2], row[3]


def has_file(connection: sa.Connection, chosen: Chosen) -> bool:
    return connection.scalar(sa.select(files.c.id).where(chosen).limit(1)) is not None


def count_files(connection: sa.Connection, chosen: Chosen, most: int) -> int:
    """Count the chosen files, but stop at `most`."""
    some = sa.select(files.c.id).where(chosen).limit(most).subquery()
    return connection.execute(sa.select(sa.func.count()).select_from(some)).scalar_one()


def count_excluded(connection: sa.Connection, roots: Collection[str]) -> int:
    query = sa.select(sa.func.count()).where(IS_DOUBTFUL, files.c.excluded)
    return connection.execute(query.where(anywhere_under(roots))).scalar_one()


def at_levels(levels: Collection[str]) -> Chosen:
    """Choose the files that are counted under these headings, as `counted_as` gives them."""
    has_level: Chosen = files.c.level.in_(levels)
    if UNREAD in levels:
        has_level |= files.c.level.is_(None)
    return has_level | files.c.dismissed if DISMISSED in levels else has_level & ~files.c.dismissed


def of_kinds(kinds: Collection[str]) -> Chosen:
    """Choose the files that have their level from one of these kinds of data."""
    lines = "\n" + files.c.kinds + "\n"
    return sa.or_(sa.false(), *(lines.contains(f"\n{kind}\n", autoescape=True) for kind in kinds))


def labelled(names: Collection[str]) -> Chosen:
    """Choose the files with a finding of one of these labels or kinds, in any case."""
    is_label = facts.c.label.in_([name.upper() for name in names])
    is_kind = facts.c.kind.in_([spelt for name in names for spelt in (name, name.lower())])
    return sa.exists().where(facts.c.file_id == files.c.id, is_label | is_kind).correlate(files)
