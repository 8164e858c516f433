"""How the watchers of an index are doing. It only reads, and needs no key."""

import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from dbs.index import history, roots
from dbs.index.address import Address
from dbs.index.listings import anywhere_under, count_dismissed
from scanner.database import read_index
from scanner.settings import StrPath
from scanner.sources.local.source import LocalSource
from scanner.sources.paths import stored_path
from scanner.sync.claims import held_claims, overlap

LONGEST_SILENCE = timedelta(minutes=2)
PATH_SECONDS = 2  # for which a given path is waited for, as it may be on a hung mount


class State(StrEnum):
    RUNNING = "running"
    STALLED = "stalled"
    STOPPED = "stopped"


@dataclass(frozen=True)
class Status:
    root: str
    state: State
    mode: str | None = None
    backlog: int | None = None
    last_walk: datetime | None = None
    last_heard: datetime | None = None
    troubles: tuple[str, ...] = ()
    dismissed: int = 0  # files


def statuses(db: Address, paths: Sequence[StrPath] = ()) -> list[Status]:
    """Of every root that was watched, or of those that have to do with these paths."""
    with read_index(db) as connection:
        claims, watches = held_claims(connection, db), roots.list_watches(connection)
        dismissed = [count_dismissed(connection, anywhere_under([each.root])) for each in watches]
    alive = {claim.root for claim in claims if claim.command == "watch"}
    known = [
        replace(_status(watch, watch.root in alive), dismissed=files)
        for watch, files in zip(watches, dismissed, strict=True)
    ]
    with closing(LocalSource(PATH_SECONDS)) as source:
        asked = [stored_path(source.resolve(path)) for path in paths]
    found = [each for each in known if not asked or any(overlap(each.root, at) for at in asked)]
    unknown = [at for at in asked if not any(overlap(each.root, at) for each in known)]
    return found + [Status(path, State.STOPPED) for path in unknown]


def _status(watch: roots.Watch, is_alive: bool) -> Status:
    if not is_alive:
        return Status(watch.root, State.STOPPED, last_walk=watch.last_walk, last_heard=watch.heard)
    silence = abs(history.now() - watch.heard)  # the clock may have been put back since
    state = State.STALLED if silence > LONGEST_SILENCE else State.RUNNING
    troubles = tuple(json.loads(watch.troubles))
    return Status(
        watch.root, state, watch.mode, watch.backlog, watch.last_walk, watch.heard, troubles
    )
