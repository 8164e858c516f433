"""Finds the folders whose files may have no row at all, so that no count of files shows them."""

import json
from collections import Counter
from collections.abc import Sequence

import sqlalchemy as sa

from dbs.index.fixes import quarantined_paths
from dbs.index.history import list_audits
from scanner.display import counted
from scanner.sources.paths import is_within, with_separator

UNFINISHED = "its last scan has not finished"


def unsearched_folders(
    connection: sa.Connection, paths: Sequence[str] | None = None
) -> dict[str, str]:
    """Give the reason for each such folder; with `paths`, only those above or below one."""
    spots: dict[str, str] = {}
    seen: set[str] = set()  # the roots of later audits that finished

    def is_seen(folder: str) -> bool:
        return any(is_within(folder, root) for root in seen)

    for audit in list_audits(connection):
        if is_seen(audit.root):
            continue
        if not audit.finished:
            spots[audit.root] = UNFINISHED
            continue
        unread = json.loads(audit.unread)
        unlisted = {at: f"cannot be listed: {why}" for at, why in unread["unlisted"].items()}
        if more := unread["unlisted_folders"] - len(unlisted):
            unlisted[with_separator(audit.root)] = f"{more:,} more folders in it cannot be listed"
        spots |= {at: why for at, why in (unlisted | unread["outages"]).items() if not is_seen(at)}
        seen.add(audit.root)
    for folder, files in Counter(quarantined_paths(connection).values()).items():
        spots[folder] = f"a quarantine is not searched, and this one keeps {counted(files, 'file')}"
    return {
        folder: why
        for folder, why in sorted(spots.items())
        if paths is None or any(is_within(folder, at) or is_within(at, folder) for at in paths)
    }
