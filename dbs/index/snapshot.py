"""Reading the index for a long time, without holding up a scan or seeing half of its work."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from dbs.index.connecting import REVISION, reading, revision_of
from dbs.index.database import open_index


@contextmanager
def snapshot(path: Path) -> Iterator[sa.Connection]:
    """The index as it is now. It is only read, unless an older Drivesift made it."""
    with reading(path) as (connection, _):
        if revision_of(connection, path) != REVISION:
            with open_index(path):
                pass
        connection.exec_driver_sql("BEGIN")
        yield connection
