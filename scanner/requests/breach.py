"""Whom and what a breach of some folders or files would touch. Dismissals hide nothing here."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from dbs.index.listings import count_dismissed
from dbs.index.path_lists import count_levels, ids_under, not_indexed
from dbs.index.people import Holding, count_people
from dbs.index.search_keys import Doubt, count_doubts, doubtful_files
from dbs.index.tables import files
from scanner.database import in_name_if_keyed, read_index
from scanner.errors import UsageError
from scanner.policy import Level
from scanner.requests.blind_spots import blind_spots
from scanner.settings import Settings, StrPath
from scanner.sources.paths import stored_path


@dataclass(frozen=True)
class Scope:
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


def breach_scope(
    paths: StrPath | Iterable[StrPath],
    settings: Settings | None = None,
    list_not_searched: bool = False,
) -> Scope:
    """From the index alone, so the files need no longer exist."""
    roots = _roots([paths] if isinstance(paths, str | os.PathLike) else list(paths))
    settings = settings or Settings()
    with read_index(settings.db) as connection:
        ids = ids_under(connection, roots)
        chosen = files.c.id.in_(ids)
        if not (levels := count_levels(connection, ids)):
            raise UsageError(f"the index has no file at {roots[0]}: scan it first")
        doubts = count_doubts(connection, chosen)
        file_ids = connection.scalars(ids.distinct()).all()
        people = count_people(connection, file_ids, in_name_if_keyed(connection, settings))
        return Scope(
            files=sum(levels.values()),
            levels={level: levels.get(level, 0) for level in reversed(Level)},
            people=people.all,
            people_with_private_details=people.with_private_details,
            holdings=people.holdings,
            lists_all=people.lists_all,
            not_indexed=not_indexed(connection, roots),
            not_searched={doubt: doubts[doubt] for doubt in Doubt},
            not_searched_files=dict(
                doubtful_files(connection, chosen) if list_not_searched else ()
            ),
            not_searched_folders=blind_spots(connection, roots),
            dismissed=count_dismissed(connection, chosen),
        )


def _roots(paths: list[StrPath]) -> list[str]:
    if not paths or "" in paths:  # which would pass for the current folder
        raise UsageError("give at least one folder or file, and no empty path")
    try:
        # A link has a row of its own, but what it gives away is what it points to.
        return sorted({stored_path(os.path.realpath(path)) for path in paths})
    except ValueError:
        raise UsageError("a path holds a NUL character") from None
