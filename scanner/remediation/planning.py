"""Plans which files a fix will change, and tells why it leaves the others. It only reads."""

import errno
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache

import sqlalchemy as sa

from dbs.index import fixes
from dbs.index.bulk import batches
from dbs.index.files import known_of
from dbs.index.fixes import Action, Fix, FixState
from dbs.index.history import audited_roots
from dbs.index.path_lists import at_paths, ids_under, not_indexed
from dbs.index.records import ReviewState, State
from dbs.index.states import in_states
from dbs.index.tables import Chosen
from dbs.index.tables import files as rows
from extractors.companions import LOG_ENDING, companions_of, database_of
from scanner.display import printable
from scanner.errors import UsageError
from scanner.redaction.modes_and_profiles import PROFILES, Mode
from scanner.remediation import steps
from scanner.remediation.drives import Drives
from scanner.remediation.holds import Holds
from scanner.remediation.quarantine import folders_down_to, quarantine_for
from scanner.remediation.writer import Status
from scanner.selection import Selection
from scanner.sources.paths import folder_of, name_of, parents, real_path, stored_path
from scanner.sources.protocol import Entry
from scanner.sources.skipping import QUARANTINE_PREFIX

FILES_AT_ONCE = 200
LATER = (FixState.UNDOING, FixState.UNDONE, FixState.PURGING, FixState.PURGED)
SQLITE_ENDINGS = (LOG_ENDING, "-shm", "-journal")
CHANGED_SINCE_SCAN = "it has changed since it was scanned: scan it again"
LIST_PRECISION = timedelta(minutes=1)  # a spreadsheet drops the seconds

Times = Mapping[str, datetime | None]


@dataclass(frozen=True)
class PlannedFile:
    """A file that was chosen for a fix. Paths are as the index stores them."""

    path: str
    reason: str | None = None  # why it will be left as it is
    is_done: bool = False  # the reason is that it needs no fix
    companions: list[str] = field(default_factory=list)  # the logs and memo files that go with it
    quarantine: str = ""  # the folder for its original, and for the journal
    seen: str = ""  # what it is like now, which must not change


@dataclass(frozen=True)
class Plan:
    """What a fix would do."""

    action: Action
    files: list[PlannedFile]
    request: str
    options: dict[str, str]
    resumes: int | None = None  # an unfinished fix of the same request, whose files these are

    @property
    def chosen(self) -> list[PlannedFile]:
        return [file for file in self.files if not file.reason]


class _LeftAloneError(Exception):
    """Says why a file cannot be fixed."""


def plan(
    drives: Drives,
    action: str,
    files: Sequence[str] | Selection,
    home: str | None,
    mode: str | None,
    profile: str | None,
    listed: Times,
) -> Plan:
    """Plan a fix, or the rest of one that was asked for in the same way and is unfinished.

    `home` is a folder in which the user wants the quarantine. `listed` has the times of the
    files' last changes when a list of them was written.
    """
    options = _checked_options(action, mode, profile)
    asked = repr((action, files if isinstance(files, Selection) else sorted(files), home, options))
    request = drives.key.fingerprint(asked)
    with drives.engine.begin() as connection:
        for fix in fixes.unfinished_fixes(connection):
            if fix.request == request and not any(file.state in LATER for file in fix.files):
                return _rest_of(fix)
        paths = _chosen_paths(connection, files)
    planner = _Planner(drives, Action(action), home, listed)
    planned = [file for batch in batches(paths, FILES_AT_ONCE) for file in planner.plan(batch)]
    companions = {companion for file in planned for companion in file.companions}
    planned = planner.without_shared_files([it for it in planned if it.path not in companions])
    return Plan(Action(action), planned, request, options)


def as_seen(entry: Entry | None) -> str:
    return f"{entry.version} {entry.changed_ns} {entry.file_id}" if entry else ""


