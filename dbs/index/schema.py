"""Creates a new index. For SQLite the migrations' result is kept as SQL, as Alembic is slow.

After a change to them: python -m dbs.index.schema
"""

from pathlib import Path

import sqlalchemy as sa

from dbs.index.revisions import REVISION, upgrade

SCHEMA = Path(__file__).with_suffix(".sql")
HEADING = "-- Written by `python -m dbs.index.schema`.\n"
END = ";\n\n"
STATEMENTS = (
    "SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%' ORDER BY type = 'index', name"
)


def create_schema(connection: sa.Connection) -> None:
    if connection.dialect.name != "sqlite":
        upgrade(connection)
        return
    for statement in SCHEMA.read_text("utf-8").split(END):
        connection.exec_driver_sql(statement)


def migrated_schema() -> str:
    with sa.create_engine("sqlite://", poolclass=sa.NullPool).begin() as connection:
        upgrade(connection)
        statements = connection.exec_driver_sql(STATEMENTS).scalars().all()
    script = END.join([*statements, f"INSERT INTO alembic_version VALUES ('{REVISION}');"])
    return HEADING + "".join(line.rstrip() + "\n" for line in script.splitlines())


if __name__ == "__main__":
    SCHEMA.write_text(migrated_schema(), "utf-8", newline="\n")
