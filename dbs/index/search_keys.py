"""Looks people up by search keys and fingerprints, and tells which files a search may miss."""

from collections import Counter
from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index.bulk import batches
from dbs.index.files import AT_PATH
from dbs.index.records import SOMEONE, SOMEONE_IN_PRIVATE, FilePart, Keying, SearchKeys, short_key
from dbs.index.tables import IS_DOUBTFUL, facts, files, search_keys

BATCH = 50_000
KEYING_AT = sa.select(files.c.keying).where(AT_PATH)
OF_CONTENT_AT = (
    sa.select(*search_keys.c["label", "key", "location"])
    .join(files)
    .where(AT_PATH, search_keys.c.location != FilePart.FILE_NAME)
)


class Doubt(StrEnum):
    """Why a file may be about someone though no search says so."""

    UNREAD = "unread"
    PARTLY_READ = "partly_read"
    STALE = "stale"
    TOO_MANY_VALUES = "too_many_values"


DOUBT = sa.case(
    (files.c.status.not_in(["scanned", "empty", "partial"]), Doubt.UNREAD.value),
    (files.c.status == "partial", Doubt.PARTLY_READ.value),
    (files.c.keying == Keying.CUT, Doubt.TOO_MANY_VALUES.value),
    (files.c.stale | files.c.unseen.is_not(None), Doubt.STALE.value),
)


class KeyHit(NamedTuple):
    fingerprint: str
    path: str
    level: str | None
    language: str | None
    location: str


def keys_of_content(connection: sa.Connection, path: str) -> SearchKeys:
    """Give a file's search keys, without those of its name."""
    rows = connection.execute(OF_CONTENT_AT, {"at": path})
    packed = tuple(SearchKeys.pack(map(tuple, batch)) for batch in rows.partitions(BATCH))
    keying = connection.execute(KEYING_AT, {"at": path})
    return SearchKeys(packed, Keying(keying.scalar_one()))


def look_up(
    connection: sa.Connection, fingerprints: Collection[str], label: str | None = None
) -> Iterator[KeyHit]:
    """Look fingerprints up in the search keys, and in the facts with this label or with any."""
    is_for_search = search_keys.c.label.not_in([SOMEONE, SOMEONE_IN_PRIVATE])
    has_label = facts.c.label == label if label else sa.true()
    whole: dict[object, str] = {each: each for each in fingerprints}
    short: dict[object, str] = {short_key(each): each for each in fingerprints}
    for column, condition, asked in [
        (facts.c.fingerprint, has_label, whole),
        (search_keys.c.key, is_for_search, short),
    ]:
        query = sa.select(column, *files.c["path", "level", "language"], column.table.c.location)
        query = query.join_from(column.table, files).where(condition)
        for some in batches(asked):
            for found, *rest in connection.execute(query.where(column.in_(some))).all():
                yield KeyHit(asked[found], *rest)


def count_doubts(connection: sa.Connection, chosen: sa.ColumnElement[bool]) -> Counter[Doubt]:
    """Count the chosen files that were not searched in full, each under one reason."""
    in_index_order = files.c["status", "stale", "unseen", "keying"]
    query = sa.select(DOUBT, sa.func.count()).where(IS_DOUBTFUL, chosen).group_by(*in_index_order)
    counts: Counter[Doubt] = Counter()
    for doubt, number in connection.execute(query):
        if doubt:
            counts[Doubt(doubt)] += number
    return counts


def doubtful_files(
    connection: sa.Connection, chosen: sa.ColumnElement[bool]
) -> Iterator[tuple[str, Doubt]]:
    query = sa.select(files.c.path, DOUBT).where(IS_DOUBTFUL, chosen, DOUBT.is_not(None))
    return ((path, Doubt(doubt)) for path, doubt in connection.execute(query.order_by("path")))
