"""Reading the index for a long time, without holding up a scan or seeing half of its work."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from dbs.index.database import REVISION, _engine, _revision, open_index


@contextmanager
def snapshot(path: Path) -> Iterator[sa.Connection]:
    """The index as it is now. It is only read, unless an older Drivesift made it."""
    with _engine(path, "ro") as engine, engine.connect() as connection:
        if _revision(connection, path) != REVISION:
            with open_index(path):
                pass
        connection.exec_driver_sql("BEGIN")
        yield connection
