"""Marking a value, a file or a folder as harmless. No file is read for it."""

import re
from pathlib import Path

import sqlalchemy as sa

from dbs.index import dismissals, files
from dbs.index.records import Dismissal, File
from scanner.drive.walk import stored_path
from scanner.errors import UsageError
from scanner.indexing.storage import keyed_index
from scanner.indexing.verdicts import Judge
from scanner.keys import FINGERPRINT_BYTES
from scanner.reading.values import canonical_forms
from scanner.settings import Settings

FINGERPRINT = re.compile(f"[0-9a-f]{{{2 * FINGERPRINT_BYTES}}}")


def dismiss_value(value: str, note: str, settings: Settings) -> tuple[Dismissal, int]:
    """Dismiss a value or its fingerprint. Also returns the number of files that hold it."""
    with keyed_index(settings) as (engine, key), engine.begin() as connection:
        candidates = sorted(map(key.fingerprint, canonical_forms(value)))
        candidates += FINGERPRINT.findall(value)
        masks = {each: mask for each in candidates if (mask := files.mask_of(connection, each))}
        if not masks:
            raise UsageError("no finding in the index has that value or fingerprint")
        dismissal = dismissals.add_value(connection, min(masks.values()), masks, note)
        return dismissal, _rescore(connection, _affected(connection, dismissal))


def dismiss_path(path: Path, note: str, settings: Settings) -> tuple[Dismissal, int]:
    """Dismiss what a file or folder holds now. Also returns the number of files."""
    stored = stored_path(path.resolve())
    with keyed_index(settings) as (engine, _), engine.begin() as connection:
        members = files.read_files(connection, files.under([stored]))
        if not members:
            raise UsageError(f"the index has no file that was read at {stored}")
        scope = "file" if members[0].path == stored else "folder"
        dismissal = dismissals.add_path(connection, scope, stored, note)
        return dismissal, _rescore(connection, _affected(connection, dismissal))


def undo_dismissal(number: int, settings: Settings) -> tuple[Dismissal, int]:
    with keyed_index(settings) as (engine, _), engine.begin() as connection:
        for dismissal in dismissals.list_dismissals(connection):
            if dismissal.id == number:
                affected = _affected(connection, dismissal)
                dismissals.remove(connection, number)
                return dismissal, _rescore(connection, affected)
    raise UsageError(f"there is no dismissal {number}")


def list_dismissals(settings: Settings) -> list[Dismissal]:
    with keyed_index(settings) as (engine, _), engine.begin() as connection:
        return dismissals.list_dismissals(connection)


def _affected(connection: sa.Connection, dismissal: Dismissal) -> list[File]:
    if dismissal.scope == "value":
        return files.read_files(
            connection, files.holding(dismissals.values_of(connection, dismissal))
        )
    return files.read_files(connection, dismissals.members_of(dismissal))


def _rescore(connection: sa.Connection, affected: list[File]) -> int:
    Judge(connection).rescore(affected, "dismissal")
    return len(affected)
