"""Reads the journals in quarantines back into an index that has lost them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import sqlalchemy as sa

from dbs.index import fixes
from dbs.index.fixes import MAY_BE_KEPT, Action, Fix, FixedFile, FixState
from scanner.errors import UsageError
from scanner.remediation import steps
from scanner.remediation.drives import Drives
from scanner.remediation.fixing import one_at_a_time
from scanner.remediation.quarantine import JOURNAL_ENDING, read_journal
from scanner.remediation.writer import Writer
from scanner.settings import StrPath
from scanner.sources.given_files import resolve_existing
from scanner.sources.paths import common_folder, folder_of, name_of
from scanner.sources.protocol import Listing
from scanner.sources.skipping import QUARANTINE_PREFIX, Skipping

HOLDS_ARE_UNKNOWN = "recovered without its legal holds: set them again, and then lift this one"


def recover(drives: Drives, folders: Sequence[StrPath]) -> list[Fix]:
    """Add the fixes that are found at or below these folders, and give those that were new."""
    found: dict[str, Fix] = {}  # by token
    roots = {resolve_existing(drives.source, folder) for folder in folders}
    with one_at_a_time(drives):
        for fix in chain.from_iterable(_journals(drives, root) for root in roots):
            files = {file.position: file for file in (*found.get(fix.token, fix).files, *fix.files)}
            found[fix.token] = replace(fix, decision=None, files=list(files.values()))
        new, kept = [], list[FixedFile]()
        with drives.engine.begin() as connection:
            known = {fix.token: fix for fix in fixes.list_fixes(connection)}
            numbers = {fix.number for fix in known.values()}
            for fix in sorted(found.values(), key=lambda fix: fix.number):
                same = known.get(fix.token)  # it may lack the files of one quarantine
                positions = {file.position for file in same.files} if same else set()
                missing = [file for file in fix.files if file.position not in positions]
                kept += missing if fix.action != Action.RESTRICT else ()
                if same:
                    fixes.save_files(connection, same.number, missing)
                    continue
                number = max(numbers) + 1 if fix.number in numbers else fix.number
                numbers.add(number)
                new.append(replace(fix, number=number))
                fixes.add_fix(connection, new[-1])
            _hold(connection, kept)
    return new


def _hold(connection: sa.Connection, files: Iterable[FixedFile]) -> None:
    """The holds were lost with the index. So nothing is purged until someone has seen to them."""
    folders = defaultdict(set)  # by quarantine
    for file in files:
        if file.state in MAY_BE_KEPT and not file.is_note:
            folders[file.quarantine].add(folder_of(file.path))
    for folder in sorted(set(map(common_folder, folders.values()))):
        fixes.add_hold(connection, folder, HOLDS_ARE_UNKNOWN, "drivesift")


def _journals(drives: Drives, root: str) -> Iterator[Fix]:
    """Trust only this account's private quarantines, since a journal says what to move where."""
    writer = drives.writer(root)
    for listing in _listings(drives, root):
        if name_of(listing.folder) == QUARANTINE_PREFIX + writer.account and (
            listing.skipped or listing.folder == root
        ):
            try:
                writer.check_private(listing.folder)
            except PermissionError as error:
                raise UsageError(f"cannot trust {listing.folder}: {error.strerror}") from None
            for part in _listings(drives, listing.folder) if listing.skipped else [listing]:
                for entry in part.entries:
                    if entry.path.endswith(JOURNAL_ENDING) and (
                        fix := read_journal(writer, entry.path)
                    ):
                        yield replace(fix, files=[_as_found(writer, file) for file in fix.files])


def _listings(drives: Drives, root: str) -> Iterator[Listing]:
    return chain.from_iterable(drives.source.list(root, Skipping(root)))


def _as_found(writer: Writer, file: FixedFile) -> FixedFile:
    """Tell a file's state from the drive. One that was undone or purged since counts as undone."""
    if file.state == FixState.FAILED:
        return replace(file, is_settled=True)
    # A restricted file that a later fix has moved away shows neither the step nor its inverse.
    taken = [
        step.is_taken(writer) or not step.inverse().is_taken(writer)
        for step in steps.from_json(file.steps)
    ]
    if taken[0] and not all(taken):
        return file
    return replace(file, state=FixState.FIXED if taken[0] else FixState.UNDONE, is_settled=True)
