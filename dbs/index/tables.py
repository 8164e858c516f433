"""The private tables as they are today. A change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Date,
    DateTime,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    false,
    text,
)

from dbs.index.columns import ID

Chosen = ColumnElement[bool]  # a condition on the rows of `files`

metadata = MetaData()

properties = Table(
    "_properties",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

files = Table(
    "_files",
    metadata,
    Column("id", ID, primary_key=True),
    Column("path", Text, nullable=False, unique=True),
    Column("folder", Text, nullable=False, index=True),
    Column("status", Text, nullable=False),
    Column("reason", Text),
    Column("language", Text),
    Column("format", Text),
    Column("size", BigInteger),
    Column("modified", DateTime),
    Column("owner", Text),
    Column("exposure", Text, nullable=False, server_default="unknown"),
    Column("digest", Text, index=True),
    Column("stamp", Text),
    Column("stale", Boolean, nullable=False),
    Column("level", Text),
    Column("score", Integer, index=True),
    Column("people", Integer),
    Column("reasons", Text),
    Column("level_before_dismissal", Text),
    Column("gap", Text),
    Column("changed", Text),
    Column("inode", Text),
    Column("checksum", Text),
    Column("detection", Text),
    Column("used_ocr", Boolean, nullable=False, server_default=false()),
    Column("waits_for", Text, nullable=False, server_default=""),
    Column("setback", Text, key="last_error"),
    Column("failed_attempt", Text),
    Column("retry_at", DateTime),
    Column("unseen", Text),  # why the last walk did not come to it
    Column("keying", Text, nullable=False, server_default="listed"),
    Column("audience", Text, nullable=False, server_default="unknown"),
    Column("people_noted", Integer),  # the count from which growth is measured
    Column("dismissed", Boolean, nullable=False, server_default=false()),
    Column("unknown_language", Boolean, nullable=False, server_default=false()),
    Column("excluded", Boolean, nullable=False, server_default=false()),  # that is why it is unseen
    Column("kinds", Text),  # of data, one to a line
    Column("rights_id", BigInteger, index=True),
    Column("type", Text),
    Column("type_if_named", Text),
    Column("private_people", Integer),
    Column("state", Text, nullable=False, server_default="open"),  # read it through `states`
    Column("decision_id", BigInteger),  # of the decision that gave it that state
    Column("cause", Text),
)

# The few files of which the findings may not tell all. SQLite needs these very words in a query.
IS_DOUBTFUL = text(
    "(status NOT IN ('scanned', 'empty') OR stale OR unseen IS NOT NULL OR keying != 'listed')"
)
Index(
    "ix__files_doubtful",
    *files.c["status", "stale", "unseen", "keying", "path"],
    sqlite_where=IS_DOUBTFUL,
)
IS_DECIDED = text("state != 'open'")
Index("ix__files_decided", *files.c["state", "decision_id"], sqlite_where=IS_DECIDED)
IS_FLAGGED = text("level IN ('medium', 'high')")
# All that a selection asks and the queue ranks by, so that they read no row of the table.
Index(
    "ix__files_flagged",
    *files.c["cause", "level", "dismissed", "state", "decision_id", "exposure", "rights_id"],
    *files.c["people", "owner", "type", "modified", "kinds", "path"],
    sqlite_where=IS_FLAGGED,
)

facts = Table(
    "_facts",
    metadata,
    Column("file_id", ForeignKey(files.c.id, ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("label", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("masked", Text, nullable=False),
    Column("fingerprint", Text, nullable=False, index=True),
    Column("whose", Text, nullable=False),
    Column("cue", Text, nullable=False),
    Column("people", Text, nullable=False),
    Column("occurrences", Integer, nullable=False),
    Column("location", Text, nullable=False),
    Column("confidence", Float, nullable=False),
    Column("hidden", Boolean, nullable=False, server_default=false()),
    Column("source", Text, nullable=False, server_default="text"),
    sqlite_with_rowid=False,
)

search_keys = Table(
    "_search_keys",
    metadata,
    Column("file_id", ForeignKey(files.c.id, ondelete="CASCADE"), primary_key=True),
    Column("label", Text, primary_key=True),
    Column("key", BigInteger, primary_key=True, index=True),
    Column("location", Text, nullable=False),
    sqlite_with_rowid=False,
)

# A dismissal is a decision that something is a false alarm.
decisions = Table(
    "_decisions",
    metadata,
    Column("id", ID, primary_key=True),
    Column("scope", Text, nullable=False, index=True),
    Column("subject", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("created", DateTime, nullable=False),
    Column("copies", Boolean, nullable=False, server_default=false()),
    Column("decision", Text, nullable=False, server_default="false_alarm"),
    Column("author", Text),
    Column("until", Date, index=True),  # the last day of an approval
    Column("assignee", Text),
    Column("kinds", Text, nullable=False, server_default=""),  # of data that were approved
    Column("undone", DateTime),
    Column("undone_by", Text),
    sqlite_autoincrement=True,
)

# Each file as it was when it was decided on. Of the rows at one path, the last one counts.
decided_files = Table(
    "_decided_files",
    metadata,
    Column("id", ID, primary_key=True),
    Column("decision_id", ForeignKey(decisions.c.id), nullable=False),
    Column("path", Text, nullable=False, index=True),
    Column("folder", Text),
    Column("digest", Text),
    Column("level", Text),
    Column("people", Integer),
    Column("audience", Text, nullable=False),
    Column("ended", Text),  # why the decision no longer holds for this file
    Column("has_moved", Boolean, nullable=False, server_default=false()),  # to another row's path
    Index("ix__decided_files_decision", "decision_id", "path"),
)

reveals = Table(
    "_reveals",
    metadata,
    Column("number", ID, primary_key=True),
    Column("time", DateTime, nullable=False),
    Column("author", Text, nullable=False),
    Column("path", Text, nullable=False),
)

samples = Table(
    "_samples",
    metadata,
    Column("number", ID, primary_key=True),
    Column("seed", BigInteger, nullable=False),
    Column("created", DateTime, nullable=False),
    Column("folders", Text, nullable=False),  # in JSON
    Column("unread", Integer, nullable=False),  # files there that could not be drawn
)

sampled_files = Table(
    "_sampled_files",
    metadata,
    Column("sample_id", ForeignKey(samples.c.number), primary_key=True),
    Column("turn", Integer, primary_key=True),  # the order in which they are to be judged
    Column("path", Text, nullable=False),
    Column("digest", Text),
    Column("stratum", Text, nullable=False),
    Column("stratum_files", Integer, nullable=False),
    Column("is_sensitive", Boolean),
    Column("author", Text),
    Column("judged", DateTime),
)

dismissed_values = Table(
    "_dismissed_values",
    metadata,
    Column("dismissal_id", ForeignKey(decisions.c.id, ondelete="CASCADE"), primary_key=True),
    Column("fingerprint", Text, primary_key=True),
)

# All that a file or folder held when it was dismissed, and who could read each value then.
held_values = Table(
    "_held_values",
    metadata,
    Column("dismissal_id", ForeignKey(decisions.c.id, ondelete="CASCADE"), nullable=False),
    Column("hash", Text, nullable=False),
    Column("audience", Text, nullable=False),
    Index("ix__held_values_hash", "dismissal_id", "hash"),
)

dismissed_files = Table(
    "_dismissed_files",
    metadata,
    Column("dismissal_id", ForeignKey(decisions.c.id, ondelete="CASCADE"), primary_key=True),
    Column("path", Text, primary_key=True, index=True),
    Column("digest", Text, primary_key=True, index=True),
    Column("ended", Boolean, nullable=False, server_default=false()),  # by a wider audience
)

# Each distinct set of permissions. The columns from `outcome` on are NULL until it is evaluated.
rights = Table(
    "_rights",
    metadata,
    Column("id", ID, primary_key=True, autoincrement=False),  # a hash of the text
    Column("realm", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("outcome", BigInteger),  # a hash of all that follows, and of its principals
    Column("readers", Integer),
    Column("reach", Integer),
    Column("users", Integer),
    Column("unknown", Text),
    Column("list_id", BigInteger, index=True),
)

principals = Table(
    "_principals",
    metadata,
    Column("rights_id", ForeignKey(rights.c.id, ondelete="CASCADE"), primary_key=True),
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("members", Integer),
    Column("readers", Integer),
    sqlite_with_rowid=False,
)

accounts = Table(
    "_accounts",
    metadata,
    Column("id", ID, primary_key=True, autoincrement=False),  # a hash of its realm and its id there
    Column("realm", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
)

# Lists of accounts. All rights that admit the same ones share a list, whose id is its hash.
readers = Table(
    "_readers",
    metadata,
    Column("list_id", BigInteger, primary_key=True),
    Column("account_id", BigInteger, primary_key=True),
    Column("certain", Boolean, nullable=False),
    sqlite_with_rowid=False,
)
