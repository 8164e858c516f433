"""Opens what a scan and a watcher both need: the source, the index, the key and the roots."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import sqlalchemy as sa

from dbs.index import files, history
from scanner.database import as_indexed, index_exists, keyed_index, own_files
from scanner.detection import check_detection
from scanner.errors import UsageError
from scanner.keys import Key
from scanner.settings import Settings, StrPath
from scanner.sources.paths import parents, stored_path
from scanner.sources.protocol import Source
from scanner.sources.routing import Router
from scanner.sync.claims import claimed
from scanner.sync.plan import Planner
from scanner.sync.verdicts import adopt_policy


@dataclass(frozen=True)
class Session:
    roots: list[str]  # real paths, none inside another
    settings: Settings
    engine: sa.Engine
    key: Key
    planner: Planner
    is_own: Callable[[str], bool]
    source: Source


@contextmanager
def open_session(
    paths: StrPath | Iterable[StrPath],
    settings: Settings,
    command: str,
    should_stop: Callable[[], bool] = lambda: False,
    source: Source | None = None,
) -> Iterator[Session]:
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    source = source or Router(settings)
    source.should_stop = should_stop
    with closing(source):
        real = {_real(source, path, settings, command) for path in given}
        roots = sorted(root for root in real if real.isdisjoint(parents(root)))
        check_detection(settings)  # a bad model or setting fails here, and not once for every file
        with (
            keyed_index(settings, create=True) as (engine, key),
            claimed(engine, settings.db, roots, command),
        ):
            with engine.begin() as connection:
                adopt_policy(connection, key, settings.full_policy())
            planner, is_own = Planner(settings, key), own_files(settings)
            yield Session(roots, settings, engine, key, planner, is_own, source)


def _real(source: Source, path: StrPath, settings: Settings, command: str) -> str:
    """Resolve a root. One out of reach is an outage if the index knows it, and else an error."""
    try:
        real = source.resolve(path, strict=True)
    except OSError as error:
        real = as_indexed(settings.db, source.resolve(path))
        if not _is_known(stored_path(real), settings):
            raise UsageError(f"cannot {command} {path}: {error.strerror}") from None
    if command == "watch" and (entry := source.stat([real])[0]) and entry.is_known:
        raise UsageError(f"cannot watch {path}: it is not a folder")
    return real


def _is_known(path: str, settings: Settings) -> bool:
    if not index_exists(settings.db):
        return False
    with keyed_index(settings) as (engine, _), engine.begin() as connection:
        return path in history.audited_roots(connection) or bool(
            files.some_below(connection, path, 1)
        )
