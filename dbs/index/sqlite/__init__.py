"""The index in an SQLite file. `dbs.index.backend` says what each function does."""

from dbs.index.sqlite.connecting import exists, reading, writing
from dbs.index.sqlite.locks import clear_lock, is_locked, lock
from dbs.index.sqlite.query import asking

__all__ = ["asking", "clear_lock", "exists", "is_locked", "lock", "reading", "writing"]
