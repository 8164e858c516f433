"""Drivesift's Python API: text to entities, file to result, folder to index, index to answers."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matchers.entities import Entity as Entity
    from scanner.errors import UsageError as UsageError
    from scanner.inspection import Inspection as Inspection
    from scanner.inspection import find_entities as find_entities
    from scanner.inspection import inspect_file as inspect_file
    from scanner.inspection import inspect_files as inspect_files
    from scanner.reading.locations import Finding as Finding
    from scanner.redaction.run import redact as redact
    from scanner.report.selection import Selection as Selection
    from scanner.report.writing import write_report as write_report
    from scanner.requests.breach import Scope as Scope
    from scanner.requests.breach import breach_scope as breach_scope
    from scanner.requests.finding import Found as Found
    from scanner.requests.finding import find as find
    from scanner.settings import Settings as Settings
    from scanner.settings import load_settings as load_settings
    from scanner.sync.audit import Summary as Summary
    from scanner.sync.audit import scan as scan

# Imported on first use, so that the command starts quickly.
_HOMES = {
    "Entity": "matchers.entities",
    "Finding": "scanner.reading.locations",
    "Found": "scanner.requests.finding",
    "Inspection": "scanner.inspection",
    "Scope": "scanner.requests.breach",
    "Selection": "scanner.report.selection",
    "Settings": "scanner.settings",
    "Summary": "scanner.sync.audit",
    "UsageError": "scanner.errors",
    "breach_scope": "scanner.requests.breach",
    "find": "scanner.requests.finding",
    "find_entities": "scanner.inspection",
    "inspect_file": "scanner.inspection",
    "inspect_files": "scanner.inspection",
    "load_settings": "scanner.settings",
    "redact": "scanner.redaction.run",
    "scan": "scanner.sync.audit",
    "write_report": "scanner.report.writing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
