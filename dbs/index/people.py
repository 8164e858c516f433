"""About how many distinct people some files are about, and what they hold of them."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from dbs.index.records import SOMEONE, SOMEONE_IN_PRIVATE, Keying, Source
from dbs.index.tables import IS_DOUBTFUL, facts, files, search_keys

Selection = sa.ColumnElement[bool] | sa.Select[int]
Keys = NDArray[np.int64]

FINGERPRINT = np.dtype([("key", ">i8"), ("rest", "V4")])
BATCH = 10_000
MOST_LOOSE_KEYS = 4_000_000


@dataclass(frozen=True)
class Holding:
    label: str
    kind: str
    whose: str
    values: int
    files: int


def count_people(connection: sa.Connection, chosen: Selection, private: bool = False) -> int:
    """Across the files that meet a condition, or whose ids a query gives.

    A name in many files counts once. Where national IDs of one kind, or e-mail addresses with no
    name beside them, outnumber the names, they give the count. With `private`, only those count of
    whom there is a private detail. Dismissals play no part, nor do a document's properties.
    """
    fact, key = facts.c, search_keys.c
    is_personal = fact.whose == "private" if private else fact.whose != "organisation"
    is_identifier = (fact.label == "NATIONAL_ID") | (fact.label == "EMAIL") & (fact.people == "")
    sort_and_value = fact.label + " " + fact.kind + " " + fact.fingerprint
    query = (
        # As one text for each file: a row for each fact would take many times as long.
        sa.select(
            sa.func.group_concat(fact.people, ""),
            sa.func.group_concat(sort_and_value, "\n").filter(is_identifier),
        )
        .where(fact.file_id.in_(_ids(chosen)), is_personal, fact.source != Source.PROPERTIES)
        .group_by(fact.file_id)
    )
    named, identified = _Distinct(), dict[str, _Distinct]()
    for batch in connection.execute(query).partitions(BATCH):
        named.add(_keys("".join(people for people, _ in batch)))
        for sort, fingerprints in _by_sort("\n".join(lines for _, lines in batch if lines)).items():
            identified.setdefault(sort, _Distinct()).add(_keys("".join(fingerprints)))
    someone = [SOMEONE_IN_PRIVATE] if private else [SOMEONE, SOMEONE_IN_PRIVATE]
    counted = identified | dict.fromkeys(someone, named)
    for file_id, label in product(_with_unlisted(connection, chosen), counted):
        unlisted = sa.select(key.key).filter_by(file_id=file_id, label=label)
        for keys in connection.scalars(unlisted).partitions(BATCH):
            counted[label].add(np.array(keys, np.int64))
    return max(each.count() for each in [named, *identified.values()])


def holdings(connection: sa.Connection, chosen: Selection) -> list[Holding]:
    """Each sort of value that is someone's, private ones first, and contacts that may be."""
    fact = facts.c
    sort = (fact.label, fact.kind, fact.whose)
    may_be = (fact.whose == "nobody") & fact.label.in_(["EMAIL", "PHONE"])
    is_personal = fact.whose.in_(["work", "private"]) | may_be
    values = sa.func.count(fact.fingerprint.distinct())
    query = (
        sa.select(*sort, values, sa.func.count(fact.file_id.distinct()))
        .where(fact.file_id.in_(_ids(chosen)), is_personal)
        .group_by(*sort)
        .order_by(fact.whose != "private", values.desc(), *sort)
    )
    return [Holding(*row) for row in connection.execute(query)]


def lists_all(connection: sa.Connection, chosen: Selection) -> bool:
    """Whether the findings of these files hold all their values and people."""
    return not _with_unlisted(connection, chosen)


class _Distinct:
    """A set of keys at eight bytes each."""

    def __init__(self) -> None:
        self._parts, self._loose = [np.empty(0, np.int64)], 0

    def add(self, keys: Keys) -> None:
        self._parts.append(keys)
        self._loose += len(keys)
        if self._loose > MOST_LOOSE_KEYS:
            self.count()

    def count(self) -> int:
        keys = np.sort(np.concatenate(self._parts))
        self._parts, self._loose = [keys[np.diff(keys, prepend=keys[:1] - 1) != 0]], 0
        return len(self._parts[0])


def _keys(fingerprints: str) -> Keys:
    return np.frombuffer(bytes.fromhex(fingerprints), FINGERPRINT)["key"].astype(np.int64)


def _by_sort(lines: str) -> dict[str, list[str]]:
    fingerprints: dict[str, list[str]] = {}
    for line in lines.splitlines():
        sort, _, fingerprint = line.rpartition(" ")
        fingerprints.setdefault(sort, []).append(fingerprint)
    return fingerprints


def _ids(chosen: Selection) -> sa.Select[int]:
    return chosen if isinstance(chosen, sa.Select) else sa.select(files.c.id).where(chosen)


def _with_unlisted(connection: sa.Connection, chosen: Selection) -> set[int]:
    """There are seldom any, so the choice is looked at only then."""
    has_unlisted = IS_DOUBTFUL & files.c.keying.in_([Keying.UNLISTED, Keying.CUT])
    found = set(connection.scalars(_ids(has_unlisted)))
    return found and found.intersection(connection.scalars(_ids(chosen)))
