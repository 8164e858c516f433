"""Turns planned files into steps. It writes notes, copies and the journal in the quarantine."""

import errno
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from dbs.index.fixes import Action, Fix, FixedFile, FixState
from dbs.private_files import temporary_folder
from scanner.remediation import quarantine, steps
from scanner.remediation.drives import Drives
from scanner.remediation.planning import as_seen
from scanner.remediation.steps import ChangedError, Move, SetPermissions, Step
from scanner.remediation.writer import Status
from scanner.sources.paths import folder_of, name_of, real_path, stored_path, with_separator

if TYPE_CHECKING:
    from scanner.redaction.run import Outcome

CHANGED_SINCE_PLAN = "it has changed since the plan was made"
# Anyone may read a note. So it tells neither what was found nor the files' names, which may be
# those of people, nor where the files are.
NOTE_NAME = "Quarantined files (fix {number}).txt"
NOTE = (
    "On {created:%Y-%m-%d}, files were moved from this folder to a quarantine.\r\n"
    "If you miss one, ask whoever looks after this drive, and mention Drivesift fix {number}.\r\n"
)


def prepare(drives: Drives, fix: Fix, files: Sequence[FixedFile]) -> list[FixedFile]:
    """Give the files of one quarantine as `fixing` or `failed`. No user's file is touched yet."""
    folder = real_path(files[0].quarantine)
    writer = drives.writer(folder)
    try:
        writer.create_private_folder(folder)
        writer.check_private(folder)
        with temporary_folder() as copies:
            prepared = list(_Preparer(drives, fix, folder).prepared(files, copies))
        quarantine.write_journal(writer, fix, prepared)
    except OSError as error:
        with suppress(OSError):  # on a full disk, this gives the space back
            writer.delete(quarantine.journal_path(fix, files[0].quarantine))
            for file in files:
                writer.delete(quarantine.staged_path(fix, file))
        if steps.stops_everything(error):
            raise
        reason = f"cannot use the quarantine {files[0].quarantine}: {steps.reason_of(error)}"
        return [replace(file, state=FixState.FAILED, reason=reason) for file in files]
    return prepared


class _Preparer:
    """Prepares the files of one quarantine."""

    def __init__(self, drives: Drives, fix: Fix, folder: str) -> None:
        self._drives, self._fix, self._writer = drives, fix, drives.writer(folder)
        self._claimed: set[str] = set()  # the paths of new files, in lower case
        self._copies: dict[str, Outcome] = {}

    def prepared(self, files: Sequence[FixedFile], copies: Path) -> Iterator[FixedFile]:
        if self._fix.action == Action.REDACT:
            self._redact([file for file in files if self._is_as_planned(file)], copies)
        for file in files:
            try:
                taken = self._note_steps(file) if file.is_note else self._steps(file)
            except (OSError, ChangedError) as error:
                if steps.stops_everything(error):
                    raise
                yield replace(file, state=FixState.FAILED, reason=steps.reason_of(error))
            else:
                is_new = isinstance(taken[-1], Move) and not taken[-1].is_inward
                result = stored_path(taken[-1].path) if is_new else None
                yield replace(
                    file, state=FixState.FIXING, result=result, steps=steps.as_json(taken)
                )

    def _is_as_planned(self, file: FixedFile) -> bool:
        return as_seen(self._drives.source.stat([real_path(file.path)])[0]) == file.seen

    def _redact(self, files: Sequence[FixedFile], out: Path) -> None:
        """Redact all in one run, so that a name that is known from one is removed from all."""
        from scanner.redaction.run import redact

        if paths := [real_path(file.path) for file in files]:
            mode, profile = self._fix.options["mode"], self._fix.options["profile"]
            settings, source = self._drives.settings, self._drives.source
            outcomes = redact(paths, out, settings, mode=mode, profile=profile, source=source)
            self._copies = {outcome.path: outcome for outcome in outcomes}

    def _steps(self, file: FixedFile) -> list[Step]:
        """Companions go first: a program that missed its database would throw the log away."""
        writer, paths = self._writer, [*file.companions, file.path]
        parts = list(filter(None, map(writer.status, map(real_path, paths))))
        is_whole = len(parts) == len(paths) and all(part.entry.version for part in parts)
        if not (is_whole and self._is_as_planned(file)):
            raise ChangedError(CHANGED_SINCE_PLAN)
        taken: list[Step] = []
        for number, part in enumerate(parts):
            path, version, before = part.entry.path, part.entry.version, part.permissions
            if self._fix.action == Action.RESTRICT:
                taken.append(SetPermissions(path, before, writer.restricted(before), version))
                continue
            kept = quarantine.original_path(self._fix, file, number)
            taken.append(Move(path, kept, version))
            if sealed := writer.sealed(part):
                taken.append(SetPermissions(kept, before, sealed))
        if self._fix.action == Action.REDACT:
            taken.append(self._copy_step(file, parts[-1]))
        return taken

    def _copy_step(self, file: FixedFile, original: Status) -> Move:
        path = original.entry.path
        if not (outcome := self._copies.get(path)):
            raise ChangedError(CHANGED_SINCE_PLAN)
        if not outcome.copy:
            raise OSError(errno.EINVAL, f"it has no redacted copy: {outcome.reason}")
        if not outcome.values:
            raise OSError(errno.EINVAL, "redaction finds nothing to replace in it")
        if outcome.name != name_of(path):
            path = self._free_path(folder_of(path), outcome.name)
        with outcome.copy.open("rb") as copy:
            return self._stage(
                file, path, iter(partial(copy.read, steps.BLOCK_BYTES), b""), original
            )

    def _note_steps(self, note: FixedFile) -> list[Step]:
        path = self._free_path(real_path(note.path), NOTE_NAME.format_map(vars(self._fix)))
        return [self._stage(note, path, [NOTE.format_map(vars(self._fix)).encode()], None)]

    def _stage(
        self, file: FixedFile, path: str, content: Iterable[bytes], like: Status | None
    ) -> Move:
        """Write a new file in the quarantine, and give the step that puts it in its place."""
        writer, staged = self._writer, quarantine.staged_path(self._fix, file)
        writer.delete(staged)  # one from an attempt that was killed
        writer.create(staged, content)
        checksum = steps.checksum_of(writer, staged)
        writer.share(staged, like)
        if not (written := writer.status(staged)):
            raise OSError(errno.ENOENT, "its new file has vanished from the quarantine")
        return Move(path, staged, written.entry.version, is_inward=False, checksum=checksum)

    def _free_path(self, folder: str, name: str) -> str:
        stem, ending = os.path.splitext(name)  # noqa: PTH122
        names = (f"{stem} ({number}){ending}" if number > 1 else name for number in count(1))
        paths = (with_separator(folder) + each for each in names)
        path = next(
            p for p in paths if p.lower() not in self._claimed and not self._writer.status(p)
        )
        self._claimed.add(path.lower())
        return path
