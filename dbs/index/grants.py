"""Lets the readers of a PostgreSQL index read what a migration adds to it."""

from collections.abc import Sequence

import sqlalchemy as sa

READERS = sa.text("""
    SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
    FROM pg_class, aclexplode(relacl)
    WHERE pg_class.oid = '_files'::regclass AND privilege_type = 'SELECT'""")


def grant_as_on_the_files(connection: sa.Connection, names: Sequence[str]) -> None:
    """Keep readers' rights, which PostgreSQL drops with a view and gives on no new table."""
    if connection.dialect.name == "postgresql":
        for reader in connection.scalars(READERS).all():
            grant = f"GRANT SELECT ON {', '.join(names)} TO {reader}"
            connection.exec_driver_sql(grant.replace("%", "%%"))
