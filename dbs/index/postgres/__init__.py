"""The index in a PostgreSQL database. `dbs.index.backend` says what each function does."""

from dbs.index.postgres.connecting import exists, reading, writing
from dbs.index.postgres.locks import clear_lock, is_locked, lock
from dbs.index.postgres.query import asking

__all__ = ["asking", "clear_lock", "exists", "is_locked", "lock", "reading", "writing"]
