"""Tells an index from someone else's database, and runs the migrations."""

from pathlib import Path

import sqlalchemy as sa

from dbs.index.address import Address, Server
from dbs.index.errors import IndexUnusableError
from dbs.index.tables import properties

MIGRATIONS = Path(__file__).with_name("migrations")
REVISION = max(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
OF_ITS_OWN = ": it holds other tables, and an index needs a database or schema of its own"


def revision_of(connection: sa.Connection, db: Address, may_be_new: bool = False) -> str | None:
    """Give the index's revision, or None for an empty database that may become one."""
    tables = sa.inspect(connection).get_table_names()
    if not tables and may_be_new:
        return None
    if not tables and isinstance(db, Server):
        raise IndexUnusableError(f"no index at {db}")
    if not {properties.name, "alembic_version"} <= set(tables):
        raise IndexUnusableError(f"{db} is not a Drivesift index{OF_ITS_OWN if tables else ''}")
    revision: str = connection.exec_driver_sql("SELECT * FROM alembic_version").scalar_one()
    if revision > REVISION:
        raise IndexUnusableError(f"{db} was made by a newer Drivesift")
    return revision


def upgrade(connection: sa.Connection, revision: str = REVISION) -> None:
    from alembic import command, config  # slow to import, and seldom needed

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, revision)
