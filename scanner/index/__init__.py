"""The `Index` object, through which the command line and the Python API use an index.

A method imports its part of the program when it is called, so that a query loads no model.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from scanner.index.base import Paths
from scanner.index.deciding import Deciding
from scanner.index.fixing import Fixing
from scanner.index.reports import Reports
from scanner.index.requests import Requests
from scanner.index.reviewing import Reviewing
from scanner.index.scanning import Scanning
from scanner.settings import Settings, StrPath

if TYPE_CHECKING:
    from scanner.requests.breach_scope import Scope
    from scanner.requests.find_person import Found
    from scanner.selection import Selection


class Index(Scanning, Requests, Reports, Reviewing, Deciding, Fixing):
    """The stored results of scans, in the database that the settings name.

    Each call opens the database and closes it again. So there is nothing to close, threads may
    share the object, and every answer comes from one moment, also while a watcher writes.
    """


def find(
    values: str | Iterable[str], settings: Settings | None = None, list_not_searched: bool = False
) -> Found:
    """Call `Index.find` on the index that the settings name."""
    return Index(settings).find(values, list_not_searched)


def breach_scope(
    paths: Paths, settings: Settings | None = None, list_not_searched: bool = False
) -> Scope:
    """Call `Index.breach_scope` on the index that the settings name."""
    return Index(settings).breach_scope(paths, list_not_searched)


def write_report(
    path: StrPath, settings: Settings | None = None, selection: Selection | None = None
) -> dict[str, int]:
    """Call `Index.write_report` on the index that the settings name."""
    return Index(settings).write_report(path, selection)
