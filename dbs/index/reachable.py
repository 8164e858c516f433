"""Finds the files that some accounts can read, by the readers that the last scan worked out."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index.records import AccountKind
from dbs.index.tables import Chosen, accounts, files, readers, rights

NO_RIGHTS = "which accounts can read it"


class StoredAccount(NamedTuple):
    id: int
    realm: str
    name: str
    kind: AccountKind


@dataclass(frozen=True)
class ReachableFile:
    path: str
    level: str  # before any dismissal
    people: int
    certain: bool


def list_accounts(connection: sa.Connection) -> list[StoredAccount]:
    rows = connection.execute(accounts.select().order_by(accounts.c.realm, accounts.c.name))
    return [StoredAccount(id_, realm, name, AccountKind(kind)) for id_, realm, name, kind in rows]


def readable_by(account_ids: Collection[int]) -> Chosen:
    """Choose the files that one of these accounts surely can read."""
    return _admitting(readers.c.account_id.in_(account_ids) & readers.c.certain)


def perhaps_readable_by(account_ids: Collection[int]) -> Chosen:
    """Choose those too of which it is not known."""
    is_evaluated = sa.exists().where(
        rights.c.id == files.c.rights_id, rights.c.outcome.is_not(None)
    )
    return _admitting(readers.c.account_id.in_(account_ids)) | ~is_evaluated


def count_unknowns(connection: sa.Connection, chosen: Chosen) -> dict[str, int]:
    """Count files by what could not be learnt of them. A file may count for several things."""
    with_rights = files.outerjoin(rights, rights.c.id == files.c.rights_id)
    # Through ids, or the subqueries of `chosen` would take this join's rights for their own.
    ids = sa.select(files.c.id).where(chosen).correlate(None)
    query = sa.select(rights.c.unknown, sa.func.count()).select_from(with_rights)
    counts: Counter[str] = Counter()
    for unknown, number in connection.execute(
        query.where(files.c.id.in_(ids)).group_by(rights.c.unknown)
    ):
        counts.update(dict.fromkeys((unknown or NO_RIGHTS).split("\n"), number))
    return dict(sorted(counts.items(), key=lambda each: (-each[1], each[0])))


def flagged_files(
    connection: sa.Connection, chosen: Chosen, certain: Chosen
) -> list[ReachableFile]:
    """Give the chosen files that are flagged or were dismissed: the certain and worst first."""
    level = files.c.level_before_dismissal
    query = sa.select(files.c.path, level, sa.func.coalesce(files.c.people, 0), certain)
    rows = connection.execute(query.where(chosen, level.in_(["medium", "high"])))
    found = (ReachableFile(*row[:-1], bool(row[-1])) for row in rows)
    return sorted(found, key=lambda it: (not it.certain, it.level != "high", -it.people, it.path))


def _admitting(reader: sa.ColumnElement[bool]) -> Chosen:
    has_reader = sa.exists().where(readers.c.list_id == rights.c.list_id, reader)
    return files.c.rights_id.is_not(None) & files.c.rights_id.in_(
        sa.select(rights.c.id).where(has_reader)
    )
