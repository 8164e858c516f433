"""Stores each distinct set of permissions once, with the accounts that it admits."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b

import sqlalchemy as sa

from dbs.index.bulk import batches, insert_rows
from dbs.index.records import Principal, ReaderList, Readership, realm_of
from dbs.index.tables import Chosen, accounts, files, principals, readers, rights

IS_USED = sa.exists().where(files.c.rights_id == rights.c.id)
SET_OUTCOME = rights.update().where(rights.c.id == sa.bindparam("at"))


@lru_cache(maxsize=10_000)
def rights_id(text: str) -> int | None:
    return _hash(text) if text else None


def add_rights(connection: sa.Connection, texts: Iterable[str]) -> None:
    rows = ((rights_id(text), realm_of(text), text) for text in set(texts) if text)
    insert_rows(connection, rights, ["id", "realm", "text"], rows, keep_first=True)


def text_of(connection: sa.Connection, id_: int | None) -> str:
    return connection.scalar(sa.select(rights.c.text).filter_by(id=id_)) or ""


def realms(connection: sa.Connection, only_with_new: bool) -> Sequence[str]:
    query = sa.select(rights.c.realm).distinct()
    return connection.scalars(query.filter_by(outcome=None) if only_with_new else query).all()


def used_in(connection: sa.Connection, realm: str) -> Sequence[str]:
    """Give the texts of a realm's rights that some file has."""
    query = sa.select(rights.c.text).filter_by(realm=realm).where(IS_USED)
    return connection.scalars(query).all()


def readerships(connection: sa.Connection, chosen: Chosen) -> dict[int | None, Readership]:
    """Give the readers of the chosen files, by the id of their rights."""
    is_chosen = rights.c.id.in_(sa.select(files.c.rights_id).where(chosen))
    named = defaultdict(list)
    query = sa.select(principals.c.rights_id, *principals.c[Principal._fields]).join(rights)
    for id_, *principal in connection.execute(query.where(is_chosen)):
        named[id_].append(Principal(*principal))
    query = sa.select(*rights.c["id", "readers", "reach", "users", "unknown"])
    rows = connection.execute(query.where(is_chosen, rights.c.outcome.is_not(None)))
    return {
        id_: Readership(number, reach, users, tuple(unknown.splitlines()), tuple(named[id_]))
        for id_, number, reach, users, unknown in rows
    }


def set_accounts(
    connection: sa.Connection, realm: str, users: Iterable[tuple[str, str, str]]
) -> None:
    """Replace a realm's users, which are given by id, name and kind."""
    rows = {(_hash((realm, id_)), realm, name, kind) for id_, name, kind in users}
    if rows != set(map(tuple, connection.execute(accounts.select().filter_by(realm=realm)))):
        connection.execute(accounts.delete().filter_by(realm=realm))
        insert_rows(connection, accounts, accounts.c.keys(), rows)


def set_readers(
    connection: sa.Connection, realm: str, found: Mapping[str, tuple[Readership, ReaderList]]
) -> None:
    """Store who passes the rights with these texts. Only what has changed is written."""
    known = sa.select(*rights.c["text", "id", "outcome", "list_id"]).filter_by(realm=realm)
    stored = connection.execute(known).all()
    lists: dict[int, int] = {}  # ids by the identity of a list, which is long and often shared
    old_lists = {row.list_id for row in stored}
    for text, id_, outcome, _ in stored:
        if text not in found:  # it is unused, or another process has just added it
            continue
        readership, listed = found[text]
        if (list_id := lists.get(id(listed))) is None:
            list_id = lists[id(listed)] = _hash((realm, listed))
            if list_id not in old_lists:
                rows = ((list_id, _hash((realm, who)), certain) for who, certain in listed)
                insert_rows(connection, readers, readers.c.keys(), rows, keep_first=True)
        if (latest := _hash((readership, list_id))) != outcome:
            _set_outcome(connection, id_, readership, latest, list_id)
    connection.execute(rights.delete().filter_by(realm=realm).where(~IS_USED))
    kept = connection.scalars(sa.select(rights.c.list_id).filter_by(realm=realm))
    for batch in batches(old_lists - set(kept) - {None}):
        connection.execute(readers.delete().where(readers.c.list_id.in_(batch)))


def _set_outcome(
    connection: sa.Connection, id_: int, found: Readership, outcome: int, list_id: int
) -> None:
    counts = {"readers": found.readers, "reach": found.reach, "users": found.users}
    others = {"unknown": "\n".join(found.unknown), "outcome": outcome, "list_id": list_id}
    connection.execute(SET_OUTCOME, counts | others | {"at": id_})
    connection.execute(principals.delete().filter_by(rights_id=id_))
    rows = ((id_, *each) for each in found.principals)
    insert_rows(connection, principals, ["rights_id", *Principal._fields], rows)


def _hash(value: object) -> int:
    return int.from_bytes(blake2b(ascii(value).encode(), digest_size=8).digest(), signed=True)
