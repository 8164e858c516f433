"""The methods of `Index` that fill the index and query it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from dbs.index.backend import Answer
from scanner.database import (
    keyed_index,
    query_index,
)
from scanner.errors import UsageError
from scanner.index.base import IndexBase, Paths, listed
from scanner.settings import StrPath

if TYPE_CHECKING:
    from scanner.sync.estimate import Estimate
    from scanner.sync.heartbeat import WatchStatus
    from scanner.sync.scan import Progress, Summary


class Scanning(IndexBase):
    def scan(self, paths: Paths, progress: Progress | None = None) -> Summary:
        """Read what is new or changed in these folders and files. A first scan makes the index."""
        from scanner.sync.scan import scan

        return scan(paths, self.settings, progress, self._source)

    def estimate(self, paths: Paths, progress: Progress | None = None) -> Estimate:
        """Count these files and tell how long a first scan takes. The index is left alone."""
        from scanner.sync.estimate import estimate

        return estimate(paths, self.settings, progress, self._source)

    def watch(self, paths: Paths, should_stop: Callable[[], bool] = lambda: False) -> None:
        """Follow the changes in these folders and send alerts, until `should_stop()` is true."""
        from scanner.sync.watch import watch

        watch(listed(paths), self.settings, should_stop, self._source)

    def status(self, paths: Paths = ()) -> list[WatchStatus]:
        """Tell how the watcher of each of these folders is doing, or else of every watched one."""
        from scanner.sync.heartbeat import statuses

        return statuses(self.settings.db, listed(paths))

    def query(self, sql: str, *parameters: object) -> list[dict[str, Any]]:
        """Run one SELECT over the views. `$1`, `$2` and so on in it stand for the parameters."""
        with self.stream(sql, *parameters) as (columns, rows):
            return list(as_dicts(columns, rows))

    @contextmanager
    def stream(self, sql: str, *parameters: object) -> Iterator[Answer]:
        """Give the column names of a `query`, and an iterator that fetches rows as it goes."""
        with query_index(self.settings.db, sql, parameters) as answer:
            yield answer

    def forget(self, path: StrPath, only_excluded: bool = False) -> int:
        """Drop the rows of files below a path that are gone or excluded, and give their number."""
        from scanner.forgetting import forget

        with keyed_index(self.settings) as (engine, _):
            return forget(engine, path, self.settings, only_excluded)


def as_dicts(columns: list[str], rows: Iterable[tuple[Any, ...]]) -> Iterator[dict[str, Any]]:
    """Turn the rows of a query into dictionaries by column name."""
    if len(set(columns)) < len(columns):
        raise UsageError("two columns have one name: give each its own with AS")
    return (dict(zip(columns, row, strict=True)) for row in rows)
