"""History, audits, alerts, and what running scans and watchers tell of themselves."""

import sqlalchemy as sa
from alembic import op

from dbs.index.columns import ID, TEXT

revision = "0003"
down_revision = "0002"

VIEWS = {
    # `event`: appeared, changed (its level), moved or went.
    # `cause`: NULL if the file itself is; else dismissal, policy or forgotten.
    "history": "SELECT path, time, event, level_before, level, moved_from, cause FROM _history",
    # `command`: scan or watch. `settings` and `unread` are JSON.
    "audits": "SELECT root, started, finished, version, settings, unread, command FROM _audits",
    "alerts": "SELECT id, time, root, message FROM _alerts",
}


def upgrade() -> None:
    op.create_table(
        "_history",
        sa.Column("number", ID, primary_key=True),
        sa.Column("path", TEXT, nullable=False, index=True),
        sa.Column("time", sa.DateTime, nullable=False, index=True),
        *_texts("event"),
        *_texts("level_before level moved_from cause", nullable=True),
    )
    op.create_table(
        "_audits",
        sa.Column("number", ID, primary_key=True),
        *_texts("root command version settings unread"),
        sa.Column("started", sa.DateTime, nullable=False),
        sa.Column("finished", sa.DateTime),
        sqlite_autoincrement=True,
    )
    op.create_table("_mounts", sa.Column("path", TEXT, primary_key=True))
    op.create_table("_claims", sa.Column("root", TEXT, primary_key=True), *_texts("command lock"))
    op.create_table(
        "_watches",
        sa.Column("root", TEXT, primary_key=True),
        sa.Column("since_ns", sa.BigInteger, nullable=False),
        sa.Column("is_summarised", sa.Boolean, nullable=False),
        sa.Column("heard", sa.DateTime, nullable=False),
        *_texts("mode troubles"),
        sa.Column("backlog", sa.Integer, nullable=False),
        sa.Column("last_walk", sa.DateTime),
    )
    op.create_table(
        "_alerts",
        sa.Column("number", ID, primary_key=True),
        *_texts("id root message"),
        sa.Column("time", sa.DateTime, nullable=False, index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "_deliveries",
        sa.Column("root", TEXT, primary_key=True),
        sa.Column("destination", TEXT, primary_key=True),
        sa.Column("number", ID, nullable=False),
    )
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")


def _texts(names: str, nullable: bool = False) -> list[sa.Column[str]]:
    return [sa.Column(name, TEXT, nullable=nullable) for name in names.split()]
