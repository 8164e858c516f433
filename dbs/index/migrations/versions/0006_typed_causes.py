"""Columns for three facts that only the wording of a reason told before."""

import json

import sqlalchemy as sa
from alembic import op

from dbs.index.columns import TEXT

revision = "0006"
down_revision = "0005"

FLAGS = {
    "unknown_language": "reason LIKE 'mostly in a language that is not supported%'",
    "excluded": "unseen = 'skipped: excluded'",
}
WITH_DISMISSED_VALUES = """
    SELECT id, reasons FROM _files WHERE reasons LIKE '%Dismissed values are not counted'"""


def upgrade() -> None:
    for name, condition in FLAGS.items():
        flag = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column("_files", flag)
        op.execute(f"UPDATE _files SET {name} = TRUE WHERE {condition}")
    op.add_column("_files", sa.Column("counted_rules", TEXT))
    connection = op.get_bind()
    policy = connection.scalar(sa.text("SELECT value FROM _properties WHERE name = 'policy'"))
    rules = json.loads(policy)["rules"] if policy else []
    update = sa.text("UPDATE _files SET counted_rules = :numbers WHERE id = :id")
    for id_, reasons in connection.execute(sa.text(WITH_DISMISSED_VALUES)).all():
        numbers = (str(number) for number, rule in enumerate(rules) if rule["says"] in reasons)
        connection.execute(update, {"numbers": " ".join(numbers), "id": id_})
