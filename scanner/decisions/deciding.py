"""Makes a decision about any number of files, and takes it back. No file is read for it."""

import getpass
from collections.abc import Sequence
from datetime import date, datetime

import sqlalchemy as sa

from dbs.index import decisions, dismissals, files
from dbs.index.decisions import Snapshot
from dbs.index.history import now
from dbs.index.path_lists import at_paths, ids_under, not_indexed
from dbs.index.records import Decision as Decision  # a part of the API
from dbs.index.records import ReviewState, Ruling
from dbs.index.tables import Chosen
from dbs.index.tables import files as rows
from scanner.decisions.dismissing import dismiss_files, dismiss_path, undo_dismissal
from scanner.errors import UsageError
from scanner.keys import Key
from scanner.policy import Level
from scanner.scoring import FLAGGED
from scanner.sources.audience import is_wider
from scanner.sources.paths import common_folder, folder_of
from scanner.sync.verdicts import BY_DISMISSAL, Judge

# The files in a folder that a decision is about, if not the flagged ones.
IN_A_FOLDER: dict[str, Chosen] = {
    ReviewState.OPEN: rows.c.state != ReviewState.OPEN.value,
    ReviewState.APPROVED: rows.c.level.in_([Level.LOW, *FLAGGED]),
    ReviewState.FALSE_ALARM: rows.c.digest.is_not(None),
}


def ruling_of(
    decision: str,
    author: str | None = None,
    note: str = "",
    until: date | str | None = None,
    assignee: str | None = None,
) -> Ruling:
    """Check what a user has decided. The author is by default the account that runs this."""
    state, assignee = state_named(decision), (assignee or "").strip() or None
    last_day = _day(until) if until else None
    if state == ReviewState.APPROVED and not last_day:
        raise UsageError("an approval needs the date until which it holds")
    if state != ReviewState.APPROVED and last_day:
        raise UsageError("only an approval holds until a date")
    if last_day and last_day < now().date():
        raise UsageError(f"an approval until {last_day} has already run out")
    if state == ReviewState.ASSIGNED and not assignee:
        raise UsageError("an assignment needs the person to whom it goes")
    if state != ReviewState.ASSIGNED and assignee:
        raise UsageError("only an assignment goes to a person")
    return Ruling(state.value, author_or_user(author), note, last_day, assignee)


def state_named(words: str) -> ReviewState:
    """Read a decision in any letter case, with a space, hyphen or underscore between its words."""
    try:
        return ReviewState("_".join(words.lower().replace("-", " ").split()))
    except ValueError:
        known = ", ".join(state.replace("_", " ") for state in ReviewState)
        raise UsageError(f'there is no decision "{words}"; there are {known}') from None


def author_or_user(author: str | None) -> str:
    try:
        return (author or "").strip() or getpass.getuser()
    except (KeyError, OSError):  # as in a container
        raise UsageError("this account has no name, so name the author") from None


def decide(connection: sa.Connection, key: Key, paths: Sequence[str], ruling: Ruling) -> Decision:
    """Decide on these files, and on those in these folders. Paths are as the index stores them."""
    if not paths:
        raise UsageError("give at least one file or folder")
    if unknown := not_indexed(connection, paths):
        others = f", nor at {len(unknown) - 1:,} more of the paths" if unknown[1:] else ""
        raise UsageError(f"the index has no file at {unknown[0]}{others}")
    in_folders = IN_A_FOLDER.get(ruling.decision, rows.c.level.in_(FLAGGED))
    chosen = rows.c.id.in_(ids_under(connection, paths)) & (
        at_paths(connection, paths) | in_folders
    )
    if len(set(paths)) > 1:
        return decide_chosen(connection, key, chosen, ruling)
    if ruling.decision == ReviewState.FALSE_ALARM:
        return _numbered(connection, dismiss_path(connection, key, paths[0], ruling).dismissal.id)
    if not (members := decisions.snapshots(connection, chosen)):
        raise UsageError(f"no file in {paths[0]} needs this decision; name the files themselves")
    scope = "file" if members[0].path == paths[0] else "folder"
    return record(connection, key, members, ruling, (scope, paths[0]))


