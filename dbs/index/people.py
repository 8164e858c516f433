"""About how many distinct people some files are about, and what they hold of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa

from dbs.index.distinct import Distinct, Keys, keys_of
from dbs.index.records import SOMEONE, SOMEONE_IN_PRIVATE, Keying, Source
from dbs.index.tables import IS_DOUBTFUL, facts, files, search_keys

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


def count_people(connection: sa.Connection, file_ids: Sequence[int]) -> People:
    """A name in many files counts once.

    Where national IDs of one kind, or e-mail addresses with no name beside them, outnumber the
    names, they give the count. Dismissals play no part, nor do a document's properties.
    """
    anyone, in_private = defaultdict[str, Distinct](Distinct), defaultdict[str, Distinct](Distinct)
    for sort, is_private, keys in _marks_of_people(connection, file_ids):
        anyone[sort].add(keys)
        if is_private:
            in_private[sort].add(keys)
    for file_id in _with_unlisted(connection, file_ids):
        _add_unlisted(connection, file_id, anyone, [SOMEONE, SOMEONE_IN_PRIVATE])
        _add_unlisted(connection, file_id, in_private, [SOMEONE_IN_PRIVATE])
    return People(
        *(max(map(Distinct.count, sets.values()), default=0) for sets in (anyone, in_private))
    )


def holdings(connection: sa.Connection, file_ids: Sequence[int]) -> list[Holding]:
    """Each sort of value that is someone's, private ones first, and contacts that may be."""
    fact = facts.c
    may_be = (fact.whose == "nobody") & fact.label.in_(["EMAIL", "PHONE"])
    columns = fact["label", "kind", "whose"]
    query = (
        sa.select(*columns, _joined(fact.fingerprint), sa.func.count(fact.file_id.distinct()))
        .where(fact.whose.in_(["work", "private"]) | may_be)
        .group_by(*columns)
    )
    values = defaultdict[tuple[str, str, str], Distinct](Distinct)
    holders = Counter[tuple[str, str, str]]()
    for label, kind, whose, fingerprints, number in _in_batches(connection, query, file_ids):
        values[label, kind, whose].add(keys_of(fingerprints))
        holders[label, kind, whose] += number
    found = [Holding(*sort, values[sort].count(), holders[sort]) for sort in sorted(values)]
    return sorted(found, key=lambda each: (each.whose != "private", -each.values))


def lists_all(connection: sa.Connection, file_ids: Sequence[int]) -> bool:
    """Whether the findings of these files hold all their values and people."""
    return not _with_unlisted(connection, file_ids)


def _marks_of_people(
    connection: sa.Connection, file_ids: Sequence[int]
) -> Iterator[tuple[str, bool, Keys]]:
    """The keys that tell people apart, with their sort and whether they go with private details."""
    fact = facts.c
    counts = (fact.whose != "organisation") & (fact.source != Source.PROPERTIES)
    is_private = fact.whose == "private"
    people = _joined(fact.people)
    names = sa.select(people.filter(is_private), people.filter(~is_private)).where(counts)
    for private, other in _in_batches(connection, names, file_ids):
        yield BY_NAME, True, keys_of(private or "")
        yield BY_NAME, False, keys_of(other or "")
    is_identifier = (fact.label == "NATIONAL_ID") | (fact.label == "EMAIL") & (fact.people == "")
    sort = fact["label", "kind", "whose"]
    identifiers = sa.select(*sort, _joined(fact.fingerprint)).where(is_identifier, counts)
    for label, kind, whose, joined in _in_batches(
        connection, identifiers.group_by(*sort), file_ids
    ):
        yield f"{label} {kind}", whose == "private", keys_of(joined)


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


def _in_batches(
    connection: sa.Connection, query: sa.Select[*tuple[Any, ...]], file_ids: Sequence[int]
) -> Iterator[sa.Row[*tuple[Any, ...]]]:
    """Over the facts of a few neighbouring files at a time, which SQLite can sort in memory."""
    query, ordered = query.where(facts.c.file_id.in_(sa.bindparam("ids"))), sorted(file_ids)
    for start in range(0, len(ordered), FILES_A_QUERY):
        yield from connection.execute(query, {"ids": ordered[start : start + FILES_A_QUERY]})


def _with_unlisted(connection: sa.Connection, file_ids: Sequence[int]) -> set[int]:
    has_unlisted = IS_DOUBTFUL & files.c.keying.in_([Keying.UNLISTED, Keying.CUT])
    return set(connection.scalars(sa.select(files.c.id).where(has_unlisted))).intersection(file_ids)
