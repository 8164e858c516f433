"""Drivesift's Python API: text to entities, file to result, folder to index."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matchers.entities import Entity as Entity
    from scanner.errors import UsageError as UsageError
    from scanner.indexing.audit import Summary as Summary
    from scanner.indexing.audit import scan as scan
    from scanner.inspection import Inspection as Inspection
    from scanner.inspection import find_entities as find_entities
    from scanner.inspection import inspect_file as inspect_file
    from scanner.inspection import inspect_files as inspect_files
    from scanner.reading.locations import Finding as Finding
    from scanner.redaction.run import redact as redact
    from scanner.settings import Settings as Settings
    from scanner.settings import load_settings as load_settings

# Imported on first use, so that the command starts quickly.
_HOMES = {
    "Entity": "matchers.entities",
    "Finding": "scanner.reading.locations",
    "Inspection": "scanner.inspection",
    "Settings": "scanner.settings",
    "Summary": "scanner.indexing.audit",
    "UsageError": "scanner.errors",
    "find_entities": "scanner.inspection",
    "inspect_file": "scanner.inspection",
    "inspect_files": "scanner.inspection",
    "load_settings": "scanner.settings",
    "redact": "scanner.redaction.run",
    "scan": "scanner.indexing.audit",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
