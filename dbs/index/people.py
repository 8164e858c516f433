"""Estimates how many distinct people some files are about, and what they hold of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from dbs.index.bulk import batches
from dbs.index.records import SOMEONE, SOMEONE_IN_PRIVATE, FilePart, Keying
from dbs.index.tables import IS_DOUBTFUL, facts, files, search_keys

HoldingKey = tuple[str, str, str]  # label, kind and whose
Keys = NDArray[np.int64]

FINGERPRINT = np.dtype([("key", ">i8"), ("rest", "V4")])
MOST_LOOSE_KEYS = 1_000_000
CONTACTS = ("EMAIL", "PHONE")
BY_NAME = "name"
FILES_A_QUERY = 500
KEYS_A_BATCH = 10_000


@dataclass(frozen=True)
class Holding:
    """How many distinct values of one sort some files hold, and how many files hold any."""

    label: str
    kind: str
    whose: str
    values: int
    files: int


class PeopleCount(NamedTuple):
    all: int
    with_private_details: int
    holdings: list[Holding]  # each sort of value that is someone's, and contacts that may be
    lists_all: bool  # or some files hold more values than `holdings` counts


InName = Callable[[str], str]  # from a value's fingerprint in content to the one in a file's name


class Distinct:
    """A set of keys at eight bytes each, for counting millions of them in little memory."""

    def __init__(self) -> None:
        self._parts, self._loose = [np.empty(0, np.int64)], 0

    def add(self, keys: Keys) -> None:
        self._parts.append(keys)
        self._loose += len(keys)
        if self._loose > max(MOST_LOOSE_KEYS, len(self._parts[0])):
            self.count()

    def count(self) -> int:
        keys = np.sort(np.concatenate(self._parts))
        self._parts, self._loose = [keys[np.diff(keys, prepend=keys[:1] - 1) != 0]], 0
        return len(self._parts[0])


def keys_of(fingerprints: str) -> Keys:
    """Give the short keys of fingerprints that stand one after another."""
    return np.frombuffer(bytes.fromhex(fingerprints), FINGERPRINT)["key"].astype(np.int64)


def fingerprints_in(fingerprints: str) -> set[str]:
    """Split fingerprints that stand one after another."""
    digits = 2 * FINGERPRINT.itemsize
    return {fingerprints[at : at + digits] for at in range(0, len(fingerprints), digits)}


class _Count:
    """Counts distinct values in file names and in content. Add those in file names first."""

    def __init__(self, in_name: InName | None) -> None:
        self.in_content = Distinct()
        self._only_in_names: set[str] = set()
        self._in_name = in_name

    def add(self, fingerprints: str, are_in_names: bool) -> None:
        if are_in_names:
            self._only_in_names |= fingerprints_in(fingerprints)
            return
        self.in_content.add(keys_of(fingerprints))
        if self._only_in_names and self._in_name:
            self._only_in_names.difference_update(map(self._in_name, fingerprints_in(fingerprints)))

    def count(self) -> int:
        return self.in_content.count() + len(self._only_in_names)


def count_people(
    connection: sa.Connection, file_ids: Sequence[int], in_name: InName | None = None
) -> PeopleCount:
    """Count the people in these files. A name in many of them counts once.

    Where national IDs of one kind, or e-mail addresses with no name beside them, outnumber the
    names, they give the count. Dismissals play no part, nor do a document's properties.
    Without `in_name`, what stands both in a file's name and in content counts twice.
    """
    new_count = partial(_Count, in_name)
    anyone, in_private = defaultdict[str, _Count](new_count), defaultdict[str, _Count](new_count)
    values, holders = defaultdict[HoldingKey, _Count](new_count), Counter[HoldingKey]()
    for in_names in (True, False):
        for label, kind, whose, names, identifiers, held, number in _sums(
            connection, file_ids, in_names
        ):
            for mark, joined in [(BY_NAME, names), (f"{label} {kind}", identifiers)]:
                if joined:
                    anyone[mark].add(joined, in_names)
                    if whose == "private":
                        in_private[mark].add(joined, in_names)
            if whose in ("work", "private") or (whose == "nobody" and label in CONTACTS):
                values[label, kind, whose].add(held or "", in_names)
                holders[label, kind, whose] += number
    with_unlisted = _with_unlisted(connection, file_ids)
    for file_id in with_unlisted:
        _add_unlisted(connection, file_id, anyone, [SOMEONE, SOMEONE_IN_PRIVATE])
        _add_unlisted(connection, file_id, in_private, [SOMEONE_IN_PRIVATE])
    holdings = [Holding(*sort, values[sort].count(), holders[sort]) for sort in sorted(values)]
    return PeopleCount(
        max(map(_Count.count, anyone.values()), default=0),
        max(map(_Count.count, in_private.values()), default=0),
        sorted(holdings, key=lambda each: (each.whose != "private", -each.values)),
        not with_unlisted,
    )


def _sums(
    connection: sa.Connection, file_ids: Sequence[int], in_names: bool
) -> Iterator[sa.Row[*tuple[Any, ...]]]:
    """Sum up the facts of a few neighbouring files at a time, which SQLite can sort in memory.

    The values are either those in the files' names or the others. Files count with the others.
    """
    fact = facts.c
    is_chosen = fact.source == FilePart.FILE_NAME if in_names else fact.source != FilePart.FILE_NAME
    sort, counts = fact["label", "kind", "whose"], is_chosen & (fact.source != FilePart.PROPERTIES)
    is_identifier = (fact.label == "NATIONAL_ID") | (fact.label == "EMAIL") & (fact.people == "")
    query = sa.select(
        *sort,
        _joined(fact.people).filter(counts),
        _joined(fact.fingerprint).filter(counts & is_identifier),
        _joined(fact.fingerprint).filter(is_chosen),
        sa.literal(0) if in_names else sa.func.count(fact.file_id.distinct()),
    ).where(is_chosen if in_names else sa.true())
    query = query.where(fact.file_id.in_(sa.bindparam("ids")), fact.whose != "organisation")
    for ids in batches(sorted(file_ids), FILES_A_QUERY):
        yield from connection.execute(query.group_by(*sort), {"ids": ids})


def _add_unlisted(
    connection: sa.Connection, file_id: int, sets: dict[str, _Count], name_labels: list[str]
) -> None:
    for label, count in (sets | dict.fromkeys(name_labels, sets[BY_NAME])).items():
        unlisted = sa.select(search_keys.c.key).filter_by(file_id=file_id, label=label)
        for keys in connection.scalars(unlisted).partitions(KEYS_A_BATCH):
            count.in_content.add(np.array(keys, np.int64))


def _joined(fingerprints: sa.ColumnElement[str]) -> sa.Function[str]:
    """Join fingerprints into one text, since a row for each would take many times as long."""
    return sa.func.aggregate_strings(fingerprints, "")


def _with_unlisted(connection: sa.Connection, file_ids: Sequence[int]) -> set[int]:
    has_unlisted = IS_DOUBTFUL & files.c.keying.in_([Keying.UNLISTED, Keying.CUT])
    return set(connection.scalars(sa.select(files.c.id).where(has_unlisted))).intersection(file_ids)
