"""Finds the files about one person, through keyed hashes alone. Dismissals hide nothing here."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

import sqlalchemy as sa

from dbs.index.listings import has_file
from dbs.index.search_keys import Doubt, KeyHit, count_doubts, doubtful_files, look_up
from matchers.people.search_forms import Match
from scanner.keys import Key
from scanner.requests.person import Person, is_name
from scanner.requests.search_terms import probes
from scanner.requests.unsearched_folders import unsearched_folders

NOT_SEARCHED = {
    "unread": "unread",
    "partly_read": "read only in part",
    "stale": "changed or out of reach since the last reading",
    "too_many_values": "with more values than the index keeps",
}


@dataclass(frozen=True)
class FoundPlace:
    """One place in a file that matches a value that was asked for."""

    location: str
    match: Match
    value: int  # which of those asked for, from 1; those from a staff list follow them


@dataclass(frozen=True)
class FoundFile:
    """A file that matches, with the places where it does."""

    path: str
    level: str | None
    places: list[FoundPlace]  # surest first


@dataclass(frozen=True)
class Found:
    """The files about a person, and those of which it is not known."""

    matches: list[FoundFile]
    weaker: list[FoundFile]  # these may be about someone else
    not_searched: dict[Doubt, int]  # how many files could not be searched in full, and why
    not_searched_files: dict[str, Doubt]  # which, if that was asked for
    not_searched_folders: dict[str, str]  # why; their files may not even be counted
    index_is_empty: bool
    staff_fitting: int | None = None  # how many people on a staff list fit, if one was given


def find_person(
    connection: sa.Connection, key: Key, person: Person, list_not_searched: bool
) -> Found:
    """Find the files that hold any of a person's names, e-mail addresses, phones or IDs."""
    found = _search(connection, key, person)
    counts, folders = count_doubts(connection, sa.true()), unsearched_folders(connection)
    is_empty = not has_file(connection, sa.true())
    listed = dict(doubtful_files(connection, sa.true())) if list_not_searched else {}
    return Found(
        matches=[file for file in found if not file.places[0].match.is_weak],
        weaker=[file for file in found if file.places[0].match.is_weak],
        not_searched={doubt: counts[doubt] for doubt in Doubt},
        not_searched_files=listed,
        not_searched_folders=folders,
        index_is_empty=is_empty,
        staff_fitting=person.staff_fitting,
    )


def _search(connection: sa.Connection, key: Key, person: Person) -> list[FoundFile]:
    places: dict[tuple[str, str | None], set[FoundPlace]] = {}
    for number, value in enumerate(person.values, 1):
        for hit, found_by in _hits(connection, key, value):
            is_shared = found_by == Match.NAME and person.has_namesake and is_name(value)
            match = Match.SHARED_NAME if is_shared else found_by
            places.setdefault((hit.path, hit.level), set()).add(
                FoundPlace(hit.location, match, number)
            )
    found = [FoundFile(*file, _surest_first(each)) for file, each in places.items()]
    return sorted(found, key=lambda file: (max(file.places[0].match.rank, 1), file.path))


def _hits(connection: sa.Connection, key: Key, value: str) -> Iterator[tuple[KeyHit, Match]]:
    """Look a value up in content and in file names, and judge each hit by its file's language."""
    matches_in = cache(partial(probes, value))
    matches = matches_in(None)
    forms = {key.fingerprint(form): form for form in matches}
    forms |= {key.in_name(fingerprint): form for fingerprint, form in forms.items()}
    weak = {fingerprint for fingerprint, form in forms.items() if matches[form].is_weak}
    # A surname may be a town too.
    for fingerprints, label in [(forms.keys() - weak, None), (weak, "PERSON")]:
        for hit in look_up(connection, fingerprints, label):
            if match := matches_in(hit.language).get(forms[hit.fingerprint]):
                yield hit, match


def _surest_first(places: set[FoundPlace]) -> list[FoundPlace]:
    """Keep the surest match of each value at each location, and sort by sureness."""
    ordered = sorted(
        places, key=lambda it: (it.match.rank, len(it.location), it.location, it.value)
    )
    surest: dict[tuple[str, int], FoundPlace] = {}
    for place in ordered:
        surest.setdefault((place.location, place.value), place)
    return list(surest.values())
