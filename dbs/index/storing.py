"""Replacing all that is known of files, a batch of them at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import sqlalchemy as sa

from dbs.index.bulk import batches, insert_rows
from dbs.index.files import AT_PATHS, VERDICT_COLUMNS, verdict_values
from dbs.index.history import history, now
from dbs.index.records import Fact, File, SearchKeys, State, Verdict
from dbs.index.tables import facts, files, search_keys

FILE_COLUMNS = [field.name for field in fields(File)]
ALL_COLUMNS = [*FILE_COLUMNS, *State._fields, *VERDICT_COLUMNS, "exposure", "keying"]
LEVELS = sa.select(files.c.path, files.c.level).where(AT_PATHS)
IDS = sa.select(files.c.path, files.c.id).where(AT_PATHS)
DELETE_FILES = files.delete().where(AT_PATHS)

_file_values = attrgetter(*FILE_COLUMNS)


class Record(NamedTuple):
    """All that the index holds of one file."""

    file: File
    state: State
    facts: Sequence[Fact]
    keys: SearchKeys
    verdicts: tuple[Verdict, Verdict]  # with dismissals, and before them
    exposure: str


def store_files(connection: sa.Connection, records: Iterable[Record]) -> dict[str, str | None]:
    """Each has a path of its own. Gives the levels of those that had a row."""
    levels: dict[str, str | None] = {}
    for batch in batches(records):
        paths = {"paths": [record.file.path for record in batch]}
        if before := dict(connection.execute(LEVELS, paths).all()):
            connection.execute(DELETE_FILES, {"paths": list(before)})
        event_columns = ["path", "time", "event", "level_before", "level"]
        insert_rows(connection, history, event_columns, _events(batch, before))
        insert_rows(connection, files, ALL_COLUMNS, map(_file_row, batch))
        ids = dict(connection.execute(IDS, paths).all())
        insert_rows(connection, facts, ["file_id", "number", *Fact._fields], _fact_rows(batch, ids))
        key_columns = ["file_id", "label", "key", "location"]
        insert_rows(connection, search_keys, key_columns, _key_rows(batch, ids), keep_first=True)
        levels |= before
    return levels


def _events(
    records: Iterable[Record], before: Mapping[str, str | None]
) -> Iterator[tuple[Any, ...]]:
    time = now()
    for record in records:
        path, level = record.file.path, record.verdicts[0].level
        if path not in before:
            yield path, time, "appeared", None, level
        elif before[path] != level:
            yield path, time, "changed", before[path], level


def _file_row(record: Record) -> tuple[Any, ...]:
    verdict, keying = verdict_values(*record.verdicts), record.keys.keying.value
    return (*_file_values(record.file), *record.state, *verdict, record.exposure, keying)


def _fact_rows(records: Iterable[Record], ids: Mapping[str, int]) -> Iterator[tuple[Any, ...]]:
    for record in records:
        file_id = ids[record.file.path]
        for number, fact in enumerate(record.facts):
            yield file_id, number, *fact


def _key_rows(records: Iterable[Record], ids: Mapping[str, int]) -> Iterator[tuple[Any, ...]]:
    """In the order of the index, which is the fastest. A key's first location comes first."""
    for record in records:
        file_id = ids[record.file.path]
        for batch in record.keys.unpacked():
            yield from ((file_id, *key) for key in sorted(batch, key=itemgetter(1)))
