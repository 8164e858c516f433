"""Checks that the files of an erasure request no longer hold the person."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import sqlalchemy as sa

from dbs.index.files import Known, known_of
from dbs.index.fixes import quarantined_paths
from scanner.requests.find_person import Found
from scanner.sources.paths import real_path
from scanner.sources.protocol import Entry, Source


class Remains(StrEnum):
    """Says why a file does not count as erased."""

    FOUND = "still holds the person"
    NOT_LISTED = "holds the person, and is not on the list"
    WEAKER = "still has a weaker match"
    UNREAD = "could not be searched in full"
    NOT_SCANNED = "has changed or gone since the last scan, or is out of reach"
    QUARANTINED = "its original is still in quarantine"


@dataclass(frozen=True)
class Erasure:
    """Tells what is left of a person, among the listed files and on the rest of the drive."""

    erased: list[str]  # the listed files that are gone, or were read and no longer hold the person
    remaining: list[tuple[str, Remains]]
    found: Found  # with the weaker matches, and all that could not be searched


def check_erasure(
    connection: sa.Connection, source: Source, found: Found, listed: Sequence[str]
) -> Erasure:
    """Believe the index only about files that are on the drive as it last saw them."""
    paths = sorted(set(listed))
    known, entries = known_of(connection, paths), source.stat([real_path(each) for each in paths])
    sure = {file.path for file in found.matches}
    stale = {p for p, e in zip(paths, entries, strict=True) if not _is_current(known.get(p), e)}
    current = set(paths) - stale
    causes = {
        Remains.FOUND: current & sure,
        Remains.NOT_LISTED: sure.difference(paths),
        Remains.WEAKER: current.intersection(file.path for file in found.weaker),
        Remains.UNREAD: current.intersection(found.not_searched_files),
        Remains.NOT_SCANNED: stale,
        Remains.QUARANTINED: set(paths).intersection(quarantined_paths(connection)),
    }
    remaining = [(path, cause) for cause, some in causes.items() for path in sorted(some)]
    return Erasure(sorted(set(paths).difference(*causes.values())), remaining, found)


def _is_current(known: Known | None, entry: Entry | None) -> bool:
    if known and entry:
        return entry.is_known and known.state.stamp == entry.version
    return not (known or entry)
