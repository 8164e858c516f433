"""Hidden findings, the place of a gap, and what tells when a file is worth reading again."""

import sqlalchemy as sa
from alembic import op

from dbs.index.columns import TEXT

revision = "0002"
down_revision = "0001"

TEXT_COLUMNS = "gap changed inode sample detection setback failed_attempt unseen"
VIEWS = {
    "documents": """
        SELECT path, status,
               NULLIF(SUBSTR(
                   COALESCE('; ' || reason || COALESCE(' (at ' || gap || ')', ''), '')
                   || COALESCE('; ' || setback, '') || COALESCE('; ' || unseen, ''), 3
               ), '') AS reason,
               level, score, people, reasons, level_before_dismissal,
               (stale OR unseen IS NOT NULL) AS stale,
               language, format, size, modified, owner, exposure
        FROM _files""",
    "flagged": "SELECT * FROM documents WHERE level IN ('medium', 'high')",
    "findings": """
        SELECT path, label, NULLIF(kind, '') AS kind, masked, fingerprint, occurrences, location,
               confidence, whose, hidden, source
        FROM _facts JOIN _files ON _files.id = _facts.file_id""",
}


def upgrade() -> None:
    for name in reversed(VIEWS):
        op.execute(f"DROP VIEW {name}")
    for name in TEXT_COLUMNS.split():
        op.add_column("_files", sa.Column(name, TEXT))
    op.add_column("_files", sa.Column("retry_at", sa.DateTime))
    for table, flag, text, default in [
        ("_files", "used_ocr", "waits_for", ""),
        ("_facts", "hidden", "source", "text"),
    ]:
        op.add_column(table, sa.Column(flag, sa.Boolean, nullable=False, server_default=sa.false()))
        op.add_column(table, sa.Column(text, TEXT, nullable=False, server_default=default))
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
