"""About how many distinct people some files are about, and what they hold of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa

from dbs.index.bulk import batches
from dbs.index.distinct import Distinct, keys_of
from dbs.index.records import SOMEONE, SOMEONE_IN_PRIVATE, Keying, Source
from dbs.index.tables import IS_DOUBTFUL, facts, files, search_keys

Sort = tuple[str, str, str]  # label, kind and whose

CONTACTS = ("EMAIL", "PHONE")
BY_NAME = "name"
FILES_A_QUERY = 500
KEYS_A_BATCH = 10_000


@dataclass(frozen=True)
class Holding:
    label: str
    kind: str
    whose: str
    values: int
    files: int


class People(NamedTuple):
    all: int
    with_private_details: int
    holdings: list[Holding]  # each sort of value that is someone's, and contacts that may be
    lists_all: bool  # or some files hold more values than `holdings` counts


def count_people(connection: sa.Connection, file_ids: Sequence[int]) -> People:
    """A name in many files counts once.

    Where national IDs of one kind, or e-mail addresses with no name beside them, outnumber the
    names, they give the count. Dismissals play no part, nor do a document's properties.
    """
    anyone, in_private = defaultdict[str, Distinct](Distinct), defaultdict[str, Distinct](Distinct)
    values, holders = defaultdict[Sort, Distinct](Distinct), Counter[Sort]()
    for label, kind, whose, names, identifiers, held, number in _sums(connection, file_ids):
        for mark, joined in [(BY_NAME, names), (f"{label} {kind}", identifiers)]:
            if joined:
                anyone[mark].add(keys := keys_of(joined))
                if whose == "private":
                    in_private[mark].add(keys)
        if whose in ("work", "private") or (whose == "nobody" and label in CONTACTS):
            values[label, kind, whose].add(keys_of(held))
            holders[label, kind, whose] += number
    with_unlisted = _with_unlisted(connection, file_ids)
    for file_id in with_unlisted:
        _add_unlisted(connection, file_id, anyone, [SOMEONE, SOMEONE_IN_PRIVATE])
        _add_unlisted(connection, file_id, in_private, [SOMEONE_IN_PRIVATE])
    holdings = [Holding(*sort, values[sort].count(), holders[sort]) for sort in sorted(values)]
    return People(
        max(map(Distinct.count, anyone.values()), default=0),
        max(map(Distinct.count, in_private.values()), default=0),
        sorted(holdings, key=lambda each: (each.whose != "private", -each.values)),
        not with_unlisted,
    )


def _sums(connection: sa.Connection, file_ids: Sequence[int]) -> Iterator[sa.Row[*tuple[Any, ...]]]:
    """Over the facts of a few neighbouring files at a time, which SQLite can sort in memory."""
    fact = facts.c
    sort, counts = fact["label", "kind", "whose"], fact.source != Source.PROPERTIES
    is_identifier = (fact.label == "NATIONAL_ID") | (fact.label == "EMAIL") & (fact.people == "")
    query = sa.select(
        *sort,
        _joined(fact.people).filter(counts),
        _joined(fact.fingerprint).filter(counts & is_identifier),
        _joined(fact.fingerprint),
        sa.func.count(fact.file_id.distinct()),
    )
    query = query.where(fact.file_id.in_(sa.bindparam("ids")), fact.whose != "organisation")
    for ids in batches(sorted(file_ids), FILES_A_QUERY):
        yield from connection.execute(query.group_by(*sort), {"ids": ids})


def _add_unlisted(
    connection: sa.Connection, file_id: int, sets: dict[str, Distinct], name_labels: list[str]
) -> None:
    for label, distinct in (sets | dict.fromkeys(name_labels, sets[BY_NAME])).items():
        unlisted = sa.select(search_keys.c.key).filter_by(file_id=file_id, label=label)
        for keys in connection.scalars(unlisted).partitions(KEYS_A_BATCH):
            distinct.add(np.array(keys, np.int64))


def _joined(fingerprints: sa.ColumnElement[str]) -> sa.Function[str]:
    """As one text: a row for each fact would take many times as long."""
    return sa.func.aggregate_strings(fingerprints, "")


def _with_unlisted(connection: sa.Connection, file_ids: Sequence[int]) -> set[int]:
    has_unlisted = IS_DOUBTFUL & files.c.keying.in_([Keying.UNLISTED, Keying.CUT])
    return set(connection.scalars(sa.select(files.c.id).where(has_unlisted))).intersection(file_ids)
