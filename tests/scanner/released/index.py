"""Loads the index that the first release made. `make_index.py` says what is in it."""

import sqlite3
from contextlib import closing

import sqlalchemy as sa

from dbs.index.address import Server
from dbs.index.database import backend_of
from dbs.index.revisions import upgrade
from tests.scanner.released.make_index import HERE, ROOT

KEY = HERE / "key"


def load_index(db, root):
    """As if it had been made of a drive at `root`."""
    script = (HERE / "index.sql").read_text("utf-8").replace(ROOT.as_posix(), root.as_posix())
    if not isinstance(db, Server):
        db.parent.mkdir(exist_ok=True)
        with closing(sqlite3.connect(db)) as connection:
            connection.executescript("PRAGMA journal_mode = WAL;" + script)
        return
    with (
        sa.create_engine("sqlite://", poolclass=sa.NullPool).connect() as source,
        backend_of(db).writing(db, create=True) as engine,
        engine.begin() as target,
    ):
        source.connection.executescript(script)
        (released := sa.MetaData()).reflect(source)
        upgrade(target, "0004")
        for table in released.sorted_tables:
            rows = source.execute(table.select()).mappings().all()
            if rows and table.name != "alembic_version":
                target.execute(table.insert(), rows)
                for serial in {"id", "number"} & {table.primary_key.columns[0].name}:
                    sequence = sa.func.pg_get_serial_sequence(table.name, serial)
                    target.execute(
                        sa.select(sa.func.setval(sequence, max(r[serial] for r in rows)))
                    )
