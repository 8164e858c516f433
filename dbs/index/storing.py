"""Replaces all that is known of files, a batch of them at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import chain, count, repeat
from operator import attrgetter
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index.bulk import Row, batches, insert_rows
from dbs.index.files import AT_PATHS, GRADE_COLUMNS, grade_values
from dbs.index.records import Fact, FactColumns, File, Grade, Scored, SearchKeys, State, exposure_of
from dbs.index.rights import add_rights, rights_id
from dbs.index.tables import facts, files, search_keys

FILE_COLUMNS = [field.name for field in fields(File)]
ALL_COLUMNS = [*FILE_COLUMNS, *State._fields, *GRADE_COLUMNS]
ALL_COLUMNS += ["people_noted", "audience", "exposure", "rights_id", "keying"]
IDS = sa.select(files.c.path, files.c.id).where(AT_PATHS)
DELETE_FILES = files.delete().where(AT_PATHS)

_file_values = attrgetter(*FILE_COLUMNS)


class Record(NamedTuple):
    """All that was found of one file."""

    file: File
    state: State
    facts: Sequence[Fact]
    keys: SearchKeys
    audience: str
    rights: str = ""
    scored: Scored | None = None  # of these very facts


def store_files(
    connection: sa.Connection, rows: Iterable[tuple[Record, Grade, int | None]]
) -> None:
    """Store files with distinct paths, each with the count of people to measure growth from."""
    for batch in batches(rows):
        records = [record for record, *_ in batch]
        paths = {"paths": [record.file.path for record in records]}
        connection.execute(DELETE_FILES, paths)
        add_rights(connection, (record.rights for record in records))
        insert_rows(connection, files, ALL_COLUMNS, (_file_row(*row) for row in batch))
        ids = dict(connection.execute(IDS, paths).all())
        fact_columns = ["file_id", "number", *Fact._fields]
        insert_rows(connection, facts, fact_columns, _fact_rows(records, ids))
        key_columns = ["file_id", "label", "key", "location"]
        insert_rows(connection, search_keys, key_columns, _key_rows(records, ids), keep_first=True)


def _file_row(record: Record, grade: Grade, people_noted: int | None) -> Row:
    return (
        *(*_file_values(record.file), *record.state, *grade_values(grade), people_noted),
        *(record.audience, exposure_of(record.audience), rights_id(record.rights)),
        record.keys.keying.value,
    )


def _fact_rows(records: Iterable[Record], ids: Mapping[str, int]) -> Iterator[Row]:
    return chain.from_iterable(
        zip(repeat(ids[record.file.path]), count(), *FactColumns.of(record.facts).columns)
        for record in records
        if record.facts
    )


def _key_rows(records: Iterable[Record], ids: Mapping[str, int]) -> Iterator[Row]:
    return chain.from_iterable(
        zip(repeat(ids[record.file.path]), *columns)
        for record in records
        for columns in record.keys.columns()
    )
