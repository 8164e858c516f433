"""Each file's type and state, and the decisions, reveals and samples of those who review them."""

import json
import re

import sqlalchemy as sa
from alembic import op

from dbs.index.columns import ID, TEXT
from dbs.index.grants import grant_as_on_the_files

revision = "0008"
down_revision = "0007"

HAS_RUN_OUT = "decision_id IN (SELECT id FROM _decisions WHERE until < CURRENT_DATE)"
CHANGED_VIEWS = {
    "documents": f"""
        SELECT path, status,
               NULLIF(SUBSTR(
                   COALESCE('; ' || reason || COALESCE(' (at ' || gap || ')', ''), '')
                   || COALESCE('; ' || setback, '') || COALESCE('; ' || unseen, ''), 3
               ), '') AS reason,
               level, score, people, reasons, level_before_dismissal,
               (stale OR unseen IS NOT NULL) AS stale,
               language, format, size, modified, owner, exposure, dismissed,
               (SELECT readers FROM _rights WHERE _rights.id = rights_id) AS readers,
               type,
               CASE WHEN state = 'approved' AND {HAS_RUN_OUT} THEN 'open' ELSE state END AS state,
               (SELECT assignee FROM _decisions WHERE _decisions.id = decision_id) AS assignee
        FROM _files""",
    "flagged": "SELECT * FROM documents WHERE level IN ('medium', 'high')",
    "dismissals": """
        SELECT id AS number, scope, subject, note, created, copies,
               CASE WHEN scope != 'value' THEN (
                   SELECT count(*) FROM _files WHERE dismissed AND path IN (
                       SELECT path FROM _dismissed_files
                       WHERE dismissal_id = _decisions.id AND NOT ended
                   )
               ) END AS files
        FROM _decisions WHERE decision = 'false_alarm' AND undone IS NULL""",
    "history": """
        SELECT path, time, event, level_before, level, moved_from, cause, dismissed_before,
               dismissed, exposure_before, exposure, people_before, people, state_before, state
        FROM _history""",
}
NEW_VIEWS = {
    "decisions": """
        SELECT _decisions.id AS number, decision, path, author, created, note, until, assignee,
               scope, subject, undone, undone_by, ended,
               (undone IS NULL AND (until IS NULL OR until >= CURRENT_DATE) AND (
                   scope = 'value' OR EXISTS (
                       SELECT 1 FROM _files
                       WHERE _files.path = _decided_files.path AND decision_id = _decisions.id
                   )
               )) AS in_force
        FROM _decisions LEFT JOIN _decided_files ON _decided_files.decision_id = _decisions.id""",
    "fixes": """
        SELECT number, action, author, created, path, state, changed, reason, result, quarantine
        FROM _fixes JOIN _fixed_files ON fix = number WHERE NOT is_note""",
    "legal_holds": "SELECT number, path, note, author, created, lifted, lifted_by FROM _holds",
    "reveals": "SELECT time, author, path FROM _reveals",
    "samples": """
        SELECT number, seed, created, stratum, stratum_files, turn, path, is_sensitive, author,
               judged
        FROM _samples JOIN _sampled_files ON sample_id = number""",
}


def upgrade() -> None:
    # PostgreSQL can add a column to a view, which keeps its grants and the views built on it.
    can_replace = op.get_context().dialect.name == "postgresql"
    if not can_replace:
        for name in reversed(CHANGED_VIEWS):
            op.execute(f"DROP VIEW {name}")
    op.add_column("_files", sa.Column("type", TEXT))
    op.add_column("_files", sa.Column("type_if_named", TEXT))
    tables = [*_add_decisions(), *_add_reveals(), *_add_samples(), *_add_fixes()]
    _add_kinds()
    _add_causes()
    op.add_column("_files", sa.Column("private_people", sa.Integer))
    for name in ("state_before", "state", "owner"):
        op.add_column("_history", sa.Column(name, TEXT))
    for name, query in (CHANGED_VIEWS | NEW_VIEWS).items():
        op.execute(f"CREATE {'OR REPLACE ' * can_replace}VIEW {name} AS {query}")
    grant_as_on_the_files(op.get_bind(), [*tables, *NEW_VIEWS])


