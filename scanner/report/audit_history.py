"""Describes the last audit of each root: its settings, what it missed and what has changed."""

import json
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from dbs.index.files import under
from dbs.index.history import Audit, Event, events_since, list_audits, now
from dbs.index.listings import counted_as, has_file
from dbs.index.records import DISMISSED, UNREAD
from scanner.display import counted
from scanner.scoring import FLAGGED
from scanner.selection import Selection
from scanner.sources.paths import folder_of

Row = dict[str, Any]


@dataclass(frozen=True)
class AuditHistory:
    """The part of a report that is about the audits themselves."""

    audits: list[Row]
    missed: list[Row]  # what could not be looked at
    skipped: list[Row]  # what was not meant to be
    changes: list[Row]
    since: datetime | None  # None if there is nothing to compare with


def look_back(connection: sa.Connection, selection: Selection) -> AuditHistory:
    every = list_audits(connection)
    last = _last_of_each_root(every)
    shown = [audit for audit in last.values() if _concerns(connection, audit.root, selection)]
    present = now()  # an audit that ended later than this had a wrong clock
    earlier = {
        each.root: each.finished
        for each in reversed(every)
        if each.finished and each.finished <= present and each is not last.get(each.root)
    }
    before = {
        audit.root: [earlier[root] for root in _around(audit.root, earlier)] for audit in shown
    }
    # At a first audit every file is new, so only what came after it is a change.
    since = {
        each.root: max(before[each.root], default=each.finished or datetime.max) for each in shown
    }
    changes = _changes(connection, selection, since)
    return AuditHistory(
        [_described(audit, selection) for audit in shown],
        [row for audit in shown for row in _missed(audit, selection)],
        _skipped(shown),
        changes,
        min(since.values()) if changes or any(before.values()) else None,
    )


def _around(path: str, folders: Collection[str]) -> Iterator[str]:
    """Give those of the folders that are this path or hold it, the nearest first."""
    below = None
    while path != below:
        if path in folders:
            yield path
        below, path = path, folder_of(path)


def _last_of_each_root(audits: list[Audit]) -> dict[str, Audit]:
    """Give each root's last audit, unless a later audit of a folder above has outdated it."""
    last: dict[str, Audit] = {}
    for audit in audits:
        if not any(_around(audit.root, last)):
            last[audit.root] = audit
    return dict(sorted(last.items()))


def _overlaps(path: str, selection: Selection) -> bool:
    folders = selection.stored_folders
    return (
        not folders
        or any(_around(path, folders))
        or any(any(_around(each, [path])) for each in folders)
    )


def _concerns(connection: sa.Connection, root: str, selection: Selection) -> bool:
    if selection.owners:
        return has_file(connection, under([root]) & selection.scope)
    return _overlaps(root, selection)


def _described(audit: Audit, selection: Selection) -> Row:
    settings, folders = json.loads(audit.settings), selection.stored_folders
    if selection.owners or (folders and not any(_around(audit.root, folders))):
        settings["exclude"] = len(settings["exclude"])  # the globs name other people's folders
    row = audit._asdict() | {"settings": settings}
    del row["unread"]
    return row


def _missed(audit: Audit, selection: Selection) -> Iterator[Row]:
    """List the unread folders. An owner's report only counts them, as their owners are unknown."""
    unread = json.loads(audit.unread)
    named = unread["outages"] | unread["unlisted"]
    unnamed = unread["unlisted_folders"] - len(unread["unlisted"])
    for path, why in named.items():
        if _overlaps(path, selection) and selection.owners:
            unnamed += 1
        elif _overlaps(path, selection):
            yield {"what": path, "why": why}
    if unnamed:
        yield {
            "what": f"{counted(unnamed, 'folder')} in {audit.root}",
            "why": "could not be listed",
        }


def _skipped(audits: list[Audit]) -> list[Row]:
    counts: Counter[tuple[str, str]] = Counter()
    for audit in audits:
        for each in json.loads(audit.unread)["skipped"]:
            counts[each["sort"], each["why"]] += each["count"]
    return [
        {"what": f"{counted(count, sort)} in the whole scan", "why": f"skipped: {why}"}
        for (sort, why), count in counts.items()
    ]


def _changes(
    connection: sa.Connection, selection: Selection, since: dict[str, datetime]
) -> list[Row]:
    """Give a row for each file that has changed, from its first event to its last."""
    only = selection.at_any_level(connection) if selection.owners or selection.labels else None
    start, folders = min(since.values(), default=datetime.max), selection.stored_folders
    spans: dict[str, tuple[Event, Event]] = {}
    happened: dict[str, set[str]] = {}
    for event in events_since(connection, start, selection.levels or FLAGGED, only):
        if event.time > since.get(next(_around(event.path, since), ""), datetime.max):
            first, _ = spans.pop(event.moved_from or event.path, (event, event))
            spans[event.path] = first, event
            happened[event.path] = happened.pop(event.moved_from or event.path, set()) | {
                event.event
            }
    rows = []
    for path, (first, last) in sorted(spans.items()):
        events = happened[path]
        was_at = first.moved_from or first.path
        if folders and not any(_around(path, folders)):
            if not any(_around(was_at, folders)):
                continue
            path, last = (
                was_at,
                last._replace(event="went"),
            )  # where to is not this reader's to know
        before = (
            None
            if first.event == "appeared"
            else counted_as(first.level_before, first.dismissed_before)
        )
        after = None if last.event == "went" else counted_as(last.level, last.dismissed)
        if change := _change(before, after, events, is_moved=was_at != path):
            rows.append(
                {
                    "path": path,
                    "change": change,
                    "level_before": before,
                    "level": after,
                    "cause": last.cause,
                }
            )
    return rows


def _change(before: str | None, after: str | None, events: set[str], is_moved: bool) -> str | None:
    """Name a change for the reader. A level is None while the file is not there."""
    if before == after and after in FLAGGED and "widened" in events:
        return "Open to more people"
    if before == after and after in FLAGGED and "grew" in events:
        return "About more people"
    if before == after:
        return "Moved" if after and is_moved else None
    if before is None or after is None:
        return "New" if after else "Gone"
    if DISMISSED in (before, after):
        return "Dismissed" if after == DISMISSED else "No longer dismissed"
    if after == UNREAD:
        return "No longer readable"
    if (before in FLAGGED) == (after in FLAGGED):
        return "Level changed"
    return "Now flagged" if after in FLAGGED else "No longer flagged"
