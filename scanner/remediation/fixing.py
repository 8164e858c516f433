"""Takes the files of a fix through their states, for every action and on every source.

The journal says what is to happen before it does, and steps can be taken twice. So whatever stops
a run, the next one only has to go on with the files whose state is not final.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from itertools import chain
from secrets import token_hex

import sqlalchemy as sa

from dbs.index import decisions, fixes
from dbs.index.bulk import batches
from dbs.index.decisions import Snapshot
from dbs.index.fixes import IN_FORCE, MAY_BE_KEPT, UNDER_WAY, Action, FixedFile, FixState
from dbs.index.fixes import Fix as Fix  # a part of the API
from dbs.index.history import now, where_moved
from dbs.index.path_lists import at_paths
from dbs.index.records import ReviewState, Ruling
from scanner.decisions import deciding
from scanner.errors import UsageError
from scanner.remediation import quarantine, steps
from scanner.remediation.drives import Drives
from scanner.remediation.holds import Holds
from scanner.remediation.planning import Plan, PlannedFile
from scanner.remediation.preparing import prepare
from scanner.remediation.steps import Move
from scanner.sources.paths import folder_of, parents, real_path
from scanner.sync.claims import claimed
from scanner.sync.refresh import refresh

FILES_A_TRANSACTION = 100
AS_BEFORE = (FixState.FAILED, FixState.UNDONE)


def apply(drives: Drives, plan: Plan, author: str) -> Fix:
    if plan.resumes:
        return resume(drives, plan.resumes)
    if not plan.chosen:
        raise UsageError("the plan has no file to fix")
    files = [
        FixedFile(position, it.path, it.quarantine, companions=it.companions, seen=it.seen)
        for position, it in enumerate(plan.chosen)
    ]
    if plan.action == Action.QUARANTINE:
        folders = {folder_of(file.path): file.quarantine for file in files}.items()
        files += [FixedFile(n, *at, is_note=True) for n, at in enumerate(folders, len(files))]
    with one_at_a_time(drives):
        with drives.engine.begin() as connection:
            number, created = fixes.next_number(connection), now().replace(microsecond=0)
            fix = Fix(
                number, plan.action, author, created, token_hex(16), plan.request, plan.options
            )
            fixes.add_fix(connection, replace(fix, files=files))
        return _Run(drives, number).finish(UNDER_WAY)


def resume(drives: Drives, number: int) -> Fix:
    with one_at_a_time(drives):
        return _Run(drives, number).finish(UNDER_WAY)


def undo(drives: Drives, number: int, paths: Sequence[str]) -> Fix:
    with one_at_a_time(drives):
        run = _Run(drives, number)
        run.save(map(run.to_undo, run.within_reach(_files_at(run.fix, paths))))
        return run.finish([FixState.UNDOING])


def plan_purge(connection: sa.Connection, number: int, paths: Sequence[str]) -> list[PlannedFile]:
    fix, holds = numbered(connection, number), Holds(connection)
    moved = _moved_results(connection, fix)
    return [PlannedFile(it.path, _why_held(holds, it, moved)) for it in _kept(fix, paths)]


def purge(drives: Drives, number: int, paths: Sequence[str]) -> Fix:
    with one_at_a_time(drives):
        run = _Run(drives, number)
        kept = run.within_reach(_kept(run.fix, paths))
        run.save(replace(file, state=FixState.PURGING, is_settled=False) for file in kept)
        return run.finish([FixState.PURGING])


def numbered(connection: sa.Connection, number: int) -> Fix:
    if 0 < number < fixes.next_number(connection):  # a database would not take any number
        for fix in fixes.list_fixes(connection, fixes.fixes.c.number == number):
            return fix
    raise UsageError(f"there is no fix {number}; if the index is new, run `fix recover FOLDER`")


@contextmanager
def one_at_a_time(drives: Drives) -> Iterator[None]:
    """Keep other fixes out. The claim is on no folder, so scans and watchers go on."""
    with claimed(drives.engine, drives.settings.db, ["files"], "fix"):
        yield


class _Run:
    """One command's work on one fix."""

    def __init__(self, drives: Drives, number: int) -> None:
        self._drives = drives
        with drives.engine.begin() as connection:
            self._fix = numbered(connection, number)
            self._moved = _moved_results(connection, self._fix)
        self._files = {file.position: file for file in self._fix.files}
        self._check_journal = cache(self._find_journal)
        refused = (file for file in self._in([FixState.FIXED]) if file.reason and not file.is_note)
        self.save(replace(file, reason=None) for file in refused)  # by an earlier undo or purge
        for folder in self._by_quarantine(self._in([FixState.PLANNED])):
            self._catch_up_with_journal(folder)

    @property
    def fix(self) -> Fix:
        """The fix as it is now."""
        return replace(self._fix, files=list(self._files.values()))

    def within_reach(self, files: list[FixedFile]) -> list[FixedFile]:
        """Refuse another account's or system's files, before the journal says they are changing."""
        for folder in self._by_quarantine(file for file in files if file.state in MAY_BE_KEPT):
            try:
                self._drives.writer(folder).status(quarantine.journal_path(self._fix, folder))
            except PermissionError as error:
                raise UsageError(
                    f"cannot use the quarantine {folder}: {steps.reason_of(error)}; "
                    f"only the account that made fix {self._fix.number} may enter it"
                ) from None
        return files

    def to_undo(self, file: FixedFile) -> FixedFile:
        if file.state == FixState.PLANNED:
            return replace(file, state=FixState.UNDONE)
        kept = _originals(file) if file.state in (FixState.FIXED, FixState.PURGING) else []
        if not all(move.is_taken(self._drives.writer(file.path)) for move in kept):
            return replace(file, reason=f"it is missing from {file.quarantine}")
        if file.state in MAY_BE_KEPT:
            return replace(file, state=FixState.UNDOING, is_settled=False)
        return file

    def save(self, files: Iterable[FixedFile]) -> None:
        if changed := [file for file in files if file != self._files[file.position]]:
            with self._drives.engine.begin() as connection:
                fixes.save_files(connection, self._fix.number, changed)
            self._files |= {file.position: file for file in changed}

    def finish(self, states: Collection[str]) -> Fix:
        """Take the files that are in these states to their final ones, and then the notes."""
        with self._drives.engine.begin() as connection:  # now, or a watcher might see the change
            paths = [file.path for file in self._files.values() if not file.is_settled]
            before = decisions.snapshots(connection, at_paths(connection, paths))
        try:
            if FixState.PLANNED in states:
                for planned in self._by_quarantine(self._in([FixState.PLANNED])).values():
                    self.save(prepare(self._drives, self._fix, planned))
            self._advance([file for file in self._in(states) if not file.is_note])
            self._advance_notes()
            self._record_decision(before)
            self._settle()
        except OSError as error:
            number, why = self._fix.number, steps.reason_of(error)
            raise OSError(
                f"fix {number} is unfinished: {why}. Every file is whole; run the command again"
            ) from None
        return self.fix

    def _catch_up_with_journal(self, folder: str) -> None:
        """After a power cut, the index may not know of steps that were recorded and taken."""
        path = quarantine.journal_path(self._fix, folder)
        planned = {file.position for file in self._in([FixState.PLANNED])}
        with suppress(PermissionError, NotADirectoryError):  # it is not ours, so it has none
            if journal := quarantine.read_journal(self._drives.writer(path), path):
                self.save(file for file in journal.files if file.position in planned)

    def _advance(self, files: Sequence[FixedFile]) -> None:
        for batch in batches(files, FILES_A_TRANSACTION):
            with self._drives.engine.begin() as connection:
                holds = Holds(connection)
            advanced = [self._advanced(file, holds) for file in batch]
            for folder in map(real_path, self._by_quarantine(batch)):
                with suppress(FileNotFoundError):
                    self._drives.writer(folder).sync(folder)
            self.save(advanced)

    def _advanced(self, file: FixedFile, holds: Holds) -> FixedFile:
        """Give the file in its next state. If that cannot be told, its state stays."""
        writer, taken = self._drives.writer(file.path), steps.from_json(file.steps)
        held = None if file.is_note else _why_held(holds, file, self._moved)
        try:
            if self._fix.action != Action.RESTRICT:
                self._check_journal(file.quarantine)
            if file.state == FixState.UNDOING:
                why = steps.take_all_or_none(writer, steps.inverse(taken))
                if why and self._fix.action == Action.RESTRICT:
                    why = self._why_not_yet(file) or why
                state = FixState.FIXED if why else FixState.UNDONE
            elif file.state == FixState.PURGING:
                why = held or self._delete_originals(file)
                state = FixState.FIXED if why else FixState.PURGED
            else:
                if why := held or steps.take_all_or_none(writer, taken):
                    steps.go_back(writer, taken)  # an earlier run may have come further
                state = FixState.FAILED if why else FixState.FIXED
        except OSError as error:
            if steps.stops_everything(error):
                raise
            state, why = FixState(file.state), steps.reason_of(error)
        return replace(file, state=state, reason=why)

    def _why_not_yet(self, file: FixedFile) -> str | None:
        with self._drives.engine.begin() as connection:
            later = fixes.later_fix(connection, self._fix.number, file.path)
        return f"fix {later} has changed it since: undo that first" if later else None

    def _find_journal(self, folder: str) -> None:
        """Steps take a missing file for one that has left, so the quarantine must be there."""
        if not self._drives.writer(folder).status(quarantine.journal_path(self._fix, folder)):
            raise FileNotFoundError(f"its quarantine {folder} is missing")

    def _delete_originals(self, file: FixedFile) -> str | None:
        writer = self._drives.writer(file.path)
        for move in _originals(file):
            if (kept := writer.status(move.in_quarantine)) and kept.entry.version != move.version:
                return "it was written to in the quarantine: undo its fix, and look at it"
        for move in _originals(file):
            writer.delete(move.in_quarantine)
        return None

    def _advance_notes(self) -> None:
        """A folder has its note for as long as any file is missing from it."""
        files = [file for file in self._files.values() if not file.is_note]
        missing = {folder_of(file.path) for file in files if file.state not in AS_BEFORE}
        notes = [file for file in self._files.values() if file.is_note]
        self.save(self.to_undo(note) for note in notes if note.path not in missing)
        emptied = {folder_of(file.path) for file in files if file.state in IN_FORCE}
        due = [note for note in self._in([FixState.FIXING]) if note.path in emptied]
        self._advance([note for note in (*due, *self._in([FixState.UNDOING])) if note.is_note])

    def _settle(self) -> None:
        """Clear away what is no longer needed, and bring the rest of the index up to date."""
        drives, files = self._drives, self._files.values()
        ended = [file for file in files if not file.is_settled and file.state not in UNDER_WAY]
        for file in ended:
            if file.state in AS_BEFORE and (file.is_note or self._fix.action == Action.REDACT):
                with suppress(OSError):  # it may have failed for want of a quarantine
                    drives.writer(file.path).delete(quarantine.staged_path(self._fix, file))
        needed = {f.quarantine for f in files if _needs_journal(f)}
        for folder in self._by_quarantine(ended).keys() - needed:
            with suppress(OSError):  # other fixes may have files in it
                drives.writer(folder).delete(quarantine.journal_path(self._fix, folder))
                drives.writer(folder).delete_folder(real_path(folder))
        touched = (
            [file.result] if file.is_note else _paths_of(file)
            for file in ended
            if file.state != FixState.PURGED
        )
        paths = list(dict.fromkeys(filter(None, chain.from_iterable(touched))))
        refresh(drives.settings, drives.engine, drives.key, drives.source, paths, "quarantined")
        self.save(replace(file, is_settled=True) for file in ended)

    def _record_decision(self, before: Sequence[Snapshot]) -> None:
        """Mark the files as fixed, before the index learns of the change. A full undo ends that."""
        key, fix = self._drives.key, self._fix
        fixed = {file.path for file in self._in([FixState.FIXED])}
        members = [each for each in before if each.path in fixed]
        with self._drives.engine.begin() as connection:
            if not fix.decision:
                if members:
                    to_come = {file.path for file in self._in([FixState.FIXING])}
                    place = deciding.place_of(members + [it for it in before if it.path in to_come])
                    note = f"fix {fix.number}: {fix.action}"
                    ruling = Ruling(ReviewState.FIXED, fix.author, note)
                    number = deciding.record(connection, key, members, ruling, place).number
                    fixes.set_decision(connection, fix.number, number)
            elif all(file.state in AS_BEFORE or file.is_note for file in self._files.values()):
                with suppress(UsageError):  # someone has undone it already
                    deciding.undo(connection, key, fix.decision)
            elif (made := decisions.get(connection, fix.decision)) and not made.undone:
                earlier = decisions.paths_of(connection, made.number)
                later = [each for each in members if each.path not in earlier]
                deciding.add_files(connection, key, made.number, made.decision, later)

    def _in(self, states: Collection[str]) -> list[FixedFile]:
        return [file for file in self._files.values() if file.state in states]

    @staticmethod
    def _by_quarantine(files: Iterable[FixedFile]) -> dict[str, list[FixedFile]]:
        groups: dict[str, list[FixedFile]] = {}
        for file in files:
            groups.setdefault(file.quarantine, []).append(file)
        return groups


