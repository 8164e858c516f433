"""Sets and lifts legal holds, and tells which one blocks a fix or a purge."""

from collections.abc import Iterable

import sqlalchemy as sa

from dbs.index import fixes
from dbs.index.fixes import Hold
from dbs.index.path_lists import not_indexed
from scanner.errors import UsageError
from scanner.sources.paths import is_within, parents


class Holds:
    """The holds that are in force at one moment."""

    def __init__(self, connection: sa.Connection) -> None:
        self._by_path = {_comparable(at): n for at, n in fixes.held_paths(connection).items()}

    def why_held(self, paths: Iterable[str]) -> str | None:
        for path in map(_comparable, paths if self._by_path else ()):
            for number in filter(None, map(self._by_path.get, (path, *parents(path)))):
                return f"it is under legal hold {number}"
        return None


def set_hold(connection: sa.Connection, path: str, note: str, author: str) -> Hold:
    """Refuse a path that has no file in the index or in quarantine, as it may be mistyped."""
    kept = map(_comparable, fixes.quarantined_paths(connection))
    if not_indexed(connection, [path]) and not any(is_within(k, _comparable(path)) for k in kept):
        raise UsageError(f"neither the index nor a quarantine has a file at or below {path}")
    return fixes.add_hold(connection, path, note, author)


def lift_hold(connection: sa.Connection, number: int, author: str) -> Hold:
    for hold in fixes.list_holds(connection):
        if hold.number == number:
            fixes.lift_hold(connection, number, author)
            return hold
    raise UsageError(f"no legal hold {number} is in force")


def _comparable(path: str) -> str:
    return path.casefold() if path.startswith("smb://") else path