def _checked_options(action: str, mode: str | None, profile: str | None) -> dict[str, str]:
    options = {"mode": str(mode or Mode.TAG), "profile": profile or "default"}
    known: dict[str, Iterable[str]] = {"action": Action, "mode": Mode, "profile": PROFILES}
    for name, value in ({"action": action} | options).items():
        if value not in list(known[name]):
            raise UsageError(f"there is no {name} {value}; there are {', '.join(known[name])}")
    if action != Action.REDACT and (mode or profile):
        raise UsageError("only redact takes a mode or a profile")
    return options if action == Action.REDACT else {}


def _chosen_paths(connection: sa.Connection, given: Sequence[str] | Selection) -> list[str]:
    """A file that is approved in its place is taken only if it or its state is named."""
    unapproved, unknown = ~in_states([ReviewState.APPROVED]), []
    chosen: Chosen
    if isinstance(given, Selection):
        given.check(connection)
        chosen = given.chosen(connection) & (sa.true() if given.states else unapproved)
    else:
        in_folders = Selection().chosen(connection) & unapproved
        below = rows.c.id.in_(ids_under(connection, given))
        chosen = below & (at_paths(connection, given) | in_folders)
        unknown = not_indexed(connection, given)
    return sorted({*connection.scalars(sa.select(rows.c.path).where(chosen)), *unknown})


def _rest_of(fix: Fix) -> Plan:
    left = [
        PlannedFile(file.path, companions=file.companions, quarantine=file.quarantine)
        for file in fix.files
        if not (file.is_settled or file.is_note or file.state == FixState.FAILED)
    ]
    return Plan(Action(fix.action), left, fix.request, fix.options, fix.number)


