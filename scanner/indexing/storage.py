"""Opens the index together with the key that it was made with."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from dbs.index.database import get_property, open_index, set_property
from dbs.index.records import IndexUnusableError
from scanner.drive.mounts import NETWORK, file_system
from scanner.errors import UsageError
from scanner.keys import Key, create_key, read_key
from scanner.settings import Settings

KEY_NAME = "key"


@contextmanager
def keyed_index(settings: Settings, create: bool = False) -> Iterator[tuple[sa.Engine, Key]]:
    if (kind := file_system(settings.db.resolve())) in NETWORK:
        raise UsageError(
            f"the index {settings.db} is on a network mount ({kind}), where SQLite's locks and "
            "shared memory do not hold and it would be damaged: give --db a path on a local disk"
        )
    try:
        with open_index(settings.db, create) as engine:
            with engine.begin() as connection:
                key = matching_key(connection, settings)
            yield engine, key
    except IndexUnusableError as error:
        raise UsageError(error) from None


def own_files(settings: Settings) -> Callable[[str], bool]:
    """Tells the files that are ours, which are not read even if they lie below a root."""
    index = re.compile(re.escape(str(settings.db.resolve())) + r"(-wal|-shm|-journal|-lock-\w+)?")
    others = {str(path.resolve()) for path in (settings.key_file, settings.alerts.file) if path}
    return lambda path: path in others or bool(index.fullmatch(path))


def matching_key(connection: sa.Connection, settings: Settings) -> Key:
    recorded = get_property(connection, KEY_NAME)
    if recorded is None and not settings.key_file.exists():
        create_key(settings.key_file)
    key = read_key(settings.key_file)
    if recorded is None:
        set_property(connection, KEY_NAME, key.name)
    elif recorded != key.name:
        raise UsageError(f"{settings.db} was made with another key than {settings.key_file}")
    return key
