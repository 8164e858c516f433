"""Drops the rows that scans keep of files that are gone for good or are now excluded."""

from contextlib import closing
from itertools import compress

import sqlalchemy as sa

from dbs.index import files, roots
from scanner.errors import UsageError
from scanner.settings import Settings, StrPath
from scanner.sources.paths import is_within, real_path, stored_path
from scanner.sources.routing import Router
from scanner.sync.claims import held_claims


def forget(engine: sa.Engine, path: StrPath, settings: Settings, only_excluded: bool) -> int:
    """Drop the rows below a path and count them. Files that exist and were not skipped stay."""
    with closing(Router(settings)) as source:
        place = stored_path(source.resolve(path))
    with engine.begin() as connection:
        rows = files.why_unseen(connection, place)
        busy = {each.root for each in held_claims(connection, settings.db)}
        watched = {each.root for each in roots.list_watches(connection)}
    retired = [root for root in watched - busy if is_within(root, place)]
    if not rows and not retired:
        raise UsageError(f"the index has no file at {place}")
    if only_excluded:
        gone, retired = [at for at, why in rows.items() if why and why.excluded], []
    else:
        seen = [at for at, why in rows.items() if not why]
        with closing(source):
            there = set(compress(seen, source.stat(list(map(real_path, seen)))))
        gone = [at for at in rows if at not in there]
    with engine.begin() as connection:
        files.drop_files(connection, gone, "forgotten")
        for root in retired:
            roots.remove_watch(connection, root)
    return len(gone)
