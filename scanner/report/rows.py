"""Turns the report into rows of plain values, which the workbook, CSV and JSON share."""

from collections.abc import Iterable, Iterator

from dbs.index.listings import UnreadFile
from dbs.index.records import DISMISSED, UNREAD
from scanner.report.audit_history import Row
from scanner.report.contents import Report
from scanner.report.listed_files import ListedFile

FILE_COLUMNS = (
    "path", "level", "score", "people", "exposure", "owner", "action", "kinds", "reasons",
    "modified", "size", "format", "copy_set", "hidden_values", "status", "not_read",
    "readers", "open_to",
)  # fmt: skip
CHECK_BY_HAND = "Check by hand, or make it readable"


def summary(report: Report) -> Row:
    selection = report.selection
    filters = {"folder": selection.stored_folders} | selection.filters
    return {
        "generator": f"Drivesift {report.version}",
        "made": report.made,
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
            "level": file.level,
            "score": file.score,
            "people": file.people,
            "exposure": file.exposure,
            "owner": file.owner,
            "action": entry.remedy,
            "kinds": entry.kinds,
            "reasons": file.reasons.split("\n"),
            "modified": file.modified,
            "size": file.size,
            "format": file.format,
            "copy_set": entry.copy_set,
            "hidden_values": entry.hidden_values,
            "status": file.status,
            "not_read": gaps.get(file.path),
            "readers": entry.readership.readers,
            "open_to": entry.open_to,
        }


def worklist(report: Report) -> Iterator[Row]:
    """Give one table: the listed files, then the unread unless a level or label is chosen.

    Dismissed files come last, if they are asked for.
    """
    yield from file_rows(report)
    selection = report.selection
    if UNREAD in selection.levels or not selection.filters.keys() - {"owner"}:
        dismissed = {file.path for file in report.dismissed}
        for file in report.unread:
            if file.level is None and file.path not in dismissed:
                yield _unread_row(file) | {"action": CHECK_BY_HAND, "not_read": file.reason}
    if DISMISSED in selection.levels:
        yield from (row | {"level": DISMISSED} for row in _dismissed_rows(report))


def _dismissed_rows(report: Report) -> Iterator[Row]:
    return (file._asdict() | {"reasons": file.reasons.split("\n")} for file in report.dismissed)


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
        "owners": report.owners,
        "recurring": report.recurring,
        "unread": map(_unread_row, report.unread),
        "dismissed": _dismissed_rows(report),
        "not_looked_at": past.missed + past.skipped,
        "unknown_language": (
            {"path": path, "level": None if level == UNREAD else level}
            for path, level in report.unknown_language
        ),
        "changes": past.changes,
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
    return {name: value for name, value in file._asdict().items() if name != "unknown_language"}
