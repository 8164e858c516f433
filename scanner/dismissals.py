"""Marks a value, a file or a folder as harmless, and takes that back. No file is read for it."""

import re
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index import dismissals, files
from dbs.index.listings import has_file
from dbs.index.records import Dismissal as Dismissal  # a part of the API
from dbs.index.records import File
from scanner.canonical_forms import canonical_forms
from scanner.errors import UsageError
from scanner.keys import FINGERPRINT_BYTES, Key
from scanner.sources.paths import stored_path
from scanner.sync.verdicts import Judge

FINGERPRINT = re.compile(f"[0-9a-f]{{{2 * FINGERPRINT_BYTES}}}")


class DismissalResult(NamedTuple):
    """What came of making or undoing a dismissal."""

    dismissal: Dismissal
    files: int  # that were scored again
    dismissed: int  # those of them that are now dismissed


def dismiss_value(connection: sa.Connection, key: Key, value: str, note: str) -> DismissalResult:
    """Dismiss a value, or either of its fingerprints, in content and in file names alike."""
    candidates = [*map(key.fingerprint, canonical_forms(value)), *FINGERPRINT.findall(value)]
    masks = {each: mask for each in candidates if (mask := _mask(connection, key, each))}
    if not masks:
        raise UsageError("no finding in the index has that value or fingerprint")
    values = _as_in_content(connection, key, masks)
    spellings = _both_forms(key, values)
    if earlier := _of_values(connection, spellings):
        dismissal = dismissals.renew(connection, earlier[0], earlier[0].subject, note, False)
        values |= dismissals.values_of(connection, dismissal) - spellings
    else:
        dismissal = dismissals.add(connection, "value", min(masks.values()), note, False)
    dismissals.set_values(connection, dismissal, values)
    holders = files.read_files(connection, files.holding(spellings))
    return _rescore(connection, key, dismissal, holders)


def dismiss_path(
    connection: sa.Connection, key: Key, path: str, note: str, copies: bool
) -> DismissalResult:
    """Dismiss what a file or folder holds now; with `copies`, in any file with the same text."""
    stored = stored_path(path)
    members = files.read_files(connection, files.under([stored]))
    if not members:
        raise UsageError(f"the index has no file that was read at {stored}")
    scope = "file" if members[0].path == stored else "folder"
    if earlier := _of_path(connection, scope, stored):
        dismissal = dismissals.renew(connection, earlier[0], stored, note, copies)
    else:
        dismissal = dismissals.add(connection, scope, stored, note, copies)
    Judge(connection, key).dismiss(dismissal, members)
    reached = files.read_files(connection, dismissals.within_reach(dismissal))
    return _rescore(connection, key, dismissal, reached)


def undo_dismissal(connection: sa.Connection, key: Key, number: int) -> DismissalResult:
    """Take a dismissal back, with any other of the same value or path that an older index holds."""
    known = {each.id: each for each in dismissals.list_dismissals(connection)}
    if not (dismissal := known.get(number)):
        raise UsageError(f"there is no dismissal {number}")
    if dismissal.scope == "value":
        values = _as_in_content(connection, key, dismissals.values_of(connection, dismissal))
        same = _of_values(connection, spellings := _both_forms(key, values))
        chosen = files.holding(spellings)
    else:
        place = dismissal.scope, dismissal.subject
        same = [each for each in known.values() if (each.scope, each.subject) == place]
        chosen = sa.or_(*map(dismissals.within_reach, same))
    affected = files.read_files(connection, chosen)
    for each in same:
        dismissals.remove(connection, each.id)
    return _rescore(connection, key, dismissal, affected)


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


def _of_values(connection: sa.Connection, fingerprints: set[str]) -> list[Dismissal]:
    known = dismissals.list_dismissals(connection)
    return [each for each in known if fingerprints & dismissals.values_of(connection, each)]


def _of_path(connection: sa.Connection, scope: str, path: str) -> list[Dismissal]:
    """Give the dismissals of this file or folder, also from before it was moved here."""

    def has_moved_here(dismissal: Dismissal) -> bool:
        is_here = has_file(connection, files.under([path]) & dismissals.members_of(dismissal))
        return is_here and not has_file(connection, files.under([dismissal.subject]))

    known = [each for each in dismissals.list_dismissals(connection) if each.scope == scope]
    return [each for each in known if each.subject == path] or list(filter(has_moved_here, known))


def _rescore(
    connection: sa.Connection, key: Key, dismissal: Dismissal, affected: list[File]
) -> DismissalResult:
    Judge(connection, key).rescore(affected, "dismissal")
    standings = files.standings(connection, [file.path for file in affected])
    return DismissalResult(
        dismissal, len(affected), sum(each.dismissed for each in standings.values())
    )
