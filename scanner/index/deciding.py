"""The methods of `Index` that record decisions and false alarms, and take them back."""

from __future__ import annotations

from contextlib import closing
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from dbs.index.decisions import add_reveal, list_decisions
from dbs.index.dismissals import all_values, list_dismissals
from dbs.index.records import Decision, Dismissal, ReviewState
from scanner.database import (
    matching_key,
    read_index,
)
from scanner.errors import UsageError
from scanner.index.base import IndexBase, Paths
from scanner.settings import StrPath

if TYPE_CHECKING:
    from scanner.decisions.corrections import Corrections
    from scanner.decisions.dismissing import DismissalResult
    from scanner.decisions.worklists import Returned
    from scanner.selection import Selection


class Deciding(IndexBase):
    def decide(
        self,
        paths_or_selection: Paths | Selection,
        decision: str,
        *,
        author: str | None = None,
        note: str = "",
        until: date | str | None = None,
        assignee: str | None = None,
    ) -> Decision:
        """Make one decision about these files, the flagged ones in these folders, or a selection.

        It is confirmed, false_alarm, approved (`until` a day), assigned, fixed, or open again.
        """
        from scanner.decisions.deciding import decide, decide_chosen, ruling_of
        from scanner.selection import Selection

        ruling = ruling_of(decision, author, note, until, assignee)
        if isinstance(paths_or_selection, Selection):
            selection = self._located(paths_or_selection)
            with self._transaction() as (connection, key):
                selection.check(connection)
                return decide_chosen(connection, key, selection.chosen(connection), ruling)
        paths = self._stored(paths_or_selection)
        with self._transaction() as (connection, key):
            return decide(connection, key, paths, ruling)

    def undo_decision(self, number: int, author: str | None = None) -> Decision:
        """Take a decision back. It stays on record, with who undid it."""
        from scanner.decisions.deciding import undo

        with self._transaction() as (connection, key):
            return undo(connection, key, number, author)

    def decisions(self, path: StrPath | None = None, limit: int | None = None) -> list[Decision]:
        """List the decisions about a file or those in a folder, or else all, the newest first."""
        paths = None if path is None else self._stored(path)
        with read_index(self.settings.db) as connection:
            return list_decisions(connection, paths, limit)

    def write_worklist(self, path: StrPath, selection: Selection | None = None) -> int:
        """Write the selected files to a new XLSX file for people to decide on, and count them."""
        from scanner.decisions.worklists import write_worklist

        selection = self._located(selection)
        with read_index(self.settings.db) as connection:
            selection.check(connection)
            key = matching_key(connection, self.settings)
            return write_worklist(connection, key, selection.chosen(connection), Path(path))

    def read_worklist(self, path: StrPath, author: str | None = None) -> Returned:
        """Take the decisions or a sample's answers from a worklist; none if a row has a mistake."""
        from scanner.decisions.deciding import author_or_user
        from scanner.decisions.worklists import rows_in, take_rows

        rows = rows_in(Path(path))
        with self._transaction() as (connection, key):
            return take_rows(connection, key, rows, author_or_user(author))

    def write_corrections(self, path: StrPath, author: str | None = None) -> Corrections:
        """Write confirmed and dismissed passages, unmasked, to a new file for train and tune."""
        from scanner.decisions.corrections import judged_files, write_corrections
        from scanner.decisions.deciding import author_or_user
        from scanner.preview.reader import Previewer

        author = author_or_user(author)
        with read_index(self.settings.db) as connection:
            key = matching_key(connection, self.settings)
            cases, dismissed = judged_files(connection), all_values(connection)
        with closing(Previewer(self.settings, self._source)) as previewer:
            written = write_corrections(Path(path), cases, previewer.read, key, dismissed)
        with self._transaction() as (connection, _):
            for each in written.paths:
                add_reveal(connection, each, author)
        return written

    def dismiss(
        self,
        path: StrPath | None = None,
        *,
        value: str | None = None,
        note: str = "",
        copies: bool = False,
        author: str | None = None,
    ) -> DismissalResult:
        """Mark a file, folder or value as a false alarm. `copies` covers the same text anywhere."""
        from scanner.decisions.deciding import ruling_of
        from scanner.decisions.dismissing import dismiss_path, dismiss_value

        ruling = ruling_of(ReviewState.FALSE_ALARM, author, note)
        if path and value is None:
            [stored] = self._stored(path)
            with self._transaction() as (connection, key):
                return dismiss_path(connection, key, stored, ruling, copies)
        if value is not None and path is None and not copies:
            with self._transaction() as (connection, key):
                return dismiss_value(connection, key, value, ruling)
        raise UsageError("dismiss either a path, with or without its copies, or a value")

    def undo_dismissal(self, number: int, author: str | None = None) -> DismissalResult:
        """Take back the dismissal whose `id` is this number."""
        from scanner.decisions.deciding import author_or_user
        from scanner.decisions.dismissing import undo_dismissal

        with self._transaction() as (connection, key):
            return undo_dismissal(connection, key, number, author_or_user(author))

    def dismissals(self) -> list[Dismissal]:
        """List the dismissals, oldest first."""
        with self._transaction() as (connection, _):
            return list_dismissals(connection)
