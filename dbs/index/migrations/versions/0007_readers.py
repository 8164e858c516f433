"""Each file's rights, and the accounts that they admit. The next scan fills them in."""

import sqlalchemy as sa
from alembic import op

from dbs.index.columns import ID, TEXT
from dbs.index.grants import grant_as_on_the_files

revision = "0007"
down_revision = "0006"

FLAGGED = "level IN ('medium', 'high')"
UNNAMED = """CASE
            WHEN unknown = '' THEN 'nobody'
            WHEN outcome IS NULL AND exposure = 'everyone' THEN 'everyone'
            ELSE 'unknown'
        END"""
VIEWS = {
    "documents": """
        SELECT path, status,
               NULLIF(SUBSTR(
                   COALESCE('; ' || reason || COALESCE(' (at ' || gap || ')', ''), '')
                   || COALESCE('; ' || setback, '') || COALESCE('; ' || unseen, ''), 3
               ), '') AS reason,
               level, score, people, reasons, level_before_dismissal,
               (stale OR unseen IS NOT NULL) AS stale,
               language, format, size, modified, owner, exposure, dismissed,
               (SELECT readers FROM _rights WHERE _rights.id = rights_id) AS readers
        FROM _files""",
    "flagged": f"SELECT * FROM documents WHERE {FLAGGED}",
    "access": f"""
        SELECT path, COALESCE(name, {UNNAMED}) AS principal, COALESCE(kind, {UNNAMED}) AS kind,
               _principals.id, members, _principals.readers,
               NULLIF(COALESCE(unknown, 'which accounts can read it'), '') AS unknown
        FROM _files
        LEFT JOIN _rights ON _rights.id = _files.rights_id
        LEFT JOIN _principals ON _principals.rights_id = _files.rights_id
        WHERE {FLAGGED}""",
    "readers": """
        SELECT path, name AS account, certain
        FROM _files
        JOIN _rights ON _rights.id = rights_id
        JOIN _readers ON _readers.list_id = _rights.list_id
        JOIN _accounts ON _accounts.id = account_id
        WHERE kind IN ('user', 'unknown')""",
}


def upgrade() -> None:
    op.add_column("_files", sa.Column("rights_id", sa.BigInteger))
    op.create_index("ix__files_rights_id", "_files", ["rights_id"])
    op.create_table(
        "_rights",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("realm", TEXT, nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("outcome", sa.BigInteger),
        sa.Column("readers", sa.Integer),
        sa.Column("reach", sa.Integer),
        sa.Column("users", sa.Integer),
        sa.Column("unknown", TEXT),
        sa.Column("list_id", sa.BigInteger, index=True),
    )
    op.create_table(
        "_principals",
        sa.Column(
            "rights_id", ID, sa.ForeignKey("_rights.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("id", TEXT, primary_key=True),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("members", sa.Integer),
        sa.Column("readers", sa.Integer),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "_accounts",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("realm", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
    )
    op.create_table(
        "_readers",
        sa.Column("list_id", sa.BigInteger, primary_key=True),
        sa.Column("account_id", sa.BigInteger, primary_key=True),
        sa.Column("certain", sa.Boolean, nullable=False),
        sqlite_with_rowid=False,
    )
    # PostgreSQL can add a column to a view, which keeps its grants and the views built on it.
    can_replace = op.get_context().dialect.name == "postgresql"
    if not can_replace:
        op.execute("DROP VIEW flagged")
        op.execute("DROP VIEW documents")
    for name, query in VIEWS.items():
        op.execute(f"CREATE {'OR REPLACE ' * can_replace}VIEW {name} AS {query}")
    tables = ["_rights", "_principals", "_accounts", "_readers"]
    grant_as_on_the_files(op.get_bind(), ["access", "readers", *tables])
