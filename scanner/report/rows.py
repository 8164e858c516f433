"""Turns the report into rows of plain values, which the workbook, CSV and JSON share."""

from collections.abc import Iterable, Iterator

from dbs.index.listings import UnreadFile
from dbs.index.records import UNREAD
from scanner.report.audit_history import Row
from scanner.report.contents import Report
from scanner.report.listed_files import ListedFile
from scanner.report.unread_causes import cause_of

FILE_COLUMNS = (
    "path", "level", "score", "people", "exposure", "owner", "action", "kinds", "reasons",
    "modified", "size", "format", "copy_set", "hidden_values", "status", "not_read",
    "readers", "open_to", "private_people", "type", "state",
)  # fmt: skip
UNREAD_COLUMNS = ("path", "status", "level", "owner", "exposure", "modified", "reason")


def summary(report: Report) -> Row:
    selection = report.selection
    filters = {"folder": selection.stored_folders} | selection.filters
    return {
        "generator": f"Drivesift {report.version}",
        "made": report.made,
        **{name: text for name in ("client", "auditor") if (text := getattr(report.cover, name))},
        **{name: values for name, values in filters.items() if values},
        "listed_levels": report.levels,
        "totals": report.totals,
        "changes_since": report.past.since,
    }


def file_rows(report: Report) -> Iterator[Row]:
    gaps = {file.path: file.reason for file in report.unread}
    for entry in report.entries:
        file = entry.file
        yield {
            "path": file.path,
            "level": None if file.level == UNREAD else file.level,
            "score": file.score,
            "people": file.people,
            "exposure": file.exposure,
            "owner": file.owner,
            "action": entry.remedy,
            "kinds": entry.kinds,
            "reasons": entry.reasons,
            "modified": file.modified,
            "size": file.size,
            "format": file.format,
            "copy_set": entry.copy_set,
            "hidden_values": entry.hidden_values,
            "status": file.status,
            "not_read": gaps.get(file.path),
            "readers": entry.readership.readers,
            "open_to": entry.open_to,
            "private_people": file.private_people,
            "type": file.type,
            "state": file.state,
        }


def worklist(report: Report) -> Iterator[Row]:
    """Give one table: the listed files, then the unread unless a filter could leave them out."""
    yield from file_rows(report)
    if report.selection.filters.keys() <= {"owner"}:
        dismissed = {file.path for file in report.dismissed}
        for file in report.unread:
            if file.level is None and file.path not in dismissed:
                row = _unread_row(file)
                yield row | {"action": row["next_step"], "not_read": file.reason}


def findings(entry: ListedFile) -> list[Row]:
    return [
        {
            "says": held.rule.says,
            "level": held.rule.level,
            **held.sort._asdict(),
            "values": held.values,
            "samples": [
                {"masked": masked, "location": location, "occurrences": occurrences}
                for masked, location, occurrences in held.samples
            ],
        }
        for held in entry.held
    ]


def sections(report: Report, files: Iterable[Row]) -> dict[str, Iterable[Row]]:
    past = report.past
    return {
        "actions": map(vars, report.actions),
        "files": files,
        "kinds": report.kinds,
        "categories": report.categories,
        "owners": report.owners,
        "recurring": report.recurring,
        "unread": map(_unread_row, report.unread),
        "unread_causes": report.unread_causes,
        "dismissed": (
            file._asdict() | {"reasons": file.reasons.split("\n")} for file in report.dismissed
        ),
        "not_looked_at": past.missed + past.skipped,
        "unknown_language": (
            {"path": path, "level": None if level == UNREAD else level}
            for path, level in report.unknown_language
        ),
        "changes": past.changes,
        "trend": map(vars, past.trend),
        "audits": past.audits,
    }


def in_words(value: object) -> str:
    """Write a setting or a list on one line.

    >>> in_words({"ocr": True, "levels": {}, "lists": {"staff": {"words": 3}}, "exclude": ["a"]})
    'ocr: yes; levels: none; lists: (staff: (words: 3)); exclude: a'
    """
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        value = [
            f"{key}: ({in_words(each)})"
            if each and isinstance(each, dict)
            else f"{key}: {in_words(each)}"
            for key, each in value.items()
        ]
    if isinstance(value, list | tuple):
        return "; ".join(map(str, value)) or "none"
    return str(value)


def _unread_row(file: UnreadFile) -> dict[str, object]:
    cause = cause_of(file)
    told = {name: getattr(file, name) for name in UNREAD_COLUMNS}
    return told | {"cause": cause.name, "next_step": cause.next_step}
