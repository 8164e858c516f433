"""What a scan and a watcher both start with."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from dbs.index import files, history
from scanner.database import index_exists, keyed_index, own_files
from scanner.detection import check_detection
from scanner.errors import UsageError
from scanner.keys import Key
from scanner.settings import Settings, StrPath
from scanner.sources.local.looking import file_at
from scanner.sources.local.resolving import resolve
from scanner.sources.local.share import Share
from scanner.sources.paths import stored_path
from scanner.sync.claims import claimed
from scanner.sync.planning import Planner
from scanner.sync.verdicts import adopt_policy


@dataclass(frozen=True)
class Session:
    roots: list[str]  # real paths, none inside another
    settings: Settings
    engine: sa.Engine
    key: Key
    planner: Planner
    is_own: Callable[[str], bool]
    share: Share


@contextmanager
def open_session(
    paths: StrPath | Iterable[StrPath],
    settings: Settings,
    command: str,
    should_stop: Callable[[], bool] = lambda: False,
) -> Iterator[Session]:
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    with closing(Share(settings.stall_timeout, should_stop)) as share:
        real = {_real(share, path, settings, command) for path in given}
        roots = sorted(str(root) for root in real if real.isdisjoint(root.parents))
        check_detection(settings)  # a bad model or setting fails here, and not once for every file
        with (
            keyed_index(settings, create=True) as (engine, key),
            claimed(engine, settings.db, roots, command),
        ):
            with engine.begin() as connection:
                adopt_policy(connection, key, settings.full_policy())
            planner, is_own = Planner(settings, key), own_files(settings)
            yield Session(roots, settings, engine, key, planner, is_own, share)


def _real(share: Share, path: StrPath, settings: Settings, command: str) -> Path:
    """A path that cannot be reached is an outage if the index knows it, and else a wrong call."""
    absolute = Path(path).absolute()
    try:
        real = share.ask(resolve, absolute, True)
    except OSError as error:
        if not _is_known(stored_path(real := share.ask(resolve, absolute)), settings):
            raise UsageError(f"cannot {command} {path}: {error.strerror}") from None
    if command == "watch" and (entry := share.ask(file_at, real)) and entry.mode is not None:
        raise UsageError(f"cannot watch {path}: it is not a folder")
    return Path(real)


def _is_known(path: str, settings: Settings) -> bool:
    if not index_exists(settings.db):
        return False
    with keyed_index(settings) as (engine, _), engine.begin() as connection:
        return path in history.audited_roots(connection) or bool(
            files.some_below(connection, path, 1)
        )
