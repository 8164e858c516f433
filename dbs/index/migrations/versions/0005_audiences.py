"""Who can read each file, dismissals that are tied to a place, and more events in the history."""

import os

import sqlalchemy as sa
from alembic import op

from dbs.index.columns import ID, TEXT
from dbs.index.grants import grant_as_on_the_files

revision = "0005"
down_revision = "0004"

FLAGGED = "('medium', 'high')"
VIEWS = {
    "documents": """
        SELECT path, status,
               NULLIF(SUBSTR(
                   COALESCE('; ' || reason || COALESCE(' (at ' || gap || ')', ''), '')
                   || COALESCE('; ' || setback, '') || COALESCE('; ' || unseen, ''), 3
               ), '') AS reason,
               level, score, people, reasons, level_before_dismissal,
               (stale OR unseen IS NOT NULL) AS stale,
               language, format, size, modified, owner, exposure, dismissed
        FROM _files""",
    "flagged": f"SELECT * FROM documents WHERE level IN {FLAGGED}",
    "history": """
        SELECT path, time, event, level_before, level, moved_from, cause, dismissed_before,
               dismissed, exposure_before, exposure, people_before, people
        FROM _history""",
}
DISMISSALS = """
    SELECT id AS number, scope, subject, note, created, copies,
           CASE WHEN scope != 'value' THEN (
               SELECT count(*) FROM _files WHERE dismissed AND path IN (
                   SELECT path FROM _dismissed_files
                   WHERE dismissal_id = _dismissals.id AND NOT ended
               )
           ) END AS files
    FROM _dismissals"""

OF_PATHS = "dismissal_id IN (SELECT id FROM _dismissals WHERE scope != 'value')"
# Until the key is at hand, `hash` holds the plain fingerprint.
HELD_VALUES = f"""
    INSERT INTO _held_values (dismissal_id, hash, audience)
    SELECT member.dismissal_id, _facts.fingerprint, _files.exposure
    FROM _dismissed_files AS member
    JOIN _files ON _files.path = member.path
    JOIN _facts ON _facts.file_id = _files.id
    JOIN _dismissed_values AS held
        ON held.dismissal_id = member.dismissal_id AND held.fingerprint = _facts.fingerprint
    UNION SELECT dismissal_id, fingerprint, 'owner' FROM _dismissed_values WHERE {OF_PATHS}"""
# A copy that is gone must not leave a place in which a later one is covered.
GONE_COPIES = """
    DELETE FROM _dismissed_files
    WHERE NOT EXISTS (SELECT 1 FROM _files WHERE _files.path = _dismissed_files.path)
    AND NOT EXISTS (
        SELECT 1 FROM _dismissals WHERE id = dismissal_id
        AND subject || :separator = substr(path || :separator, 1, length(subject) + 1)
    )"""


def upgrade() -> None:
    for name in reversed(VIEWS):
        op.execute(f"DROP VIEW {name}")
    _change_files()
    _change_dismissals()
    _change_history()
    op.create_table(
        "_refusals",
        sa.Column(
            "number", ID, sa.ForeignKey("_alerts.number", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("destination", TEXT, primary_key=True),
    )
    op.execute(
        "INSERT INTO _properties SELECT 'needs conversion', '' FROM _properties WHERE name = 'key'"
    )
    for name, query in (VIEWS | {"dismissals": DISMISSALS}).items():
        op.execute(f"CREATE VIEW {name} AS {query}")
    grant_as_on_the_files(op.get_bind(), [*VIEWS, "dismissals", "_held_values", "_refusals"])


def _change_files() -> None:
    op.execute("ALTER TABLE _files RENAME COLUMN sample TO checksum")
    op.add_column("_files", sa.Column("audience", TEXT, nullable=False, server_default="unknown"))
    op.add_column("_files", sa.Column("people_noted", sa.Integer))
    _add_flag("_files", "dismissed")
    op.execute(f"""
        UPDATE _files SET
            checksum = NULL,
            audience = exposure,
            people_noted = CASE WHEN keying = 'listed' THEN people END,
            dismissed = level_before_dismissal IS NOT NULL AND (
                reasons LIKE 'Dismissed as harmless%'
                OR level_before_dismissal IN {FLAGGED} AND COALESCE(level, '') NOT IN {FLAGGED}
            )""")


def _change_dismissals() -> None:
    _add_flag("_dismissals", "copies")
    _add_flag("_dismissed_files", "ended")
    op.create_table(
        "_held_values",
        sa.Column(
            "dismissal_id", ID, sa.ForeignKey("_dismissals.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("hash", TEXT, nullable=False),
        sa.Column("audience", TEXT, nullable=False),
    )
    op.create_index("ix__held_values_hash", "_held_values", ["dismissal_id", "hash"])
    op.execute(sa.text(GONE_COPIES).bindparams(separator=os.sep))
    op.execute(HELD_VALUES)
    op.execute(f"DELETE FROM _dismissed_values WHERE {OF_PATHS}")


def _change_history() -> None:
    for ending, other in [("_before", "level"), ("", "level_before")]:
        op.add_column("_history", sa.Column(f"exposure{ending}", TEXT))
        op.add_column("_history", sa.Column(f"people{ending}", sa.Integer))
        _add_flag("_history", f"dismissed{ending}")
        op.execute(f"""
            UPDATE _history SET dismissed{ending} = TRUE
            WHERE cause = 'dismissal' AND {other} IN {FLAGGED}
            AND COALESCE(level{ending}, '') NOT IN {FLAGGED}""")


def _add_flag(table: str, name: str) -> None:
    op.add_column(table, sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
