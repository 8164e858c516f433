"""Sums up findings for reports in the database, since a drive has too many to fetch them all."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from dbs.index.files import holding
from dbs.index.listings import unindexed
from dbs.index.records import FilePart
from dbs.index.tables import Chosen, dismissed_values, facts, files

DISMISSED = sa.select(dismissed_values.c.fingerprint)


class FindingSort(NamedTuple):
    """All that a policy can tell findings apart by, and whether they are hidden."""

    label: str
    kind: str
    whose: str
    source: str
    hidden: bool


class Recurring(NamedTuple):
    """A value that stands in many files."""

    label: str
    kind: str
    whose: str
    masked: str
    fingerprint: str
    example: str  # a path
    files: int


def sample_findings(
    connection: sa.Connection, file_ids: Sequence[int], names: Collection[str], span: int
) -> Iterable[sa.Row[*tuple[Any, ...]]]:
    """Give undismissed findings with these labels or kinds: of each sort, a file's first ones.

    A row is the file's id, the sort, its number of values, and one's mask, place and occurrences.
    """
    group = facts.c["file_id", *FindingSort._fields]
    sorts = (
        sa.select(*group, sa.func.count().label("size"), sa.func.min(facts.c.number).label("first"))
        .where(facts.c.file_id.in_(file_ids), facts.c.label.in_(names) | facts.c.kind.in_(names))
        .where(facts.c.fingerprint.not_in(DISMISSED))
        .group_by(*group)
        .subquery()
    )
    is_near = facts.c.number.between(sorts.c.first, sorts.c.first + span)
    query = (
        sa.select(*group, sorts.c.size, *facts.c["masked", "location", "occurrences"])
        .join_from(sorts, facts, sa.and_(is_near, *(each == sorts.c[each.name] for each in group)))
        .where(facts.c.fingerprint.not_in(DISMISSED))
        .where(facts.c.file_id.in_(file_ids))  # again, or PostgreSQL reads the facts of all files
        .order_by(*facts.c["file_id", "number"])
    )
    return connection.execute(query).all()


def recurring_values(
    connection: sa.Connection,
    chosen: Chosen,
    sorts: Collection[tuple[str, str, str]],
    least_texts: int,
    most: int,
) -> list[Recurring]:
    """Give the undismissed values of these labels, kinds and owners that stand in most texts."""
    sort = facts.c["label", "kind", "whose"]
    text = unindexed(files.c.digest)
    one_of_each_text = sa.select(sa.func.min(files.c.id)).where(chosen).group_by(text)
    counts = facts.c.file_id.in_(one_of_each_text) & sa.tuple_(*sort).in_(sorts)
    frequent = (
        sa.select(facts.c.fingerprint)
        # A value in a file's name may be dismissed under another hash.
        .where(counts, facts.c.source != FilePart.FILE_NAME)
        .group_by(facts.c.fingerprint)
        .having(sa.func.count() >= least_texts, facts.c.fingerprint.not_in(DISMISSED))
        .order_by(sa.func.count().desc(), facts.c.fingerprint)
        .limit(most)
    )
    found = []
    for fingerprint in connection.scalars(frequent).all():
        example = sa.select(*sort, *facts.c["masked", "fingerprint"], files.c.path).join(files)
        example = example.where(chosen, facts.c.fingerprint == fingerprint)
        example = example.where(sa.tuple_(*sort).in_(sorts)).order_by(files.c.path, facts.c.number)
        first = connection.execute(example.limit(1)).one()
        holders = (
            sa.select(sa.func.count()).select_from(files).where(holding([fingerprint]), chosen)
        )
        found.append(Recurring._make([*first, connection.scalar(holders)]))
    return sorted(found, key=lambda value: -value.files)
