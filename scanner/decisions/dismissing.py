"""Marks a value, a file or a folder as harmless, and takes that back. No file is read for it."""

import re
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index import decisions, dismissals, files
from dbs.index.listings import has_file
from dbs.index.path_lists import at_paths
from dbs.index.records import Dismissal as Dismissal  # a part of the API
from dbs.index.records import File, Ruling
from dbs.index.tables import Chosen
from scanner.canonical_forms import canonical_forms
from scanner.errors import UsageError
from scanner.keys import FINGERPRINT_BYTES, Key
from scanner.sync.verdicts import BY_DISMISSAL, Judge

FINGERPRINT = re.compile(f"[0-9a-f]{{{2 * FINGERPRINT_BYTES}}}")


class DismissalResult(NamedTuple):
    """What came of making or undoing a dismissal."""

    dismissal: Dismissal
    files: int  # that were scored again
    dismissed: int  # those of them that are now dismissed


def dismiss_value(
    connection: sa.Connection, key: Key, value: str, ruling: Ruling
) -> DismissalResult:
    """Dismiss a value, or either of its fingerprints, in content and in file names alike."""
    candidates = [*map(key.fingerprint, canonical_forms(value)), *FINGERPRINT.findall(value)]
    masks = {each: mask for each in candidates if (mask := _mask(connection, key, each))}
    if not masks:
        raise UsageError("no finding in the index has that value or fingerprint")
    values = _as_in_content(connection, key, masks)
    spellings = _both_forms(key, values)
    if earlier := dismissals.of_values(connection, spellings):
        dismissal = dismissals.renew(connection, earlier[0], earlier[0].subject, ruling, False)
        values |= dismissals.values_of(connection, dismissal) - spellings
    else:
        dismissal = _add(connection, ruling, "value", min(masks.values()))
    dismissals.set_values(connection, dismissal, values)
    holders = files.read_files(connection, files.holding(spellings))
    return _rescore(connection, key, dismissal, holders)


def dismiss_path(
    connection: sa.Connection, key: Key, path: str, ruling: Ruling, copies: bool = False
) -> DismissalResult:
    """Dismiss what a file or folder holds now; with `copies`, in any file with the same text."""
    members = files.read_files(connection, files.under([path]))
    if not members:
        raise UsageError(f"the index has no file that was read at {path}")
    scope = "file" if members[0].path == path else "folder"
    if earlier := _of_path(connection, scope, path):
        dismissal = dismissals.renew(connection, earlier[0], path, ruling, copies)
    else:
        dismissal = _add(connection, ruling, scope, path, copies)
    return _cover(connection, key, dismissal, members)


def dismiss_files(
    connection: sa.Connection, key: Key, chosen: Chosen, folder: str, ruling: Ruling
) -> int:
    """Dismiss the chosen files, and no other in the folder that holds them. Give the number."""
    dismissal = _add(connection, ruling, "files", folder)
    return _cover(connection, key, dismissal, files.read_files(connection, chosen)).dismissal.id


def undo_dismissal(
    connection: sa.Connection, key: Key, number: int, author: str
) -> DismissalResult:
    """Take a dismissal back, with any other of the same value or path that an older index holds."""
    if not (same := dismissals.numbered(connection, [number])):
        raise UsageError(f"there is no dismissal {number}")
    [dismissal] = same
    if dismissal.scope == "value":
        values = _as_in_content(connection, key, dismissals.values_of(connection, dismissal))
        same = dismissals.of_values(connection, spellings := _both_forms(key, values))
        chosen = files.holding(spellings)
    else:
        if dismissal.scope != "files":
            near = dismissals.of_place(connection, dismissal.scope, dismissal.subject)
            same += [
                each for each in near if each.subject == dismissal.subject and each.id != number
            ]
        chosen = sa.or_(*map(dismissals.within_reach, same))
    affected = files.read_files(connection, chosen)
    for each in same:
        dismissals.release(connection, each.id)
        decisions.mark_undone(connection, each.id, author)
    return _rescore(connection, key, dismissal, affected)


def _add(
    connection: sa.Connection, ruling: Ruling, scope: str, subject: str, copies: bool = False
) -> Dismissal:
    number = decisions.add(connection, ruling, scope, subject, copies)
    return dismissals.numbered(connection, [number])[0]


def _cover(
    connection: sa.Connection, key: Key, dismissal: Dismissal, members: list[File]
) -> DismissalResult:
    chosen = at_paths(connection, [file.path for file in members])
    decisions.add_files(connection, dismissal.id, decisions.snapshots(connection, chosen))
    Judge(connection, key).dismiss(dismissal, members)
    reached = files.read_files(connection, dismissals.within_reach(dismissal))
    return _rescore(connection, key, dismissal, reached)


def _mask(connection: sa.Connection, key: Key, fingerprint: str) -> str | None:
    in_name = key.in_name(fingerprint)
    return files.mask_of(connection, fingerprint) or files.mask_of(connection, in_name)


def _both_forms(key: Key, values: set[str]) -> set[str]:
    return values | set(map(key.in_name, values))


def _as_in_content(connection: sa.Connection, key: Key, fingerprints: Collection[str]) -> set[str]:
    """Replace each fingerprint from a file's name by the one in content, if content has the value.

    A hash cannot be reversed, so every fingerprint in the index is tried.
    """
    of_names = {
        each
        for each in fingerprints
        if not files.is_in_content(connection, each)
        and not files.mask_of(connection, key.in_name(each))
    }
    every = files.all_fingerprints(connection) if of_names else ()
    found = {each for each in every if key.in_name(each) in of_names}
    return set(fingerprints).difference(map(key.in_name, found)) | found


def _of_path(connection: sa.Connection, scope: str, path: str) -> list[Dismissal]:
    """Give the dismissals of this file or folder, also from before it was moved here."""

    def has_moved_here(dismissal: Dismissal) -> bool:
        is_here = has_file(connection, files.under([path]) & dismissals.members_of(dismissal))
        return is_here and not has_file(connection, files.under([dismissal.subject]))

    known = dismissals.of_place(connection, scope, path)
    return [each for each in known if each.subject == path] or list(filter(has_moved_here, known))


def _rescore(
    connection: sa.Connection, key: Key, dismissal: Dismissal, affected: list[File]
) -> DismissalResult:
    Judge(connection, key).rescore(affected, BY_DISMISSAL)
    standings = files.standings(connection, [file.path for file in affected])
    return DismissalResult(
        dismissal, len(affected), sum(each.dismissed for each in standings.values())
    )
