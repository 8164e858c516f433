"""The errors of the index that a user can mend."""

ONLY_READS = "a query can only read"


class IndexUnusableError(Exception):
    """The database is missing, is not ours, or was made with another key."""


class QueryError(Exception):
    """A user's SQL was refused."""
