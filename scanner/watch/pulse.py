"""What a watcher tells the index of itself, for `status`."""

import json
import time
from collections.abc import Sequence

import sqlalchemy as sa

from dbs.index import roots
from scanner.sources.paths import stored_path
from scanner.sync.claims import overlap
from scanner.watch.walker import Walker

SHORTEST_BEAT_SECONDS, LONGEST_BEAT_SECONDS = 0.5, 10


class Pulse:
    def __init__(self, engine: sa.Engine, watched: Sequence[str]) -> None:
        self._engine = engine
        self._told: dict[str, dict[str, object]] = {}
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

    def beat(
        self, walkers: Sequence[Walker], backlog: int, troubles: list[str], at_once: bool
    ) -> None:
        silence = time.monotonic() - self._told_at
        if silence < SHORTEST_BEAT_SECONDS and not at_once:
            return
        news = {stored_path(each.root.path): _news(each, backlog, troubles) for each in walkers}
        if at_once or news != self._told or silence > LONGEST_BEAT_SECONDS:
            with self._engine.begin() as connection:
                for root, columns in news.items():
                    roots.update_watch(connection, root, **columns)
            self._told, self._told_at = news, time.monotonic()


def _news(walker: Walker, backlog: int, troubles: list[str]) -> dict[str, object]:
    outages = [f"outage of {stored_path(at)}: {why}" for at, why in walker.root.outages.items()]
    return {
        "mode": stored_path(walker.root.mode),
        "troubles": json.dumps(outages + troubles),
        "backlog": backlog,
        **({"last_walk": walker.last_walk} if walker.last_walk else {}),
    }
