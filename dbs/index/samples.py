"""Reads and writes the random samples by which people check the verdicts."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index.bulk import ROWS_AT_ONCE, insert_rows
from dbs.index.history import now
from dbs.index.records import DISMISSED, UNREAD
from dbs.index.tables import Chosen, files, sampled_files, samples

STRATUM = sa.case((files.c.dismissed, DISMISSED), else_=sa.func.coalesce(files.c.level, UNREAD))


class Sample(NamedTuple):
    number: int
    seed: int
    created: datetime
    folders: list[str]  # none for the whole index
    unread: int  # files there that have no level, and could not be drawn


class SampledFile(NamedTuple):
    """A file in a sample. Its stratum gives its level away, so hide that from whoever judges it."""

    turn: int  # counted from 1, in the random order in which the files are to be judged
    path: str
    digest: str | None
    stratum: str
    stratum_files: int
    is_sensitive: bool | None = None
    author: str | None = None


def by_path(connection: sa.Connection, chosen: Chosen) -> Iterator[tuple[str, str | None, str]]:
    """Give the path, digest and stratum of each chosen file, in the same order on any database."""
    query = sa.select(files.c.path, files.c.digest, STRATUM).where(chosen).order_by(files.c.path)
    yield from connection.execute(query.execution_options(yield_per=ROWS_AT_ONCE))


def strata_sizes(connection: sa.Connection, chosen: Chosen) -> dict[str, int]:
    each = sa.select(STRATUM.label("stratum")).where(chosen).subquery()
    query = sa.select(each.c.stratum, sa.func.count()).group_by(each.c.stratum)
    return dict(connection.execute(query).all())


def add_sample(
    connection: sa.Connection,
    folders: Sequence[str],
    seed: int,
    unread: int,
    drawn: Iterable[SampledFile],
) -> int:
    row = {"seed": seed, "created": now(), "folders": json.dumps(folders), "unread": unread}
    key = connection.execute(samples.insert(), row).inserted_primary_key
    assert key
    number: int = key[0]
    columns = ["sample_id", *SampledFile._fields]
    insert_rows(connection, sampled_files, columns, ((number, *each) for each in drawn))
    return number


def list_samples(connection: sa.Connection) -> list[Sample]:
    rows = connection.execute(sa.select(*samples.c[Sample._fields]).order_by(samples.c.number))
    return [Sample._make(row)._replace(folders=json.loads(row.folders)) for row in rows]


def files_of(connection: sa.Connection, number: int) -> list[SampledFile]:
    """List a sample's files in turn. One that has left its path is sought by its text."""
    drawn = sampled_files.c
    still_there = sa.select(files.c.path).where(files.c.path == drawn.path)
    same_text = sa.select(sa.func.min(files.c.path)).where(files.c.digest == drawn.digest)
    path = sa.func.coalesce(still_there.scalar_subquery(), same_text.scalar_subquery(), drawn.path)
    query = sa.select(drawn.turn, path, *drawn[SampledFile._fields[2:]])
    rows = connection.execute(query.where(drawn.sample_id == number).order_by(drawn.turn))
    return list(map(SampledFile._make, rows))


def set_answer(
    connection: sa.Connection, number: int, turn: int, is_sensitive: bool | None, author: str
) -> bool:
    """Store an answer, and tell whether it is a new one."""
    update = sampled_files.update().filter_by(sample_id=number, turn=turn)
    update = update.where(sampled_files.c.is_sensitive.is_distinct_from(is_sensitive))
    update = update.values(is_sensitive=is_sensitive, author=author, judged=now())
    return bool(connection.execute(update).rowcount)


def judged(is_sensitive: bool) -> Chosen:
    """Choose the files that were given this answer in a sample, and have the same text still."""
    drawn = sa.select(sampled_files.c.path, sampled_files.c.digest)
    drawn = drawn.filter_by(is_sensitive=is_sensitive)
    return sa.tuple_(files.c.path, files.c.digest).in_(drawn)
