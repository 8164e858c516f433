"""The first index: files, their facts, dismissals, and the public views."""

import sqlalchemy as sa
from alembic import op

from dbs.index.columns import ID, TEXT

revision = "0001"
down_revision = None

VIEWS = {
    "documents": """
        SELECT path, status, reason, level, score, people, reasons, level_before_dismissal, stale,
               language, format, size, modified, owner, exposure
        FROM _files""",
    "flagged": "SELECT * FROM documents WHERE level IN ('medium', 'high')",
    "findings": """
        SELECT path, label, NULLIF(kind, '') AS kind, masked, fingerprint, occurrences, location,
               confidence, whose
        FROM _facts JOIN _files ON _files.id = _facts.file_id""",
}


def upgrade() -> None:
    op.create_table("_properties", sa.Column("name", TEXT, primary_key=True), *_required("value"))
    op.create_table(
        "_files",
        sa.Column("id", ID, primary_key=True),
        sa.Column("path", TEXT, nullable=False, unique=True),
        sa.Column("folder", TEXT, nullable=False, index=True),
        *_required("status"),
        *_optional("reason", "language", "format", "owner", "stamp"),
        sa.Column("size", sa.BigInteger),
        sa.Column("modified", sa.DateTime),
        sa.Column("exposure", TEXT, nullable=False, server_default="unknown"),
        sa.Column("digest", TEXT, index=True),
        sa.Column("stale", sa.Boolean, nullable=False),
        sa.Column("score", sa.Integer, index=True),
        sa.Column("people", sa.Integer),
        *_optional("level", "reasons", "level_before_dismissal"),
    )
    op.create_table(
        "_facts",
        _belongs_to("file_id", "_files.id"),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("fingerprint", TEXT, nullable=False, index=True),
        *_required("label", "kind", "masked", "whose", "cue", "people", "location"),
        sa.Column("occurrences", sa.Integer, nullable=False),
        sa.Column("confidence", sa.Float, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "_dismissals",
        sa.Column("id", ID, primary_key=True),
        *_required("scope", "subject", "note"),
        sa.Column("created", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "_dismissed_values",
        _belongs_to("dismissal_id", "_dismissals.id"),
        sa.Column("fingerprint", TEXT, primary_key=True),
    )
    op.create_table(
        "_dismissed_files",
        _belongs_to("dismissal_id", "_dismissals.id"),
        *(sa.Column(name, TEXT, primary_key=True, index=True) for name in ("path", "digest")),
    )
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")


def _required(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, TEXT, nullable=False) for name in names]


def _optional(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, TEXT) for name in names]


def _belongs_to(name: str, parent: str) -> sa.Column[int]:
    return sa.Column(name, ID, sa.ForeignKey(parent, ondelete="CASCADE"), primary_key=True)
