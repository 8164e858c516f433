"""The methods of `Index` that change files on the drive, undo that, and set legal holds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime
from typing import TYPE_CHECKING

from dbs.index.fixes import Fix, Hold, list_fixes, list_holds
from scanner.database import (
    keyed_index,
    read_index,
)
from scanner.index.base import IndexBase, Paths, listed
from scanner.settings import StrPath

if TYPE_CHECKING:
    from scanner.remediation.drives import Drives
    from scanner.remediation.planning import Plan, PlannedFile
    from scanner.selection import Selection


class Fixing(IndexBase):
    def plan_fix(
        self,
        action: str,
        paths_or_selection: Paths | Selection,
        *,
        quarantine_in: StrPath | None = None,
        mode: str | None = None,
        profile: str | None = None,
        modified: Mapping[str, datetime | None] | None = None,
    ) -> Plan:
        """Plan to quarantine, restrict or redact files, or the flagged ones in folders.

        `modified` has the times, in UTC, that a list gives for its paths. A newer file is left.
        """
        from scanner.remediation.planning import plan
        from scanner.selection import Selection

        given = paths_or_selection
        files = self._located(given) if isinstance(given, Selection) else self._stored(given)
        home = self._resolved([quarantine_in])[0] if quarantine_in else None
        with self._drives() as drives:
            return plan(drives, action, files, home, mode, profile, modified or {})

    def apply_fix(self, plan: Plan, author: str | None = None) -> Fix:
        """Carry a plan out, and update the index. A file that has changed since is left alone."""
        from scanner.decisions.deciding import author_or_user
        from scanner.remediation.fixing import apply

        with self._drives() as drives:
            return apply(drives, plan, author_or_user(author))

    def undo_fix(self, number: int, paths: Paths = ()) -> Fix:
        """Put all files of a fix back as they were, or only those at these paths."""
        from scanner.remediation.fixing import undo

        stored = self._stored(paths)
        with self._drives() as drives:
            return undo(drives, number, stored)

    def resume_fix(self, number: int) -> Fix:
        """Finish a fix, undo or purge that was interrupted."""
        from scanner.remediation.fixing import resume

        with self._drives() as drives:
            return resume(drives, number)

    def plan_purge(self, number: int, paths: Paths = ()) -> list[PlannedFile]:
        """List the files whose originals `purge_fix` would delete, and those that a hold keeps."""
        from scanner.remediation.fixing import plan_purge

        stored = self._stored(paths)
        with read_index(self.settings.db) as connection:
            return plan_purge(connection, number, stored)

    def purge_fix(self, number: int, paths: Paths = ()) -> Fix:
        """Delete for good the originals that a fix keeps in quarantine."""
        from scanner.remediation.fixing import purge

        stored = self._stored(paths)
        with self._drives() as drives:
            return purge(drives, number, stored)

    def fixes(self, number: int | None = None) -> list[Fix]:
        """List the fixes with their files, oldest first, or only the one with this number."""
        from scanner.remediation.fixing import numbered

        with read_index(self.settings.db) as connection:
            return list_fixes(connection) if number is None else [numbered(connection, number)]

    def recover_fixes(self, folders: Paths) -> list[Fix]:
        """Add the fixes that the index lacks, from the quarantines at or below these folders."""
        from scanner.remediation.recovery import recover

        with self._drives() as drives:
            return recover(drives, listed(folders))

    def set_hold(self, path: StrPath, note: str = "", author: str | None = None) -> Hold:
        """Set a legal hold on a file or folder, which blocks fixes and purges there."""
        from scanner.decisions.deciding import author_or_user
        from scanner.remediation.holds import set_hold

        [stored] = self._stored(path)
        with self._transaction() as (connection, _):
            return set_hold(connection, stored, note, author_or_user(author))

    def lift_hold(self, number: int, author: str | None = None) -> Hold:
        """End a legal hold. It stays on record, with who lifted it."""
        from scanner.decisions.deciding import author_or_user
        from scanner.remediation.holds import lift_hold

        with self._transaction() as (connection, _):
            return lift_hold(connection, number, author_or_user(author))

    def holds(self) -> list[Hold]:
        """List the legal holds in force, oldest first."""
        with read_index(self.settings.db) as connection:
            return list_holds(connection)

    @contextmanager
    def _drives(self) -> Iterator[Drives]:
        from scanner.remediation.drives import Drives
        from scanner.sources.routing import Router

        given = self._source
        source = given if isinstance(given, Router) else Router(self.settings, may_hang=True)
        with keyed_index(self.settings) as (engine, key), closing(source):
            yield Drives(self.settings, engine, key, source)
