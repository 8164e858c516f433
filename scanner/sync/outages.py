"""Tells a lost root or mount from deleted files."""

import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePath

from dbs.index import files, roots
from scanner.sources.local.identity import folder_identity
from scanner.sources.local.looking import file_at
from scanner.sources.local.mounts import (
    file_system,
    mount_point,
    mounts_of,
    refresh_mount_table,
    sends_events,
)
from scanner.sources.local.opening import open_folder
from scanner.sources.local.share import NoAnswerError, announce
from scanner.sources.paths import is_within, real_path, stored_path
from scanner.sync.session import Session

MISSING = "it is missing"
EMPTY = "it is suddenly empty"
UNMOUNTED = "it is no longer mounted"
FILES_SOUGHT = 20

Outages = dict[str, str]  # why, by root, mount point or place that does not answer


def find_outages(session: Session, root: str) -> Outages:
    """The drive is asked between transactions, so that a hung mount leaves the index unlocked."""
    refresh_mount_table()
    with session.engine.begin() as connection:
        mounts = set(map(real_path, roots.known_mounts(connection)))
        places = {
            place: list(
                map(real_path, files.some_below(connection, stored_path(place), FILES_SOUGHT))
            )
            for place in sorted({root, *(mount for mount in mounts if is_within(mount, root))})
        }
    lost = [mount for mount in mounts if mount_point(mount) != mount]
    outages: Outages = {}
    for place, known in places.items():
        if (known or place == root) and not is_affected(place, outages):
            why = session.share.ask(_why, place, known, is_affected(place, lost))
            if why and not (why == EMPTY and _was_emptied(session, place, mounts)):
                outages[place] = why
    silent = session.share.stalls.outages(root)
    return {at: why for at, why in outages.items() if not is_affected(at, silent)} | silent


def outage_reason(why: str) -> str:
    return f"outage: {why}"


def is_affected(path: str, places: Iterable[str]) -> bool:
    return any(is_within(path, place) for place in places)


def look_at_root(session: Session, root: str) -> Outages:
    """Find its outages, and remember the folder and mounts that are there, to miss them later."""
    identity = session.share.ask(_local_identity, root)
    outages = find_outages(session, root)
    with session.engine.begin() as connection:
        if root not in outages:
            roots.set_identity(connection, stored_path(root), identity)
        known = set(map(real_path, roots.known_mounts(connection)))
        present = set(mounts_of(root))
        ended = {m for m in known - present if is_within(m, root) and not is_affected(m, outages)}
        roots.change_mounts(connection, map(stored_path, present - known), map(stored_path, ended))
    return outages


def _was_emptied(session: Session, place: str, mounts: Collection[str]) -> bool:
    """Whether the nearest root is the very folder that had the files, with no mount on the way."""
    for folder in (place, *map(str, PurePath(place).parents)):
        if folder in mounts or mount_point(folder) == folder:
            break
        with session.engine.begin() as connection:
            known = roots.known_identity(connection, stored_path(folder))
        if known is not None:
            return bool(known) and known == session.share.ask(_local_identity, folder)
    return False


def _local_identity(folder: str) -> str:
    """A server that has lost its own disk may show the same folder, empty."""
    try:
        announce(folder)
    except NoAnswerError:
        return ""
    return (sends_events(file_system(folder)) and folder_identity(folder)) or ""


def _why(place: str, known: Sequence[str], is_unmounted: bool) -> str | None:
    try:
        announce(place)
        with open_folder(place) as opened, os.scandir(opened) as children:
            is_empty = next(children, None) is None
    except NotADirectoryError:
        return None if file_at(place) else MISSING
    except FileNotFoundError:
        return MISSING
    except OSError as error:
        return f"it cannot be listed: {error.strerror}"
    # Programs go on writing to a bare mount point. But the files may also have been copied there.
    if known and is_unmounted and not any(map(file_at, known)):
        return UNMOUNTED
    return EMPTY if known and is_empty else None