def _files_at(fix: Fix, paths: Sequence[str]) -> list[FixedFile]:
    """Give a fix's files at or below these paths, or else all."""
    files, asked = [file for file in fix.files if not file.is_note], set(paths)
    named_by = {file.path: asked.intersection([file.path, *parents(file.path)]) for file in files}
    if unknown := asked.difference(*named_by.values()):
        raise UsageError(f"fix {fix.number} has no file at or below {min(unknown)}")
    return [file for file in files if named_by[file.path] or not asked]


def _kept(fix: Fix, paths: Sequence[str]) -> list[FixedFile]:
    if fix.action == Action.RESTRICT:
        raise UsageError(f"fix {fix.number} only restricted files, so it has none to purge")
    return [it for it in _files_at(fix, paths) if it.state in (FixState.FIXED, FixState.PURGING)]


def _paths_of(file: FixedFile) -> list[str]:
    return [file.path, *file.companions, *filter(None, [file.result])]


def _moved_results(connection: sa.Connection, fix: Fix) -> dict[str, str]:
    """Tell where a fix's copies and notes are now, by the path of their file or folder."""
    results = {file.path: file.result for file in fix.files if file.result}
    moves = where_moved(connection, results.values())
    return {path: moves[result] for path, result in results.items() if result in moves}


def _why_held(holds: Holds, file: FixedFile, moved: Mapping[str, str]) -> str | None:
    """A folder may have been renamed since the fix. The copy or note that was left in it tells."""
    now_at = filter(None, map(moved.get, (file.path, folder_of(file.path))))
    return holds.why_held([*_paths_of(file), *now_at])


def _originals(file: FixedFile) -> list[Move]:
    """Give the moves that take the user's own files into the quarantine."""
    return [s for s in steps.from_json(file.steps) if isinstance(s, Move) and not s.checksum]


def _needs_journal(file: FixedFile) -> bool:
    """A note that stays after a purge needs none, unlike one that could not be removed."""
    is_to_be_undone = file.state == FixState.FIXED and (not file.is_note or bool(file.reason))
    return file.state in UNDER_WAY or is_to_be_undone