def decide_chosen(connection: sa.Connection, key: Key, chosen: Chosen, ruling: Ruling) -> Decision:
    """Decide on the files that meet a condition now."""
    if not (members := decisions.snapshots(connection, chosen)):
        raise UsageError("no file is selected")
    if ruling.decision != ReviewState.FALSE_ALARM:
        return record(connection, key, members, ruling)
    if unread := next((each for each in members if not each.digest), None):
        raise UsageError(f"{unread.path} was not read, so it cannot be a false alarm")
    if len(members) == 1:
        return decide(connection, key, [members[0].path], ruling)
    return _numbered(
        connection, dismiss_files(connection, key, chosen, place_of(members)[1], ruling)
    )


def record(
    connection: sa.Connection,
    key: Key,
    members: Sequence[Snapshot],
    ruling: Ruling,
    place: tuple[str, str] | None = None,
) -> Decision:
    """Store a decision other than a false alarm. Its files need no longer be in the index."""
    number = decisions.add(connection, ruling, *(place or place_of(members)))
    add_files(connection, key, number, ruling.decision, members)
    return _numbered(connection, number)


def add_files(
    connection: sa.Connection, key: Key, number: int, decision: str, members: Sequence[Snapshot]
) -> None:
    """Let a decision other than a false alarm be about these files too."""
    if decision == ReviewState.FIXED:
        members = _with_audience_before_the_fix(connection, members)
    decisions.add_files(connection, number, members)
    added = at_paths(connection, [each.path for each in members])
    decisions.set_states(connection, added & ~rows.c.dismissed, decision, number)
    if dismissed := files.list_files(connection, added & rows.c.dismissed):
        Judge(connection, key).rescore(dismissed, BY_DISMISSAL)
    if decision == ReviewState.APPROVED:
        decisions.note_kinds(connection, number)


def undo(connection: sa.Connection, key: Key, number: int, author: str | None = None) -> Decision:
    """Take a decision back. Each file is again under the decision before it, if that holds."""
    decision, author = _numbered(connection, number), author_or_user(author)
    if decision.undone:
        raise UsageError(f"decision {number} has already been undone")
    if decision.decision == ReviewState.FALSE_ALARM:
        undo_dismissal(connection, key, number, author)
        return _numbered(connection, number)
    decisions.mark_undone(connection, number, author)
    about = decisions.about(number)
    in_its_state = about & (rows.c.decision_id == number)
    decisions.set_states(connection, in_its_state, ReviewState.OPEN.value, None)
    others = files.list_files(connection, about & (decisions.HAS_ONE | dismissals.HAS_ONE))
    Judge(connection, key).rescore(others, BY_DISMISSAL)
    return _numbered(connection, number)


def _with_audience_before_the_fix(
    connection: sa.Connection, members: Sequence[Snapshot]
) -> list[Snapshot]:
    """Go back to the audience at a file's last decision, if a scan has since seen it restricted."""
    last = decisions.last_at(connection, [each.path for each in members])
    before = {path: each.then.audience for path, each in last.items()}
    return [
        each._replace(audience=audience) if is_wider(audience, each.audience) else each
        for each in members
        for audience in [before.get(each.path, each.audience)]
    ]


def place_of(members: Sequence[Snapshot]) -> tuple[str, str]:
    """Give the scope and subject of a decision about just these files."""
    if len(members) == 1:
        return "file", members[0].path
    return "files", common_folder({folder_of(each.path) for each in members})


def _numbered(connection: sa.Connection, number: int) -> Decision:
    if not (decision := decisions.get(connection, number)):
        raise UsageError(f"there is no decision {number}")
    return decision


def _day(until: date | str) -> date:
    if isinstance(until, date):
        return until.date() if isinstance(until, datetime) else until
    try:
        return date.fromisoformat(until.strip())
    except ValueError:
        raise UsageError(f'"{until}" is no date of the form 2031-12-31') from None
