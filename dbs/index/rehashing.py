"""Replaces the hashes that the first release stored. That takes the key, which no migration has."""

from collections.abc import Callable

import sqlalchemy as sa

from dbs.index.bulk import insert_rows
from dbs.index.records import KEY_DIGITS, FilePart, short_key
from dbs.index.tables import facts, held_values, properties, search_keys

NEEDS_CONVERSION = "needs conversion"

Rehash = Callable[[str], str]


def convert(connection: sa.Connection, in_name: Rehash, as_held: Rehash) -> None:
    """Give the values in file names hashes of their own, unless that has been done."""
    if connection.execute(properties.delete().filter_by(name=NEEDS_CONVERSION)).rowcount:
        _convert_facts(connection, in_name)
        _convert_search_keys(connection, in_name)
        rows = connection.execute(held_values.select()).all()
        connection.execute(held_values.delete())
        converted = ((number, as_held(value), audience) for number, value, audience in rows)
        insert_rows(connection, held_values, held_values.c.keys(), converted)


def _convert_facts(connection: sa.Connection, in_name: Rehash) -> None:
    query = sa.select(*facts.c["file_id", "number", "fingerprint", "people"])
    found = connection.execute(query.filter_by(source=FilePart.FILE_NAME)).all()
    rows = [
        {
            "file": file,
            "fact": fact,
            "fingerprint": in_name(fingerprint),
            "people": " ".join(map(in_name, people.split())),
        }
        for file, fact, fingerprint, people in found
    ]
    if rows:
        update = facts.update().filter_by(file_id=sa.bindparam("file"), number=sa.bindparam("fact"))
        connection.execute(update, rows)


def _convert_search_keys(connection: sa.Connection, in_name: Rehash) -> None:
    of_names = search_keys.c.location == FilePart.FILE_NAME
    found = connection.execute(search_keys.select().where(of_names)).all()
    connection.execute(search_keys.delete().where(of_names))
    rows = (
        (file, label, short_key(in_name(key.to_bytes(KEY_DIGITS // 2, signed=True).hex())), at)
        for file, label, key, at in found
    )
    insert_rows(connection, search_keys, search_keys.c.keys(), rows, keep_first=True)
