"""Packs the data from which the page's script draws its map and lists, in blocks."""

import base64
import gzip
import json
import os
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from dbs.index.listings import DismissedFile, UnreadFile
from dbs.index.records import DISMISSED
from matchers.document_types import DOCUMENT_TYPES
from scanner.display import printable
from scanner.report.contents import Report
from scanner.report.listed_files import ListedFile
from scanner.report.progress import Change
from scanner.report.unread_causes import cause_of
from scanner.scoring import READ
from scanner.selection import NO_OWNER
from scanner.sources.paths import with_separator

FILES_IN_BLOCK = 2_000
MOST_PLAIN_CHARACTERS = 300_000  # a small report stays open to grep and to mail filters
EXPOSURES = {
    "everyone": "Everyone",
    "group": "A group",
    "owner": "Owner only",
    "unknown": "Unknown",
}
STATUSES = {
    "encrypted": "Locked with a password or key",
    "needs_ocr": "A picture or scan that needs OCR",
    "unsupported": "A kind of file that is not read",
    "too_large": "Too large",
    "failed": "Reading failed",
    "partial": "Read only in part",
    "scanned": "Read earlier, but not this time",
    "empty": "Empty earlier, and not read this time",
}


def root_of(report: Report) -> str:
    """Give what every path starts with, which the page leaves out."""
    path = report.tree.root.path
    return path and with_separator(path)


def blocks(report: Report) -> Iterator[tuple[str, str, Markup]]:
    """Give each block's name, media type, and text that is safe in a script element."""
    for name, data in _data(report):
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), check_circular=False)
        if len(text) <= MOST_PLAIN_CHARACTERS:
            yield name, "application/json", Markup(text.replace("<", r"\u003c"))
        else:
            packed = gzip.compress(text.encode(), compresslevel=3, mtime=0)
            yield name, "application/gzip", Markup(base64.b64encode(packed).decode())


def _data(report: Report) -> Iterator[tuple[str, object]]:
    root, entries = root_of(report), report.entries

    def short(path: str) -> str:
        return printable(path.removeprefix(root))

    gaps = {file.path: _why(file) for file in report.unread}
    facts = {"root": printable(root), "separator": os.sep, "filesInBlock": FILES_IN_BLOCK}
    yield "facts", facts | {"exposures": EXPOSURES, "types": DOCUMENT_TYPES}
    yield "folders", list(report.tree.rows())
    yield "files", [[short(entry.file.path), *_columns(entry)] for entry in entries]
    for block, start in enumerate(range(0, len(entries), FILES_IN_BLOCK)):
        part = entries[start : start + FILES_IN_BLOCK]
        yield f"details-{block}", [_details(entry, gaps.get(entry.file.path)) for entry in part]
    yield "unread", [(short(file.path), gaps[file.path], *_whose(file)) for file in report.unread]
    yield "dismissed", [(short(file.path), _dismissal(file)) for file in report.dismissed]
    yield "language", [(short(path), level.capitalize()) for path, level in report.unknown_language]
    yield (
        "change",
        [(short(row["path"]), _change(row), row["change"]) for row in report.past.changes],
    )


def _whose(file: UnreadFile) -> tuple[str, str, str]:
    return printable(file.owner or NO_OWNER), EXPOSURES[file.exposure], cause_of(file).name


def _why(file: UnreadFile) -> str:
    if file.reason and (file.status not in READ or file.unknown_language):
        return printable(file.reason[0].upper() + file.reason[1:])
    return printable(": ".join(filter(None, [STATUSES[file.status], file.reason])))


def _dismissal(file: DismissedFile) -> str:
    grade = (
        f"{file.level_before_dismissal.capitalize()}; open to: {EXPOSURES[file.exposure].lower()}"
    )
    return f"{grade}. {file.reasons.splitlines()[-1]}"


def _columns(entry: ListedFile) -> list[object]:
    file = entry.file
    tags = {
        "old": entry.is_old,
        "copies": entry.copy_set,
        "hidden": entry.hidden_values,
        f"action {entry.action}": entry.action,
    }
    return [
        file.level,
        file.score,
        file.people,
        file.private_people,
        file.exposure,
        printable(file.owner or NO_OWNER),
        file.modified.date().isoformat() if file.modified else "",
        [printable(kind) for kind in entry.kinds],
        file.type or "",
        file.state,
        [tag for tag, applies in tags.items() if applies],
        entry.copy_set,
        entry.readership.readers,
        round(entry.exposure_weight, 3),
        [printable(principal) for principal in entry.open_to],
    ]


def _details(entry: ListedFile, gap: str | None) -> list[object]:
    kinds: dict[str, list[Any]] = {}
    for rule, sort, values, samples in entry.held:
        kind = kinds.setdefault(rule.says, [rule.says, rule.level, 0, []])
        kind[2] += values
        kind[3] += [(mask, printable(place), times, sort.hidden) for mask, place, times in samples]
    reasons = list(map(printable, entry.reasons))
    unknown = [f"Unknown: {what}" for what in entry.readership.unknown]
    access = list(map(printable, entry.open_to + unknown))
    return [
        entry.remedy and entry.remedy.removesuffix("."),
        reasons,
        gap,
        list(kinds.values()),
        access,
    ]


def _change(row: dict[str, Any]) -> str:
    if row["change"] in (Change.DISMISSED, Change.QUARANTINED):
        return f"{row['change']}: was {row['level_before']}"
    if row["change"] == Change.DECIDED:
        return f"Decided: {row['state']}"
    what = "exposure" if row["change"] in (Change.RESTRICTED, Change.WIDENED) else "level"
    steps = dict.fromkeys(filter(None, [row[f"{what}_before"], row[what]]))
    cause = f" ({row['cause']})" if row["cause"] and DISMISSED not in steps else ""
    return f"{row['change']}: {' to '.join(steps)}{cause}"
