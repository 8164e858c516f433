"""Describes the last audit of each root: its settings, what it missed and what has changed."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any

import sqlalchemy as sa

from dbs.index.history import Audit, list_audits
from scanner.display import counted
from scanner.report.progress import TrendPoint, changes, concerns, overlaps, trend
from scanner.selection import Selection
from scanner.settings import Option
from scanner.sources.paths import is_within

Row = dict[str, Any]


@dataclass(frozen=True)
class AuditHistory:
    """The part of a report that is about the audits themselves."""

    audits: list[Row]
    missed: list[Row]  # what could not be looked at
    skipped: list[Row]  # what was not meant to be
    changes: list[Row]
    since: datetime | None  # None if there is nothing to compare with
    trend: list[TrendPoint]
    options: dict[str, list[Option]]  # by root, where they are known and fit to show


def look_back(
    connection: sa.Connection, selection: Selection, since: datetime | None, most_points: int
) -> AuditHistory:
    shown = last_audits(connection, selection)
    return AuditHistory(
        [_described(audit, selection) for audit in shown],
        missed_by(shown, selection),
        _skipped(shown),
        *changes(connection, selection, shown, since),
        trend(connection, selection, since, most_points),
        {
            audit.root: options
            for audit in shown
            if (options := _options(audit, selection)) is not None
        },
    )


def last_audits(connection: sa.Connection, selection: Selection) -> list[Audit]:
    """Give the last audit of each root that the selection is about."""
    last = _last_of_each_root(list_audits(connection))
    return [audit for audit in last.values() if concerns(connection, audit.root, selection)]


def not_looked_at(audits: list[Audit], selection: Selection) -> list[Row]:
    return missed_by(audits, selection) + _skipped(audits)


def missed_by(audits: list[Audit], selection: Selection) -> list[Row]:
    return [row for audit in audits for row in _missed(audit, selection)]


def _last_of_each_root(audits: list[Audit]) -> dict[str, Audit]:
    """Give each root's last audit, unless a later audit of a folder above has outdated it."""
    last: dict[str, Audit] = {}
    for audit in audits:
        if not any(is_within(audit.root, root) for root in last):
            last[audit.root] = audit
    return dict(sorted(last.items()))


def _described(audit: Audit, selection: Selection) -> Row:
    settings = json.loads(audit.settings)
    settings.pop("options", None)
    if _is_partly_shown(audit, selection):
        settings["exclude"] = len(settings["exclude"])
    row = audit._asdict() | {"settings": settings}
    del row["unread"]
    return row


def _options(audit: Audit, selection: Selection) -> list[Option] | None:
    options = json.loads(audit.settings).get("options")
    names_others = _is_partly_shown(audit, selection) and "--exclude" in chain(*options or ())
    return None if options is None or names_others else list(map(tuple, options))


def _is_partly_shown(audit: Audit, selection: Selection) -> bool:
    """Tell whether the globs that an audit excluded may name other people's folders."""
    folders = selection.stored_folders or [audit.root]
    return bool(selection.owners) or not any(is_within(audit.root, each) for each in folders)


def _missed(audit: Audit, selection: Selection) -> Iterator[Row]:
    """List the unread folders. An owner's report only counts them, as their owners are unknown."""
    unread = json.loads(audit.unread)
    named = unread["outages"] | unread["unlisted"]
    unnamed = unread["unlisted_folders"] - len(unread["unlisted"])
    for path, why in named.items():
        if overlaps(path, selection) and selection.owners:
            unnamed += 1
        elif overlaps(path, selection):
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