def _add_decisions() -> list[str]:
    """Make the dismissals the first decisions: false alarms, with the numbers that they have."""
    op.rename_table("_dismissals", "_decisions")
    for column in (
        sa.Column("decision", TEXT, nullable=False, server_default="false_alarm"),
        sa.Column("author", TEXT),
        sa.Column("until", sa.Date),
        sa.Column("assignee", TEXT),
        sa.Column("kinds", TEXT, nullable=False, server_default=""),
        sa.Column("undone", sa.DateTime),
        sa.Column("undone_by", TEXT),
    ):
        op.add_column("_decisions", column)
    op.create_index("ix__decisions_scope", "_decisions", ["scope"])
    op.create_index("ix__decisions_until", "_decisions", ["until"])
    op.create_table(
        "_decided_files",
        sa.Column("id", ID, primary_key=True),
        sa.Column("decision_id", ID, sa.ForeignKey("_decisions.id"), nullable=False),
        sa.Column("path", TEXT, nullable=False),
        sa.Column("folder", TEXT),
        sa.Column("digest", TEXT),
        sa.Column("level", TEXT),
        sa.Column("people", sa.Integer),
        sa.Column("audience", TEXT, nullable=False),
        sa.Column("ended", TEXT),
        sa.Column("has_moved", sa.Boolean, nullable=False, server_default=sa.false()),
    )
    # PostgreSQL's B-trees refuse a long path. SQLite would not choose well between two indexes.
    op.create_index("ix__decided_files_path", "_decided_files", ["path"], postgresql_using="spgist")
    columns = ["decision_id", "path"] if op.get_bind().dialect.name == "sqlite" else ["decision_id"]
    op.create_index("ix__decided_files_decision", "_decided_files", columns)
    op.add_column("_files", sa.Column("state", TEXT, nullable=False, server_default="open"))
    op.add_column("_files", sa.Column("decision_id", sa.BigInteger))
    op.execute("""
        INSERT INTO _decided_files (decision_id, path, digest, level, audience)
        SELECT dismissal_id, path, _files.digest, level_before_dismissal,
               COALESCE(audience, 'unknown')
        FROM (SELECT DISTINCT dismissal_id, path FROM _dismissed_files) AS members
        LEFT JOIN _files USING (path) ORDER BY dismissal_id, path""")
    op.execute("""
        UPDATE _files SET state = 'false_alarm', decision_id = (
            SELECT min(dismissal_id) FROM _dismissed_files
            WHERE _dismissed_files.path = _files.path AND NOT ended AND counted_rules IS NULL
        ) WHERE dismissed""")
    is_decided = sa.text("state != 'open'")
    op.create_index(
        "ix__files_decided", "_files", ["state", "decision_id"], sqlite_where=is_decided
    )
    return ["_decided_files"]


def _add_kinds() -> None:
    """Give every file the kinds of data that give it its level, which its reasons begin with."""
    op.execute("ALTER TABLE _files RENAME COLUMN counted_rules TO kinds")
    connection = op.get_bind()
    policy = connection.scalar(sa.text("SELECT value FROM _properties WHERE name = 'policy'"))
    rules = json.loads(policy)["rules"] if policy else []
    flagging = {rule["says"] for rule in rules if rule["level"] in ("medium", "high")}
    names = sorted({re.escape(rule["says"]) for rule in rules}, key=len, reverse=True)
    kind = re.compile(rf"^({'|'.join(names)})(?=$| \(| at |:)", re.MULTILINE)
    page = sa.text("SELECT id, reasons FROM _files WHERE id > :last ORDER BY id LIMIT 10000")
    update, last = sa.text("UPDATE _files SET kinds = :kinds WHERE id = :id"), -1
    op.execute("UPDATE _files SET kinds = NULL WHERE kinds IS NOT NULL")
    while rows := connection.execute(page, {"last": last}).all():
        changes = []
        for last, reasons in rows:
            if found := list(dict.fromkeys(filter(None, kind.findall(reasons or "")))):
                telling = [each for each in found if each in flagging] or found
                changes.append({"id": last, "kinds": "\n".join(telling)})
        if changes:
            connection.execute(update, changes)


