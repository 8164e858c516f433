"""Tells what one account could read, which is the first question after a stolen password."""

from dataclasses import dataclass
from difflib import get_close_matches

import sqlalchemy as sa

from dbs.index import reachable
from dbs.index.path_lists import count_levels
from dbs.index.people import InName, count_people
from dbs.index.reachable import ReachableFile, StoredAccount
from dbs.index.records import AccountKind
from dbs.index.tables import files
from scanner.errors import UsageError
from scanner.requests.breach_scope import Scope, files_at, scope_of
from scanner.sources.access.readers import SOME_USERS
from scanner.sources.paths import stored_path


@dataclass(frozen=True)
class MatchedAccount:
    name: str
    on: str  # the machine or server
    kind: str


@dataclass(frozen=True)
class UserScope(Scope):
    """The figures of a `Scope` are of the files that the account surely can read."""

    accounts: list[MatchedAccount]  # all that have the name
    flagged: list[ReachableFile]  # also those of which it is unknown
    unknown_files: int  # which it may or may not be able to read
    unknown: dict[str, int]  # how many of those, by what could not be learnt
    people_at_most: int  # if it can read them all


def measure_user_scope(
    connection: sa.Connection,
    in_name: InName | None,
    name: str,
    paths: list[str],
    list_not_searched: bool,
) -> UserScope:
    """Count what an account could read at or below these real paths, or else anywhere."""
    roots = sorted(set(map(stored_path, paths)))
    there = files.c.id.in_(files_at(connection, roots)) if roots else sa.true()
    known = reachable.list_accounts(connection)
    matched = _matching(name, known)
    realms = {each.realm for each in matched}
    # Where not all users could be listed, this may be one of the others.
    others = [it for it in known if it.kind == AccountKind.UNKNOWN and it.realm not in realms]
    account_ids = [each.id for each in matched + others]
    certain = there & reachable.readable_by(account_ids)
    possible = there & reachable.perhaps_readable_by(account_ids)
    ids = sa.select(files.c.id).correlate(None)
    scope = scope_of(connection, in_name, ids.where(certain), roots, list_not_searched)
    unknown_files = sum(count_levels(connection, ids.where(possible)).values()) - scope.files
    people = scope.people
    if unknown_files:
        people = count_people(
            connection, connection.scalars(ids.where(possible)).all(), in_name
        ).all
    unknown = reachable.count_unknowns(connection, possible & ~certain)
    if not others:  # then this user is on every list, whoever else is missing
        unknown.pop(SOME_USERS, None)
    return UserScope(
        **vars(scope),
        accounts=[MatchedAccount(each.name, each.realm, each.kind.value) for each in matched],
        flagged=reachable.flagged_files(connection, possible, certain),
        unknown_files=unknown_files,
        unknown=unknown,
        people_at_most=people,
    )


def _matching(name: str, known: list[StoredAccount]) -> list[StoredAccount]:
    """Find the accounts for `anna`, `CORP\\anna` or `anna@corp.example`, in any case."""
    users = [each for each in known if each.kind.is_single]
    for asked in (name.casefold(), name.partition("@")[0].casefold()):
        if found := [it for it in users if asked in (it.name.casefold(), _short(it.name))]:
            return found
    if not known:
        raise UsageError("the index knows no accounts: scan a disk or an smb:// share first")
    alike = get_close_matches(_short(name), {_short(each.name) for each in users})
    unlisted = [each.realm for each in known if each.kind == AccountKind.UNKNOWN]
    raise UsageError(
        f"the index knows no user named {name}"
        + (f"; did you mean {' or '.join(alike)}?" if alike else "")
        + (f" (not all users of {', '.join(unlisted)} could be listed)" if unlisted else "")
    )


def _short(name: str) -> str:
    return name.rpartition("\\")[2].casefold()
