"""The keyed hashes by which `find` knows a person, beyond those of the findings."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

# `occurrences > 0` always holds. Without it SQLite reads all findings in the order of their
# fingerprints, taking that for cheaper, though it is many times slower.
FINDINGS = """
    SELECT path, label, NULLIF(kind, '') AS kind, masked, fingerprint, occurrences, location,
           confidence, whose, hidden, source
    FROM _facts, _files WHERE occurrences > 0 AND _files.id = _facts.file_id"""


def upgrade() -> None:
    op.execute("DROP VIEW findings")
    op.execute(f"CREATE VIEW findings AS {FINDINGS}")
    op.add_column("_files", sa.Column("keying", sa.Text, nullable=False, server_default="listed"))
    op.execute("UPDATE _files SET keying = 'outdated' WHERE digest IS NOT NULL")
    op.create_index(
        "ix__files_doubtful",
        "_files",
        ["status", "stale", "unseen", "keying", "path"],
        sqlite_where=sa.text(
            "(status NOT IN ('scanned', 'empty') OR stale OR unseen IS NOT NULL"
            " OR keying != 'listed')"
        ),
    )
    op.create_table(
        "_search_keys",
        sa.Column(
            "file_id", sa.Integer, sa.ForeignKey("_files.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("label", sa.Text, primary_key=True),
        sa.Column("key", sa.BigInteger, primary_key=True, index=True),
        sa.Column("location", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