def _add_causes() -> None:
    """Until a flagged file is read again, only its copies are known to share its cause."""
    is_flagged = sa.text("level IN ('medium', 'high')")
    op.add_column("_files", sa.Column("cause", TEXT))
    op.execute(f"UPDATE _files SET cause = COALESCE(digest, path) WHERE {is_flagged}")
    columns = ["cause", "level", "dismissed", "state", "decision_id", "exposure", "rights_id"]
    if op.get_context().dialect.name == "sqlite":  # PostgreSQL limits the length of an entry
        columns += ["people", "owner", "type", "modified", "kinds", "path"]
    op.create_index(
        "ix__files_flagged", "_files", columns, sqlite_where=is_flagged, postgresql_where=is_flagged
    )


def _add_fixes() -> list[str]:
    op.create_table(
        "_fixes",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("action", TEXT, nullable=False),
        sa.Column("author", TEXT, nullable=False),
        sa.Column("created", sa.DateTime, nullable=False),
        sa.Column("token", TEXT, nullable=False),
        sa.Column("request", TEXT, nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("decision", sa.BigInteger),
    )
    op.create_table(
        "_fixed_files",
        sa.Column("fix", sa.Integer, sa.ForeignKey("_fixes.number"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("path", TEXT, nullable=False),
        sa.Column("quarantine", TEXT, nullable=False),
        sa.Column("state", TEXT, nullable=False),
        sa.Column("reason", TEXT),
        sa.Column("result", TEXT),
        sa.Column("is_note", sa.Boolean, nullable=False),
        sa.Column("companions", sa.JSON, nullable=False),
        sa.Column("seen", TEXT, nullable=False),
        sa.Column("steps", TEXT, nullable=False),
        sa.Column("is_settled", sa.Boolean, nullable=False),
        sa.Column("changed", sa.DateTime, nullable=False),
    )
    for name in ("path", "result"):  # a B-tree takes no very long path
        op.create_index(
            f"ix__fixed_files_{name}", "_fixed_files", [name], postgresql_using="spgist"
        )
    op.create_table(
        "_holds",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("path", TEXT, nullable=False),
        sa.Column("note", TEXT, nullable=False),
        sa.Column("author", TEXT, nullable=False),
        sa.Column("created", sa.DateTime, nullable=False),
        sa.Column("lifted", sa.DateTime),
        sa.Column("lifted_by", TEXT),
    )
    op.create_table(
        "_held_files",
        sa.Column("hold", sa.Integer, sa.ForeignKey("_holds.number"), nullable=False),
        sa.Column("path", TEXT, nullable=False),
        sa.Column("id", ID, primary_key=True),
    )
    op.create_index("ix__held_files_path", "_held_files", ["path"], postgresql_using="spgist")
    return ["_fixes", "_fixed_files", "_holds", "_held_files"]


def _add_reveals() -> list[str]:
    op.create_table(
        "_reveals",
        sa.Column("number", ID, primary_key=True),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("author", TEXT, nullable=False),
        sa.Column("path", TEXT, nullable=False),
    )
    return ["_reveals"]


def _add_samples() -> list[str]:
    op.create_table(
        "_samples",
        sa.Column("number", ID, primary_key=True),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("created", sa.DateTime, nullable=False),
        sa.Column("folders", TEXT, nullable=False),
        sa.Column("unread", sa.Integer, nullable=False),
    )
    op.create_table(
        "_sampled_files",
        sa.Column("sample_id", ID, sa.ForeignKey("_samples.number"), primary_key=True),
        sa.Column("turn", sa.Integer, primary_key=True),
        sa.Column("path", TEXT, nullable=False),
        sa.Column("digest", TEXT),
        sa.Column("stratum", TEXT, nullable=False),
        sa.Column("stratum_files", sa.Integer, nullable=False),
        sa.Column("is_sensitive", sa.Boolean),
        sa.Column("author", TEXT),
        sa.Column("judged", sa.DateTime),
    )
    return ["_samples", "_sampled_files"]
