"""The keyed hashes by which `find` knows a person, beyond those of the findings."""

import sqlalchemy as sa
from alembic import op

from dbs.index.columns import ID, TEXT

revision = "0004"
down_revision = "0003"

# `occurrences > 0` always holds. Without it SQLite reads all findings in the order of their
# fingerprints, taking that for cheaper, though it is many times slower.
FINDINGS = """
    SELECT path, label, NULLIF(kind, '') AS kind, masked, fingerprint, occurrences, location,
           confidence, whose, hidden, source
    FROM _facts, _files WHERE occurrences > 0 AND _files.id = _facts.file_id"""
DOUBTFUL = (
    "(status NOT IN ('scanned', 'empty') OR stale OR unseen IS NOT NULL OR keying != 'listed')"
)


def upgrade() -> None:
    op.execute("DROP VIEW findings")
    op.execute(f"CREATE VIEW findings AS {FINDINGS}")
    op.add_column("_files", sa.Column("keying", TEXT, nullable=False, server_default="listed"))
    op.execute("UPDATE _files SET keying = 'outdated' WHERE digest IS NOT NULL")
    op.create_index(
        "ix__files_doubtful",
        "_files",
        ["status", "stale", "unseen", "keying", "path"],
        sqlite_where=sa.text(DOUBTFUL),
    )
    op.create_table(
        "_search_keys",
        sa.Column("file_id", ID, sa.ForeignKey("_files.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("label", TEXT, primary_key=True),
        sa.Column("key", sa.BigInteger, primary_key=True, index=True),
        sa.Column("location", TEXT, nullable=False),
        sqlite_with_rowid=False,
    )
    if op.get_context().dialect.name == "postgresql":  # no such index stops at an earlier revision
        _allow_long_paths()


def _allow_long_paths() -> None:
    """PostgreSQL's B-trees refuse a value of more than 2,700 bytes. Its radix trees take any."""
    op.execute("ALTER TABLE _files DROP CONSTRAINT _files_path_key")
    op.execute(
        "ALTER TABLE _files ADD CONSTRAINT _files_path_key EXCLUDE USING spgist (path WITH =)"
    )
    for table, column in [("_files", "folder"), ("_history", "path"), ("_dismissed_files", "path")]:
        op.drop_index(f"ix_{table}_{column}")
        op.create_index(f"ix_{table}_{column}", table, [column], postgresql_using="spgist")
    op.drop_index("ix__files_doubtful")
    op.create_index("ix__files_doubtful", "_files", ["keying"], postgresql_where=sa.text(DOUBTFUL))
    # Writers take turns and look before they add a row, so these keys were only a safeguard.
    for table in (
        "_properties",
        "_mounts",
        "_claims",
        "_watches",
        "_deliveries",
        "_dismissed_files",
    ):
        op.execute(f"ALTER TABLE {table} DROP CONSTRAINT {table}_pkey, REPLICA IDENTITY FULL")
