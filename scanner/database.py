"""Opens the index's database and the key that it was made with, for `Index` and for scans."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from dbs.index.address import Address
from dbs.index.backend import Answer
from dbs.index.database import (
    backend_of,
    get_property,
    open_index,
    run_query,
    set_property,
    snapshot,
)
from dbs.index.errors import IndexUnusableError, QueryError
from dbs.index.files import spelling_of
from dbs.index.rehashing import convert
from scanner.errors import UsageError
from scanner.keys import Key, create_key, read_key
from scanner.settings import Settings
from scanner.sources.local.mounts import NETWORK, file_system

KEY_NAME = "key"


@contextmanager
def keyed_index(settings: Settings, create: bool = False) -> Iterator[tuple[sa.Engine, Key]]:
    """Open the index for writing, and give its key with it."""
    if isinstance(settings.db, Path) and (kind := file_system(settings.db.resolve())) in NETWORK:
        raise UsageError(
            f"the index {settings.db} is on a network mount ({kind}), where SQLite's locks and "
            "shared memory do not hold and it would be damaged: give --db a path on a local disk"
        )
    with _as_usage_error(), open_index(settings.db, create) as engine:
        with engine.begin() as connection:
            key = _adopted_key(connection, settings)
            convert(connection, key.in_name, key.held)
        yield engine, key


@contextmanager
def read_index(db: Address) -> Iterator[sa.Connection]:
    """Open a snapshot of the index for reading, which needs no key."""
    with _as_usage_error(), snapshot(db) as connection:
        yield connection


@contextmanager
def query_index(db: Address, sql: str, parameters: Sequence[object]) -> Iterator[Answer]:
    """Run a user's SQL, which can only read, and give its column names and rows."""
    with _as_usage_error(), run_query(db, sql, parameters) as answer:
        yield answer


def index_exists(db: Address) -> bool:
    with _as_usage_error():
        return backend_of(db).exists(db)


def as_indexed(db: Address, path: str) -> str:
    """Spell a path on an SMB server, which ignores letter case, as the index does."""
    share = re.match(r"smb://[^/]+/[^/]+(?=/)", path)
    if not (share and index_exists(db)):
        return path
    with read_index(db) as connection:
        return spelling_of(connection, path, share[0])


def own_files(settings: Settings) -> Callable[[str], bool]:
    """Make a test for Drivesift's own files, which a scan skips even if they lie below a root."""
    others = {str(path.resolve()) for path in (settings.key_file, settings.alerts.file) if path}
    if not isinstance(settings.db, Path):
        return others.__contains__
    index = re.compile(re.escape(str(settings.db.resolve())) + r"(-wal|-shm|-journal|-lock-\w+)?")
    return lambda path: path in others or bool(index.fullmatch(path))


def matching_key(connection: sa.Connection, settings: Settings) -> Key:
    """Read the key file, and refuse it if the index was made with another key."""
    key = read_key(settings.key_file)
    if get_property(connection, KEY_NAME) not in (None, key.name):
        raise UsageError(f"{settings.db} was made with another key than {settings.key_file}")
    return key


def in_name_if_keyed(connection: sa.Connection, settings: Settings) -> Callable[[str], str] | None:
    """Give `Key.in_name` if the key is at hand. Reports and scopes can do without it."""
    try:
        return matching_key(connection, settings).in_name
    except UsageError:
        return None


def _adopted_key(connection: sa.Connection, settings: Settings) -> Key:
    """Give the index's key. A new index takes the existing key file, or else makes one."""
    if get_property(connection, KEY_NAME) is None:
        if not settings.key_file.exists():
            create_key(settings.key_file)
        set_property(connection, KEY_NAME, read_key(settings.key_file).name)
    return matching_key(connection, settings)


@contextmanager
def _as_usage_error() -> Iterator[None]:
    try:
        yield
    except (IndexUnusableError, QueryError) as error:
        raise UsageError(error) from None
