"""Tells whom and what a breach of some folders or files would touch, dismissed or not."""

from dataclasses import dataclass

import sqlalchemy as sa

from dbs.index.listings import count_dismissed
from dbs.index.path_lists import count_levels, ids_under, not_indexed
from dbs.index.people import Holding, InName, count_people
from dbs.index.search_keys import Doubt, count_doubts, doubtful_files
from dbs.index.tables import files
from scanner.errors import UsageError
from scanner.policy import Level
from scanner.requests.unsearched_folders import unsearched_folders
from scanner.sources.paths import stored_path


@dataclass(frozen=True)
class Scope:
    """What some folders and files hold, and what of them could not be searched."""

    files: int
    levels: dict[Level, int]
    people: int
    people_with_private_details: int
    holdings: list[Holding]
    lists_all: bool  # or some files hold more values than `holdings` counts
    not_indexed: list[str]  # of the paths asked about
    not_searched: dict[Doubt, int]
    not_searched_files: dict[str, Doubt]  # if they were asked for
    not_searched_folders: dict[str, str]
    dismissed: int  # files, which all the other figures count as if they were not


def measure_scope(
    connection: sa.Connection, in_name: InName | None, paths: list[str], list_not_searched: bool
) -> Scope:
    """Count the files, people and values at or below these real paths, from the index alone."""
    roots = sorted(set(map(stored_path, paths)))
    return scope_of(connection, in_name, files_at(connection, roots), roots, list_not_searched)


def files_at(connection: sa.Connection, roots: list[str]) -> sa.Select[int]:
    """Choose the files at or below these stored paths, of which there must be some."""
    ids = ids_under(connection, roots)
    if connection.scalar(ids.limit(1)) is None:
        raise UsageError(f"the index has no file at {roots[0]}: scan it first")
    return ids


def scope_of(
    connection: sa.Connection,
    in_name: InName | None,
    ids: sa.Select[int],
    roots: list[str],
    list_not_searched: bool,
) -> Scope:
    """Measure the files with these ids, which lie below these roots if any are given."""
    chosen, levels = files.c.id.in_(ids), count_levels(connection, ids)
    doubts = count_doubts(connection, chosen)
    file_ids = connection.scalars(ids.distinct()).all()
    people = count_people(connection, file_ids, in_name)
    return Scope(
        files=sum(levels.values()),
        levels={level: levels.get(level, 0) for level in reversed(Level)},
        people=people.all,
        people_with_private_details=people.with_private_details,
        holdings=people.holdings,
        lists_all=people.lists_all,
        not_indexed=not_indexed(connection, roots),
        not_searched={doubt: doubts[doubt] for doubt in Doubt},
        not_searched_files=dict(doubtful_files(connection, chosen) if list_not_searched else ()),
        not_searched_folders=unsearched_folders(connection, roots or None),
        dismissed=count_dismissed(connection, chosen),
    )
