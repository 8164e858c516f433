"""Looking at an index of either sort without Drivesift, as any user's tool would."""

import sqlite3
from contextlib import closing

from dbs.index.address import Server


def spelt_out(db):
    return db.secret_url if isinstance(db, Server) else str(db)


def plain_sql(db, query, *parameters):
    if isinstance(db, Server):
        import psycopg

        connection = psycopg.connect(db.secret_url, autocommit=True)
        query = query.replace("%", "%%").replace("?", "%s")
    else:
        connection = sqlite3.connect(db, isolation_level=None)
    with closing(connection):
        cursor = connection.execute(query, parameters)
        return cursor.fetchall() if cursor.description else []


def rows_of_every_table(db):
    listing = "SELECT name FROM sqlite_master WHERE type = 'table'"
    if isinstance(db, Server):
        listing = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
    return {name: plain_sql(db, f"SELECT * FROM {name}") for (name,) in plain_sql(db, listing)}
