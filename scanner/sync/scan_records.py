"""Records each scan or walk of a root in the view `audits`."""

import json

import sqlalchemy as sa

from dbs.index import history
from matchers.tagger.folder import SHIPPED_MODEL
from scanner.reading.ocr_pass import why_no_ocr
from scanner.settings import LIMITS, Entries, Settings
from scanner.sources.paths import stored_path
from scanner.sync.diff import Unread
from scanner.sync.retention import drop_expired
from scanner.version import installed_version

MOST_FOLDERS_NAMED = 1_000


def begin_audit(connection: sa.Connection, root: str, command: str, settings: Settings) -> int:
    drop_expired(connection, settings.history_days)
    return history.begin_audit(
        connection,
        root=stored_path(root),
        command=command,
        version=installed_version(),
        settings=json.dumps(_shown(settings)),
        unread=_as_json(Unread()),
    )


def finish_audit(connection: sa.Connection, number: int, unread: Unread) -> None:
    history.finish_audit(connection, number, _as_json(unread))


def _shown(settings: Settings) -> dict[str, object]:
    """Pick the settings to record one by one, so that a new one is not shown by accident."""
    options, are_all = settings.as_options()
    return {
        "options": options if are_all else None,  # with which a report offers to scan again
        "policy": settings.policy,
        "levels": settings.levels,
        "rules": len(settings.rules),
        "model": "shipped" if settings.model == SHIPPED_MODEL else stored_path(settings.model),
        "ocr": not why_no_ocr(settings),
        "limits": {name: getattr(settings, name) for name in LIMITS},
        "exclude": list(map(stored_path, settings.exclude)),
        "lists": {name: _size(entries) for name, entries in settings.lists.items()},
        "patterns": list(settings.patterns),
        "matchers": list(settings.matchers),
        "allow": _size(settings.allow) | {"patterns": len(settings.allow.patterns)},
    }


def _size(entries: Entries) -> dict[str, int]:
    file = entries.file
    in_file = {"file_bytes": file.stat().st_size} if file and file.exists() else {}
    return {"words": len(entries.words)} | in_file


def _as_json(unread: Unread) -> str:
    return json.dumps(
        {
            "outages": unread.outages,
            "unlisted": dict(list(unread.unlisted.items())[:MOST_FOLDERS_NAMED]),
            "unlisted_folders": len(unread.unlisted),
            "skipped": [
                {"sort": sort, "why": why, "count": count}
                for (sort, why), count in unread.skipped.items()
            ],
        }
    )
