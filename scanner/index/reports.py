"""The methods of `Index` that write reports, the trend, retention lists and the inventory."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from scanner.database import (
    in_name_if_keyed,
    read_index,
)
from scanner.errors import UsageError
from scanner.index.base import IndexBase
from scanner.settings import StrPath
from scanner.sources.paths import stored_path

if TYPE_CHECKING:
    from scanner.report.progress import TrendPoint
    from scanner.retention import Retention, Schedule
    from scanner.selection import Selection


class Reports(IndexBase):
    def write_report(
        self,
        path: StrPath,
        selection: Selection | None = None,
        *,
        since: date | str | None = None,
        client: str = "",
        auditor: str = "",
        summary: bool = False,
    ) -> dict[str, int]:
        """Write a report in the format that the path's ending names, and give its totals."""
        from scanner.report.contents import Cover, gather
        from scanner.report.destination import check_destination
        from scanner.report.progress import start_of
        from scanner.report.writing import garbage_collection_paused, save_report

        if summary and Path(path).suffix.lower() != ".html":
            raise UsageError(f"a summary is a page to print, so {path} must end in .html")
        check_destination(path)
        selection, cover = self._located(selection), Cover(client, auditor, summary)
        with garbage_collection_paused():
            with read_index(self.settings.db) as connection:
                in_name = in_name_if_keyed(connection, self.settings)
                options, _ = self.settings.as_options()
                report = gather(connection, selection, start_of(since), cover, options, in_name)
            save_report(report, Path(path))
        return report.totals

    def trend(
        self, selection: Selection | None = None, since: date | str | None = None
    ) -> list[TrendPoint]:
        """Count the flagged files of a selection's folders and owners at each audit, and now."""
        from scanner.report.progress import start_of, trend

        selection = self._located(selection)
        with read_index(self.settings.db) as connection:
            selection.check(connection)
            return trend(connection, selection, start_of(since))

    def retention(
        self, selection: Selection | None = None, out: StrPath | None = None
    ) -> Retention:
        """Find the files, at any level, that are past their retention. `out` takes them as CSV."""
        from scanner.report.destination import check_destination
        from scanner.report.writing import save_overdue
        from scanner.retention import check_retention

        if not self.settings.retention:
            raise UsageError("the settings have no [[retention]] rule, and none is built in")
        if out is not None:
            check_destination(out, [".csv"])
        with self._under_retention(selection) as (connection, selection, schedule):
            retention = check_retention(connection, selection, schedule)
        if out is not None:
            save_overdue(retention, Path(out))
        return retention

    def write_inventory(
        self, path: StrPath, selection: Selection | None = None, depth: int = 1
    ) -> int:
        """Draft a record of processing (GDPR Article 30) as XLSX or CSV, and count its rows."""
        from scanner.report.destination import check_destination
        from scanner.report.inventory import draft_inventory, save_inventory

        if depth < 0:
            raise UsageError(f"a depth is 0 or more, not {depth}")
        check_destination(path, [".xlsx", ".csv"])
        with self._under_retention(selection) as (connection, selection, schedule):
            inventory = draft_inventory(connection, selection, schedule, depth)
        save_inventory(inventory, Path(path))
        return len(inventory.rows)

    @contextmanager
    def _under_retention(
        self, selection: Selection | None
    ) -> Iterator[tuple[sa.Connection, Selection, Schedule]]:
        from scanner.remediation.holds import Holds
        from scanner.retention import Schedule, check_folders
        from scanner.sources.routing import Router

        selection, rules = self._located(selection), self.settings.retention
        folders = [rule.folder for rule in rules if rule.folder]
        spelt = dict(zip(folders, map(stored_path, self._resolved(folders)), strict=True))
        located = [
            rule.model_copy(update={"folder": spelt.get(rule.folder or "")}) for rule in rules
        ]
        source = self._source or Router(self.settings, may_hang=True)
        with read_index(self.settings.db) as connection:
            selection.check(connection)
            with closing(source):
                check_folders(connection, source, located)
            yield connection, selection, Schedule(located, Holds(connection).why_held)
