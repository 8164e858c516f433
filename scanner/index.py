"""The `Index` object, through which the command line and the Python API use an index.

A method imports its part of the program when it is called, so that a query loads no model.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from dbs.index import samples
from dbs.index.backend import Answer
from dbs.index.decisions import add_reveal, list_decisions
from dbs.index.dismissals import all_values, list_dismissals
from dbs.index.files import known_of
from dbs.index.fixes import Fix, Hold, list_fixes, list_holds
from dbs.index.history import list_audits
from dbs.index.path_lists import not_indexed
from dbs.index.records import Decision, Dismissal, ReviewState
from scanner.database import (
    as_indexed,
    in_name_if_keyed,
    keyed_index,
    matching_key,
    query_index,
    read_index,
)
from scanner.display import unescaped
from scanner.errors import UsageError
from scanner.keys import Key
from scanner.settings import Settings, StrPath
from scanner.sources.paths import real_path, stored_path

if TYPE_CHECKING:
    from scanner.decisions.corrections import Corrections
    from scanner.decisions.dismissing import DismissalResult
    from scanner.decisions.sampling import SampledFile, SampleResult
    from scanner.decisions.worklists import Returned
    from scanner.preview.reader import Preview, Request
    from scanner.remediation.drives import Drives
    from scanner.remediation.planning import Plan, PlannedFile
    from scanner.report.progress import TrendPoint
    from scanner.requests.breach_scope import Scope
    from scanner.requests.erasure import Erasure
    from scanner.requests.find_person import Found
    from scanner.requests.package import Package
    from scanner.requests.person import Person
    from scanner.requests.user_scope import UserScope
    from scanner.retention import Retention, Schedule
    from scanner.review_queue import Choices, FileDetails, Overview, Queue
    from scanner.selection import Selection
    from scanner.sources.protocol import Source
    from scanner.sync.estimate import Estimate
    from scanner.sync.heartbeat import WatchStatus
    from scanner.sync.scan import Progress, Summary

Paths = StrPath | Iterable[StrPath]
Values = str | Iterable[str]
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class Index:
    """The stored results of scans, in the database that the settings name.

    Each call opens the database and closes it again. So there is nothing to close, threads may
    share the object, and every answer comes from one moment, also while a watcher writes.
    """

    def __init__(self, settings: Settings | None = None, *, source: Source | None = None) -> None:
        if not isinstance(settings, Settings | None):
            raise TypeError("an Index takes settings, as in Index(Settings(db='audit.db'))")
        self.settings, self._source = settings or Settings(), source

    def __repr__(self) -> str:
        return f"<Index at {self.settings.db}>"

    def scan(self, paths: Paths, progress: Progress | None = None) -> Summary:
        """Read what is new or changed in these folders and files. A first scan makes the index."""
        from scanner.sync.scan import scan

        return scan(paths, self.settings, progress, self._source)

    def estimate(self, paths: Paths, progress: Progress | None = None) -> Estimate:
        """Count these files and tell how long a first scan takes. The index is left alone."""
        from scanner.sync.estimate import estimate

        return estimate(paths, self.settings, progress, self._source)

    def watch(self, paths: Paths, should_stop: Callable[[], bool] = lambda: False) -> None:
        """Follow the changes in these folders and send alerts, until `should_stop()` is true."""
        from scanner.sync.watch import watch

        watch(_listed(paths), self.settings, should_stop, self._source)

    def status(self, paths: Paths = ()) -> list[WatchStatus]:
        """Tell how the watcher of each of these folders is doing, or else of every watched one."""
        from scanner.sync.heartbeat import statuses

        return statuses(self.settings.db, _listed(paths))

    def query(self, sql: str, *parameters: object) -> list[dict[str, Any]]:
        """Run one SELECT over the views. `$1`, `$2` and so on in it stand for the parameters."""
        with self.stream(sql, *parameters) as (columns, rows):
            return list(as_dicts(columns, rows))

    @contextmanager
    def stream(self, sql: str, *parameters: object) -> Iterator[Answer]:
        """Give the column names of a `query`, and an iterator that fetches rows as it goes."""
        with query_index(self.settings.db, sql, parameters) as answer:
            yield answer

    def find(
        self, values: Values, list_not_searched: bool = False, *, staff: StrPath | None = None
    ) -> Found:
        """Find the files that hold any of these names, e-mail addresses, phones or IDs.

        The `staff` list adds the same person's other identifiers.
        """
        from scanner.requests.person import person_of

        return self._find(person_of(values, staff), list_not_searched)

    def request(
        self,
        values: Values,
        out: StrPath,
        *,
        staff: StrPath | None = None,
        confirmed: Paths = (),
        any_language: bool = False,
        progressed: Callable[[int], object] = lambda _: None,
    ) -> Package:
        """Write one person's data to a new folder, without anyone else's, and list what to check.

        `confirmed` are files with a weaker match that someone has found to mean this person.
        """
        from scanner.requests.package import check_folder, write_package
        from scanner.requests.person import person_of
        from scanner.sources.routing import Router

        person = person_of(values, staff)
        subject, agreed = person.as_subject(), self._stored(confirmed)
        with read_index(self.settings.db) as connection:
            roots = {audit.root for audit in list_audits(connection)}
        found = self._find(person, list_not_searched=True)
        with closing(self._source or Router(self.settings)) as source:
            check_folder(out, roots, source)
            return write_package(
                found, subject, Path(out), agreed, any_language, self.settings, source, progressed
            )

    def check_erasure(
        self, values: Values, paths: Paths, *, staff: StrPath | None = None
    ) -> Erasure:
        """Tell which of these files, and which others, still hold a person or are in quarantine."""
        from scanner.requests.erasure import check_erasure
        from scanner.sources.routing import Router

        found, listed = self.find(values, True, staff=staff), self._stored(paths)
        if found.index_is_empty and not listed:
            raise UsageError("the index holds no files; run `drivesift scan` first")
        source = self._source or Router(self.settings)
        with closing(source), read_index(self.settings.db) as connection:
            return check_erasure(connection, source, found, listed)

    def breach_scope(self, paths: Paths, list_not_searched: bool = False) -> Scope:
        """Count the people and the data in these folders and files, which need no longer exist."""
        from scanner.requests.breach_scope import measure_scope

        if not (asked := _listed(paths)) or "" in asked:  # which would pass for the current folder
            raise UsageError("give at least one folder or file, and no empty path")
        real = self._resolved(asked)
        with read_index(self.settings.db) as connection:
            in_name = in_name_if_keyed(connection, self.settings)
            return measure_scope(connection, in_name, real, list_not_searched)

    def user_scope(
        self, name: str, paths: Paths = (), list_not_searched: bool = False
    ) -> UserScope:
        """Count what an account could read at the last scan, in these places or anywhere."""
        from scanner.requests.user_scope import measure_user_scope

        if "" in (asked := _listed(paths)):
            raise UsageError("give no empty path")
        real = self._resolved(asked)
        with read_index(self.settings.db) as connection:
            in_name = in_name_if_keyed(connection, self.settings)
            return measure_user_scope(connection, in_name, name, real, list_not_searched)

    def root(self) -> str:
        """Give the nearest folder that holds all that was scanned, or "" for several drives."""
        from scanner.review_queue import root_of

        with read_index(self.settings.db) as connection:
            return root_of(connection)

    def overview(self, folder: StrPath | None = None) -> Overview:
        """Count the flagged files by state, subfolder and kind, in a folder or everywhere."""
        from scanner.review_queue import read_overview

        [stored] = self._stored(folder) if folder else [None]
        with read_index(self.settings.db) as connection:
            return read_overview(connection, stored)

    def filter_choices(self) -> Choices:
        """Give the kinds, types and owners by which the flagged files can be selected."""
        from scanner.review_queue import read_choices

        with read_index(self.settings.db) as connection:
            return read_choices(connection)

    def queue(self, selection: Selection | None = None, offset: int = 0, limit: int = 25) -> Queue:
        """Rank the selected files by risk. Those that the same values flag take one place."""
        from scanner.review_queue import read_queue

        selection = self._located(selection)
        with read_index(self.settings.db) as connection:
            return read_queue(connection, selection, offset, limit)

    def with_same_cause(self, paths: Paths, selection: Selection | None = None) -> list[str]:
        """Give the other selected files that are flagged for the same values as any of these."""
        from scanner.review_queue import same_cause

        stored, selection = self._stored(paths), self._located(selection)
        with read_index(self.settings.db) as connection:
            return same_cause(connection, stored, selection)

    def file_details(self, path: StrPath, selection: Selection | None = None) -> FileDetails:
        """Give a file's verdict, state and readers, and the selected files that share its cause."""
        from scanner.review_queue import read_details

        [stored], selection = self._stored(path), self._located(selection)
        with read_index(self.settings.db) as connection:
            return read_details(connection, stored, selection)

    def preview(
        self,
        path: StrPath,
        kind: str | None = None,
        page: int = 1,
        *,
        reveal: bool = False,
        author: str | None = None,
        patient: bool = False,
        read: Callable[[Request], Preview] | None = None,
    ) -> Preview:
        """Read an indexed file now, and give its findings in their text or rows.

        They are masked unless `reveal` is true, which is logged. Unless it is `patient`, reading
        stops after some seconds. `read` is that of a `Previewer`, which spares starting a process.
        """
        from scanner.preview.reader import Previewer, request_for

        [stored] = self._stored(path)
        with read_index(self.settings.db) as connection:
            request = request_for(connection, stored, kind, page, reveal)
        request = request._replace(is_patient=patient)
        if reveal:
            self.log_reveal(stored, author)
        if read:
            return read(request)
        with closing(Previewer(self.settings, self._source)) as previewer:
            return previewer.read(request)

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

    def draw_sample(
        self,
        folders: Paths = (),
        size: int = 200,
        seed: int | None = None,
        worklist: StrPath | None = None,
    ) -> int:
        """Draw files of every level at random, store the sample and give its number."""
        from scanner.decisions.sampling import draw
        from scanner.decisions.worklists import write_sample
        from scanner.selection import Selection

        selection = self._located(Selection(folders=_listed(folders)))
        with read_index(self.settings.db) as connection:  # so that a watcher need not wait
            selection.check(connection)
            drawn = draw(connection, selection.scope, size, seed)
        with self._transaction() as (connection, key):
            number = samples.add_sample(connection, selection.stored_folders, *drawn)
            if worklist:
                write_sample(connection, key, number, Path(worklist))
        return number

    def sample_files(self, number: int | None = None) -> list[SampledFile]:
        """List the files of a sample, by default the latest, in the order for judging them."""
        from scanner.decisions.sampling import sample_numbered

        with read_index(self.settings.db) as connection:
            return samples.files_of(connection, sample_numbered(connection, number).number)

    def write_sample(self, path: StrPath, number: int | None = None) -> int:
        """Write a sample to a new XLSX file that `read_worklist` takes back; count its files."""
        from scanner.decisions.worklists import write_sample

        with read_index(self.settings.db) as connection:
            key = matching_key(connection, self.settings)
            return write_sample(connection, key, number, Path(path))

    def judge_sample(
        self, number: int, turn: int, is_sensitive: bool | None, author: str | None = None
    ) -> None:
        """Say whether a file in a sample should be flagged. None takes the answer back."""
        from scanner.decisions.deciding import author_or_user
        from scanner.decisions.sampling import judge

        with self._transaction() as (connection, _):
            judge(connection, number, turn, is_sensitive, author_or_user(author))

    def sample_result(self, number: int | None = None) -> SampleResult:
        """Estimate the precision and the missed files from the answers to a sample so far."""
        from scanner.decisions.sampling import result_of, sample_numbered

        with read_index(self.settings.db) as connection:
            sample = sample_numbered(connection, number)
            return result_of(sample, samples.files_of(connection, sample.number))

    def log_reveal(self, path: StrPath, author: str | None = None) -> None:
        """Record in the view `reveals` that someone was shown a file's values unmasked."""
        from scanner.decisions.deciding import author_or_user

        [stored] = self._stored(path)
        with self._transaction() as (connection, _):
            add_reveal(connection, stored, author_or_user(author))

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
            return recover(drives, _listed(folders))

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

    def forget(self, path: StrPath, only_excluded: bool = False) -> int:
        """Drop the rows of files below a path that are gone or excluded, and give their number."""
        from scanner.forgetting import forget

        with keyed_index(self.settings) as (engine, _):
            return forget(engine, path, self.settings, only_excluded)

    def _located(self, selection: Selection | None) -> Selection:
        """Give a selection with its folders spelt as the index has them."""
        from scanner.selection import Selection

        selection = selection or Selection()
        stored = self._stored(selection.folders) if selection.folders else []
        return replace(selection, folders=list(map(real_path, stored)))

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

    def _stored(self, paths: Paths) -> list[str]:
        """Spell paths as the index does. The drive is asked only about those that it lacks."""
        if "" in (given := [os.fspath(path) for path in _listed(paths)]):  # as if it were "."
            raise UsageError("give no empty path")
        storable = [path for path in given if not UNSTORABLE.search(path)]
        # Only a key in a bucket is stored with a separator at its end.
        tidy = [path for path in storable if not path.endswith(("/", os.sep))]
        with read_index(self.settings.db) as connection:
            known = set(tidy).difference(not_indexed(connection, tidy))
            known.update(known_of(connection, set(storable) - known))
            # A list or a terminal shows a name's control characters as escapes.
            shown = {unescaped(path): path for path in storable if path not in known}
            meant = {shown[path]: path for path in known_of(connection, shown)}
        others = [path for path in given if path not in known and path not in meant]
        known.update(meant.values())
        return [*sorted(known), *map(stored_path, self._resolved(others) if others else ())]

    def _find(self, person: Person, list_not_searched: bool) -> Found:
        from scanner.requests.find_person import find_person

        with read_index(self.settings.db) as connection:
            key = matching_key(connection, self.settings)
            return find_person(connection, key, person, list_not_searched)

    def _resolved(self, paths: Iterable[StrPath]) -> list[str]:
        """Follow any links. By default no process starts, so a script needs no main guard."""
        from scanner.sources.routing import Router

        source = self._source or Router(self.settings, may_hang=True)
        try:
            with closing(source):
                return [as_indexed(self.settings.db, source.resolve(path)) for path in paths]
        except ValueError:
            raise UsageError("a path holds a NUL character") from None

    @contextmanager
    def _drives(self) -> Iterator[Drives]:
        from scanner.remediation.drives import Drives
        from scanner.sources.routing import Router

        given = self._source
        source = given if isinstance(given, Router) else Router(self.settings, may_hang=True)
        with keyed_index(self.settings) as (engine, key), closing(source):
            yield Drives(self.settings, engine, key, source)

    @contextmanager
    def _transaction(self) -> Iterator[tuple[sa.Connection, Key]]:
        with keyed_index(self.settings) as (engine, key), engine.begin() as connection:
            yield connection, key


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


def as_dicts(columns: list[str], rows: Iterable[tuple[Any, ...]]) -> Iterator[dict[str, Any]]:
    """Turn the rows of a query into dictionaries by column name."""
    if len(set(columns)) < len(columns):
        raise UsageError("two columns have one name: give each its own with AS")
    return (dict(zip(columns, row, strict=True)) for row in rows)


def _listed(paths: Paths) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)
