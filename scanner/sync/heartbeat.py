"""What a running watcher records about itself in the index, and what `status` makes of that."""

import json
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

import sqlalchemy as sa

from dbs.index import history, roots
from dbs.index.address import Address
from dbs.index.listings import anywhere_under, count_dismissed
from scanner.database import read_index
from scanner.settings import Settings, StrPath
from scanner.sources.paths import stored_path
from scanner.sources.routing import Router
from scanner.sync.claims import held_claims, overlap

SHORTEST_BEAT_SECONDS, LONGEST_BEAT_SECONDS = 0.5, 10
LONGEST_SILENCE = timedelta(minutes=2)
PATH_SECONDS = 2  # for which a given path is waited for, as it may be on a hung mount


class WatchState(StrEnum):
    RUNNING = "running"
    STALLED = "stalled"
    STOPPED = "stopped"


@dataclass(frozen=True)
class WatchStatus:
    """A status tells how the watcher of one root is doing."""

    root: str
    state: WatchState
    mode: str | None = None
    backlog: int | None = None
    last_walk: datetime | None = None
    last_heard: datetime | None = None
    troubles: tuple[str, ...] = ()
    dismissed: int = 0  # files


class Heartbeat:
    """A heartbeat registers the watched roots, and keeps their status in the index."""

    def __init__(self, engine: sa.Engine, watched: Sequence[str]) -> None:
        self._engine = engine
        self._told: Sequence[WatchStatus] = []
        self._told_at = 0.0
        with engine.begin() as connection:
            known = {each.root: each for each in roots.list_watches(connection)}
            for other in known.keys() - watched:
                if any(overlap(other, root) for root in watched):
                    roots.remove_watch(connection, other)
            for root in watched:
                if root not in known:
                    roots.add_watch(connection, root)
                elif known[root].since_ns > time.time_ns():  # first watched under a wrong clock
                    roots.update_watch(connection, root, since_ns=time.time_ns())
                roots.update_watch(connection, root, mode="starting", troubles="[]", backlog=0)

    def beat(self, news: Sequence[WatchStatus], at_once: bool) -> None:
        """Record the roots' status if it has changed, or was last recorded long ago."""
        silence = time.monotonic() - self._told_at
        is_new = news != self._told and silence >= SHORTEST_BEAT_SECONDS
        if at_once or is_new or silence > LONGEST_BEAT_SECONDS:
            with self._engine.begin() as connection:
                for each in news:
                    roots.update_watch(
                        connection,
                        each.root,
                        mode=each.mode,
                        troubles=json.dumps(each.troubles),
                        backlog=each.backlog,
                        **({"last_walk": each.last_walk} if each.last_walk else {}),
                    )
            self._told, self._told_at = news, time.monotonic()


def statuses(db: Address, paths: Sequence[StrPath] = ()) -> list[WatchStatus]:
    """Return the status of every watched root, or of those near these paths. It needs no key."""
    with read_index(db) as connection:
        claims, watches = held_claims(connection, db), roots.list_watches(connection)
        dismissed = [count_dismissed(connection, anywhere_under([each.root])) for each in watches]
    alive = {claim.root for claim in claims if claim.command == "watch"}
    known = [
        replace(_status(watch, watch.root in alive), dismissed=files)
        for watch, files in zip(watches, dismissed, strict=True)
    ]
    with closing(Router(Settings(stall_timeout=PATH_SECONDS))) as source:
        asked = [stored_path(source.resolve(path)) for path in paths]
    found = [each for each in known if not asked or any(overlap(each.root, at) for at in asked)]
    unknown = [at for at in asked if not any(overlap(each.root, at) for each in known)]
    return found + [WatchStatus(path, WatchState.STOPPED) for path in unknown]


def _status(watch: roots.Watch, is_alive: bool) -> WatchStatus:
    if not is_alive:
        return WatchStatus(
            watch.root, WatchState.STOPPED, last_walk=watch.last_walk, last_heard=watch.heard
        )
    silence = abs(history.now() - watch.heard)  # the clock may have been put back since
    state = WatchState.STALLED if silence > LONGEST_SILENCE else WatchState.RUNNING
    troubles = tuple(json.loads(watch.troubles))
    return WatchStatus(
        watch.root, state, watch.mode, watch.backlog, watch.last_walk, watch.heard, troubles
    )
