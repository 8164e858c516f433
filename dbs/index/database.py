"""Opening the index to write to it: privately, and at today's revision."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from dbs.index.connecting import MIGRATIONS, REVISION, engine_for, revision_of
from dbs.index.tables import properties


@contextmanager
def open_index(path: Path, create: bool = False) -> Iterator[sa.Engine]:
    """An engine whose transactions may write."""
    if create and not path.exists():
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600)
    if create and path.is_file() and path.stat().st_size == 0:
        path.chmod(0o600)  # SQLite gives its journal the same mode
    with engine_for(path, "mode=rw") as engine:
        with engine.connect() as connection:
            revision = revision_of(connection, path, may_be_new=create)
            for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
                connection.exec_driver_sql(f"PRAGMA {pragma}")
        # A writer takes the lock at once: one that has read first cannot wait for it.
        sa.event.listen(engine, "begin", lambda begun: begun.exec_driver_sql("BEGIN IMMEDIATE"))
        if revision != REVISION:
            _upgrade(engine)
        yield engine


def get_property(connection: sa.Connection, name: str) -> str | None:
    value: str | None = connection.scalar(sa.select(properties.c.value).filter_by(name=name))
    return value


def set_property(connection: sa.Connection, name: str, value: str) -> None:
    connection.execute(properties.delete().where(properties.c.name == name))
    connection.execute(properties.insert().values(name=name, value=value))


def _upgrade(engine: sa.Engine) -> None:
    from alembic import command, config  # slow to import, and seldom needed

    with engine.begin() as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(settings, "head")
