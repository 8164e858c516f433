"""Brings the rows of a few known files up to date, without a walk and beside any watcher."""

from collections.abc import Sequence

import sqlalchemy as sa

from dbs.index import files
from dbs.index.bulk import batches
from dbs.index.history import audited_roots
from scanner.database import own_files
from scanner.keys import Key
from scanner.settings import Settings
from scanner.sources.paths import parents, real_path, stored_path
from scanner.sources.protocol import Entry, Source
from scanner.sources.skipping import Skipping
from scanner.sync.diff import Changes
from scanner.sync.loop import Sync
from scanner.sync.plan import Planner
from scanner.sync.scan import Progress, read_queued
from scanner.sync.session import Session
from scanner.sync.verdicts import Judge
from scanner.workers.queue import Task

FILES_AT_ONCE = 200


def refresh(
    settings: Settings,
    engine: sa.Engine,
    key: Key,
    source: Source,
    paths: Sequence[str],
    cause: str,
) -> None:
    """Paths are as they are stored. `cause` goes into the history of files that are gone."""
    if not paths:
        return
    settings = settings.model_copy(update={"cluster": None})
    session = Session(
        [], settings, engine, key, Planner(settings, key), own_files(settings), source
    )
    changes, sync = Changes(session), Sync(session, "scan")
    with engine.begin() as connection:
        roots = {
            at: Skipping(at, settings.exclude) for at in map(real_path, audited_roots(connection))
        }

    def is_scanned(entry: Entry) -> bool:
        above = filter(None, map(roots.get, (entry.path, *parents(entry.path))))
        return any(not skipping.hides(entry.path, entry.size) for skipping in above)

    for batch in batches(paths, FILES_AT_ONCE):
        found = {stored_path(e.path): e for e in source.stat(list(map(real_path, batch))) if e}
        access = dict(zip(found, source.access([e.path for e in found.values()]), strict=True))
        with engine.begin() as connection:
            known = files.known_of(connection, batch)
            files.drop_files(connection, known.keys() - found.keys(), cause)
            if told := {path: now for path, now in access.items() if now and path in known}:
                Judge(connection, key).set_access(told)
        for path, entry in found.items():
            if path in known or is_scanned(entry):
                changes.meet(
                    path, entry, known[path].state if path in known else None, access[path]
                )
    for jobs in changes.jobs():
        sync.queue.put(map(Task, jobs))
    for ocr in (False, True):
        read_queued(sync, Progress(), ocr)
    sync.readers.update()