class _Planner:
    """Checks each file against the index, the journal and the drive."""

    def __init__(self, drives: Drives, action: Action, home: str | None, listed: Times) -> None:
        self._drives, self._action, self._home, self._listed = drives, action, home, listed
        self._quarantine_for = cache(self._find_quarantine)
        self._hard_links: dict[str, tuple[object, int]] = {}  # by path: which file, and its names
        with drives.engine.begin() as connection:
            self._holds, self._roots = Holds(connection), audited_roots(connection)
            self._unfinished = {
                file.path: fix.number
                for fix in fixes.unfinished_fixes(connection)
                for file in fix.files
                if not file.is_settled
            }

    def plan(self, paths: list[str]) -> Iterator[PlannedFile]:
        with self._drives.engine.begin() as connection:
            known, earlier = known_of(connection, paths), fixes.done_at(connection, paths)
        for path in paths:  # which refuses a bucket before it is asked anything
            self._drives.writer(path)
        entries = dict(
            zip(paths, self._drives.source.stat(list(map(real_path, paths))), strict=True)
        )
        done = {
            path: number
            for number, action, original, result, taken in earlier
            for path in (original, result)
            if action != Action.RESTRICT and path in entries
            if not entries[path] or (action == self._action and _is_made_by(taken, entries[path]))
        }
        for path, entry in entries.items():
            if number := self._unfinished.get(path):
                yield PlannedFile(path, f"fix {number} of it is unfinished: resume or undo that")
            elif path in done:
                yield PlannedFile(path, f"fix {done[path]} has dealt with it", is_done=True)
            elif path not in known:
                yield PlannedFile(path, "it is not in the index: scan it first")
            else:
                try:
                    yield self._planned(path, entry, known[path].state)
                except (OSError, _LeftAloneError) as error:
                    if steps.stops_everything(error):
                        raise
                    yield PlannedFile(path, steps.reason_of(error))

    def without_shared_files(self, planned: list[PlannedFile]) -> list[PlannedFile]:
        """Leave a file with hard links alone unless all are chosen, as they share one content."""
        links = {f.path: self._hard_links.get(f.path) for f in planned if not f.reason}
        chosen = Counter(links.values())
        return [
            PlannedFile(file.path, f"it has {link[1]} hard links, and not all can be fixed with it")
            if (link := links.get(file.path)) and chosen[link] < link[1]
            else file
            for file in planned
        ]

    def _planned(self, path: str, entry: Entry | None, scanned: State) -> PlannedFile:
        writer, real = self._drives.writer(path), real_path(path)
        if not (entry and (file := writer.status(real))):
            raise _LeftAloneError("it is gone, or is behind a link")
        if not file.entry.version:
            raise _LeftAloneError("it is a link, or is not a plain file")
        if any(name_of(folder).startswith(QUARANTINE_PREFIX) for folder in parents(real)):
            raise _LeftAloneError("it is in a quarantine")
        if (database := _database_of(real)) != real and writer.status(database):
            raise _LeftAloneError(f"it is a part of {name_of(stored_path(database))}: fix that")
        parts = [file, *self._companions(real)]
        planned = PlannedFile(path, companions=[stored_path(p.entry.path) for p in parts[1:]])
        if self._action == Action.RESTRICT:
            permissions = (part.permissions for part in parts)
            if all(writer.are_alike(each, writer.restricted(each)) for each in permissions):
                return replace(planned, reason="it is restricted already", is_done=True)
            writer.check_permissions_settable(file)
        if why := self._holds.why_held([path, *planned.companions]):
            return replace(planned, reason=why)
        if not self._is_as_scanned(entry, scanned):
            return replace(planned, reason=CHANGED_SINCE_SCAN)
        listed = self._listed.get(path) or self._listed.get(printable(path))
        if listed and entry.modified and entry.modified - listed >= LIST_PRECISION:
            return replace(planned, reason="it has changed since the list was written")
        quarantine = self._quarantine_for(folder_of(real))
        if self._action != Action.RESTRICT:
            writer.check_movable(file)
        if file.names > 1:
            self._hard_links[path] = (writer.volume(folder_of(real)), entry.file_id), file.names
        return replace(planned, quarantine=stored_path(quarantine), seen=as_seen(entry))

    def _companions(self, path: str) -> list[Status]:
        """Find the logs and memo files that belong to a database."""
        writer, names = self._drives.writer(path), companions_of(path)
        if names == [path + LOG_ENDING]:
            names = [path + ending for ending in SQLITE_ENDINGS]
        found = []
        for name in names:
            try:
                found.append(writer.status(name))
            except OSError as error:
                if error.errno not in (errno.ENAMETOOLONG, errno.EINVAL):
                    raise
        # A server that ignores letter case finds a memo file under each spelling.
        return list({it.entry.path.lower(): it for it in found if it and it.entry.version}.values())

    def _is_as_scanned(self, entry: Entry, scanned: State) -> bool:
        """The change time also moves with a name or permissions, so then the bytes decide."""
        if scanned.stamp != entry.version:
            return False
        if (scanned.changed or "").partition(" ")[0] == str(entry.changed_ns):
            return True
        writer, hasher = self._drives.writer(entry.path), self._drives.key.hasher()
        can_tell = scanned.checksum and not entry.has_companion
        return bool(can_tell) and scanned.checksum == steps.checksum_of(writer, entry.path, hasher)

    def _find_quarantine(self, folder: str) -> str:
        writer = self._drives.writer(folder)
        if self._action != Action.RESTRICT:
            writer.check_writable(folder)
        if self._home:
            if self._drives.writer(self._home) is not writer:
                raise _LeftAloneError(f"it is on another machine than {self._home}")
            return quarantine_for(writer, folder, [self._home])
        above = [at for at in (folder, *parents(folder)) if stored_path(at) in self._roots]
        return quarantine_for(writer, folder, folders_down_to(folder, [folder, *above][-1]))


def _database_of(path: str) -> str:
    """Give the database that a file would be a companion of, or else its own path."""
    for ending in SQLITE_ENDINGS:
        if name_of(path).removesuffix(ending) not in ("", name_of(path)):
            return path.removesuffix(ending)
    return database_of(path) if path in companions_of(database_of(path)) else path


def _is_made_by(taken: str, entry: Entry | None) -> bool:
    """Tell whether a file is the redacted copy that these steps put in place."""
    last = steps.from_json(taken)[-1]
    is_copy = isinstance(last, steps.Move) and bool(last.checksum)
    return (
        is_copy and entry is not None and (last.path, last.version) == (entry.path, entry.version)
    )
