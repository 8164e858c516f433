"""Gathers all that a report says, whatever its format, for one selection of files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from dbs.index import listings
from dbs.index.findings import recurring_values
from dbs.index.history import now
from dbs.index.people import InName, count_people
from dbs.index.records import UNREAD
from dbs.index.tables import Chosen, files
from extractors import DATA_STORES
from scanner.errors import UsageError
from scanner.policy import Level
from scanner.report.actions import OLD_YEARS, Action, plan_actions
from scanner.report.audit_history import AuditHistory, Row, look_back
from scanner.report.folders import FolderTree
from scanner.report.listed_files import ListedFile, list_entries
from scanner.scoring import FLAGGED, WORDS_ABOUT_A_PERSON
from scanner.selection import LEVELS, Selection
from scanner.sync.verdicts import stored_policy
from scanner.version import installed_version

MOST_UNFLAGGED = 200_000  # listed files, each of which is held in memory
LEAST_TEXTS = 3
MOST_RECURRING = 10


@dataclass(frozen=True)
class Report:
    selection: Selection
    made: datetime
    version: str
    totals: dict[str, int]
    tree: FolderTree
    entries: list[ListedFile]  # the riskiest first, as in the lists below
    actions: list[Action]
    kinds: list[Row]
    owners: list[Row]
    copies: list[list[ListedFile]]
    recurring: list[Row]
    unread: list[listings.UnreadFile]
    dismissed: list[listings.DismissedFile]
    unknown_language: list[tuple[str, str]]
    past: AuditHistory

    @property
    def levels(self) -> list[str]:
        """Give the levels that were asked for, or else those that flag and any that are listed."""
        listed = {*FLAGGED, *(entry.file.level for entry in self.entries)}
        return [level for level in LEVELS if level in (self.selection.levels or listed)]

    @property
    def place(self) -> str:
        named = self.selection.stored_folders or [audit["root"] for audit in self.past.audits]
        return ", ".join(named) if 0 < len(named) <= 3 else self.tree.root.path


def gather(
    connection: sa.Connection, selection: Selection, in_name: InName | None, since: datetime | None
) -> Report:
    """Read the report of a selection from a snapshot of the index."""
    selection.check(connection)
    chosen = selection.chosen(connection)
    is_unflagged = files.c.level.not_in(FLAGGED)
    if listings.count_files(connection, chosen & is_unflagged, MOST_UNFLAGGED + 1) > MOST_UNFLAGGED:
        raise UsageError(
            f"a report lists at most {MOST_UNFLAGGED:,} files that are not flagged: choose "
            "a folder or an owner, or list them with `drivesift query --format csv`"
        )
    made = now().replace(microsecond=0)
    entries = list_entries(connection, chosen & ~files.c.dismissed, stored_policy(connection))
    long_ago = made - timedelta(days=365.25 * OLD_YEARS)
    for entry in entries:
        entry.is_old = (entry.file.modified or made) <= long_ago
    copies = _mark_copies(entries)
    levels = listings.levels_by_folder(connection, selection.scope)
    unread = listings.unread_files(connection, selection.scope, first=DATA_STORES)
    people = count_people(connection, [entry.file.id for entry in entries], in_name).all
    tree = FolderTree(levels, entries)
    return Report(
        selection,
        made,
        installed_version(),
        _totals(levels, entries, unread) | {"people": people},
        tree,
        entries,
        plan_actions(entries, tree),
        _kinds(entries),
        _owners(entries),
        copies,
        _recurring(connection, chosen, entries),
        unread,
        listings.dismissed_files(connection, selection.scope),
        listings.in_unknown_languages(connection, selection.scope),
        look_back(connection, selection, since),
    )


def _totals(
    levels: list[tuple[str, str, int]], entries: list[ListedFile], unread: list[listings.UnreadFile]
) -> dict[str, int]:
    by_level = dict.fromkeys(LEVELS, 0)
    for _, level, number in levels:
        by_level[level] += number
    listed = _counts(entries)
    return {
        "files": sum(by_level.values()),
        **by_level,
        "incomplete": len(unread) - by_level[UNREAD],
        "listed": listed["files"],
        "listed_high": listed["high"],
        "open_to_everyone": listed["open_to_everyone"],
        "access_unknown": sum(entry.file.exposure == "unknown" for entry in entries),
    }


def _counts(entries: list[ListedFile]) -> dict[str, int]:
    levels = Counter(entry.file.level for entry in entries)
    return {
        "files": len(entries),
        **{level.value: levels[level] for level in reversed(Level)},
        "open_to_everyone": sum(entry.is_open for entry in entries),
    }


def _grouped(
    entries: list[ListedFile], keys_of: Callable[[ListedFile], Iterable[str | None]]
) -> dict[str | None, list[ListedFile]]:
    """Group the files by each of their keys, the riskiest group first."""
    groups = defaultdict(list)
    for entry in entries:
        for key in keys_of(entry):
            groups[key].append(entry)
    return dict(sorted(groups.items(), key=lambda item: -sum(each.risk for each in item[1])))


def _kinds(entries: list[ListedFile]) -> list[Row]:
    levels = {each.rule.says: each.rule.level for entry in entries for each in entry.held}
    rows: list[Row] = [
        {
            "kind": kind,
            "level": levels[kind or ""],
            "files": len(group),
            "open_to_everyone": sum(entry.is_open for entry in group),
        }
        for kind, group in _grouped(entries, lambda entry: entry.kinds).items()
    ]
    return sorted(rows, key=lambda row: (-row["level"].rank, -row["files"], row["kind"]))


def _owners(entries: list[ListedFile]) -> list[Row]:
    groups = _grouped(entries, lambda entry: [entry.file.owner])
    return [{"owner": owner, **_counts(group)} for owner, group in groups.items()]


def _mark_copies(entries: list[ListedFile]) -> list[list[ListedFile]]:
    """Find and mark the sets of files with one text, each with the file to keep first."""
    texts = Counter(entry.file.digest for entry in entries)
    # What was not read of two files may differ.
    copied = [
        each for each in entries if each.file.status == "scanned" and texts[each.file.digest] > 1
    ]
    groups = _grouped(copied, lambda entry: [entry.file.digest])
    sets = [group for digest, group in groups.items() if digest and len(group) > 1]
    for number, group in enumerate(sets, 1):
        group.sort(key=lambda entry: (entry.exposure_weight, len(entry.file.path)))
        for entry in group:
            entry.copy_set, entry.is_spare = number, entry is not group[0]
    return sets


def _recurring(connection: sa.Connection, chosen: Chosen, entries: list[ListedFile]) -> list[Row]:
    says = {
        each.sort[:3]: each.rule.says
        for entry in entries
        for each in entry.held
        if each.rule.level in FLAGGED and each.sort.label not in WORDS_ABOUT_A_PERSON
    }
    return [
        {
            "kind": says[value[:3]],
            "masked": value.masked,
            "files": value.files,
            "example": value.example,
            "dismiss": f"drivesift dismiss --value {value.fingerprint}",
        }
        for value in recurring_values(connection, chosen, list(says), LEAST_TEXTS, MOST_RECURRING)
    ]
