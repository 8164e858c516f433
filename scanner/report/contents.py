"""Gathers all that a report says, whatever its format, for one selection of files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple, TypeVar

import sqlalchemy as sa

from dbs.index import listings
from dbs.index.findings import recurring_values
from dbs.index.history import now
from dbs.index.people import InName, count_people
from dbs.index.records import UNREAD
from dbs.index.tables import Chosen
from extractors import DATA_STORES
from scanner.errors import UsageError
from scanner.policy import CATEGORIES, Level, Policy, category_of
from scanner.report.actions import OLD_YEARS, Action, by_frequency, plan_actions
from scanner.report.audit_history import AuditHistory, Row, look_back
from scanner.report.commands import Commands
from scanner.report.folders import FolderTree
from scanner.report.listed_files import ListedFile, list_entries
from scanner.report.progress import MOST_POINTS
from scanner.report.unread_causes import DATA_STORE, Cause, cause_of
from scanner.scoring import FLAGGED, WORDS_ABOUT_A_PERSON
from scanner.selection import LEVELS, NO_OWNER, Selection, kinds_of_data
from scanner.settings import Option
from scanner.sources.paths import is_within
from scanner.sync.verdicts import stored_policy
from scanner.version import installed_version

MOST_UNFLAGGED = 200_000  # listed files, each of which is held in memory
LEAST_TEXTS = 3
MOST_RECURRING = 10
POINTS_IN_SUMMARY = 4

Key = TypeVar("Key")


class Cover(NamedTuple):
    """Whom a report is for and from, and whether it is only the summary."""

    client: str
    auditor: str
    is_summary: bool


@dataclass(frozen=True)
class Report:
    selection: Selection
    cover: Cover
    commands: Commands
    made: datetime
    version: str
    totals: dict[str, int]
    tree: FolderTree
    entries: list[ListedFile]  # the riskiest first, as in the lists below
    actions: list[Action]
    kinds: list[Row]
    categories: list[Row]
    owners: list[Row]
    copies: list[list[ListedFile]]
    recurring: list[Row]
    unread: list[listings.UnreadFile]
    unread_causes: list[Row]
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
    connection: sa.Connection,
    selection: Selection,
    since: datetime | None,
    cover: Cover,
    options: list[Option],
    in_name: InName | None,
) -> Report:
    """Read a report from a snapshot of the index, to which these options of a command lead."""
    selection.check(connection)
    chosen, policy = selection.chosen(connection), stored_policy(connection)
    _check_size(connection, chosen)
    made = now().replace(microsecond=0)
    past = look_back(
        connection, selection, since, POINTS_IN_SUMMARY if cover.is_summary else MOST_POINTS
    )
    # If the report was made without the key, a scan's options tell where that is.
    commands = Commands(options, options if in_name else next(iter(past.options.values()), options))
    entries = list_entries(connection, chosen, policy)
    unread = listings.unread_files(connection, selection.scope, first=DATA_STORES)
    _mark_old_and_unread(entries, made, unread)
    copies = _mark_copies(entries)
    levels = listings.levels_by_folder(connection, selection.scope)
    people = count_people(connection, [entry.file.id for entry in entries], in_name)
    counted = {"people": people.all, "private_people": people.with_private_details}
    tree = FolderTree(levels, entries)
    return Report(
        selection,
        cover,
        commands,
        made,
        installed_version(),
        _totals(levels, entries, unread) | counted,
        tree,
        entries,
        plan_actions(entries, tree),
        _kinds(entries, kinds_of_data(connection)),
        _categories(entries, policy),
        _owners(entries, selection, commands),
        copies,
        _recurring(connection, chosen, entries, commands),
        unread,
        _unread_causes(unread, past, commands),
        listings.dismissed_files(connection, selection.scope),
        listings.in_unknown_languages(connection, selection.scope),
        past,
    )


def _check_size(connection: sa.Connection, chosen: Chosen) -> None:
    unflagged = chosen & listings.at_levels([Level.LOW, Level.NONE])
    if listings.count_files(connection, unflagged, MOST_UNFLAGGED + 1) > MOST_UNFLAGGED:
        raise UsageError(
            f"a report lists at most {MOST_UNFLAGGED:,} files that are not flagged: choose "
            "a folder or an owner, or list them with `drivesift query --format csv`"
        )


def _mark_old_and_unread(
    entries: list[ListedFile], made: datetime, unread: list[listings.UnreadFile]
) -> None:
    long_ago = made - timedelta(days=365.25 * OLD_YEARS)
    by_path = {file.path: file for file in unread}
    for entry in entries:
        entry.is_old = (entry.file.modified or made) <= long_ago
        if entry.file.level == UNREAD:
            entry.remedy = cause_of(by_path[entry.file.path]).next_step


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
    entries: list[ListedFile], keys_of: Callable[[ListedFile], Iterable[Key]]
) -> dict[Key, list[ListedFile]]:
    """Group the files by each of their keys, the riskiest group first."""
    groups = defaultdict(list)
    for entry in entries:
        for key in keys_of(entry):
            groups[key].append(entry)
    return dict(sorted(groups.items(), key=lambda item: -sum(each.risk for each in item[1])))


def _kinds(entries: list[ListedFile], levels: dict[str, Level]) -> list[Row]:
    rows: list[Row] = [
        {"kind": kind, "level": levels[kind], **_exposed(group)}
        for kind, group in _grouped(entries, lambda entry: entry.kinds).items()
    ]
    return sorted(rows, key=lambda row: (-row["level"].rank, -row["files"], row["kind"]))


def _categories(entries: list[ListedFile], policy: Policy) -> list[Row]:
    of_kind = {rule.says: category_of(rule) for rule in reversed(policy.rules)}
    groups = _grouped(entries, lambda entry: {of_kind[kind] for kind in entry.kinds})
    held = Counter(kind for entry in entries for kind in entry.kinds).most_common()
    return [
        {"category": name, "kinds": [kind for kind, _ in held if of_kind[kind] == name]}
        | _exposed(groups[name])
        for name in CATEGORIES
        if name in groups
    ]


def _exposed(entries: list[ListedFile]) -> Row:
    return {"files": len(entries), "open_to_everyone": sum(entry.is_open for entry in entries)}


def _owners(entries: list[ListedFile], selection: Selection, commands: Commands) -> list[Row]:
    rows = []
    groups = _grouped(entries, lambda entry: [entry.file.owner])
    for number, (owner, group) in enumerate(groups.items(), 1):
        theirs = replace(selection, owners=[owner or NO_OWNER])
        worklist = commands.report(f"worklist-{number}.xlsx", theirs)
        rows.append({"owner": owner, **_counts(group), "worklist": worklist})
    return rows


def _unread_causes(
    unread: list[listings.UnreadFile], past: AuditHistory, commands: Commands
) -> list[Row]:
    """Give a row for each cause, the most frequent first, but stores of data before all."""
    groups: dict[Cause, list[listings.UnreadFile]] = defaultdict(list)
    for file in unread:
        groups[cause_of(file)].append(file)
    return [
        {
            "cause": cause.name,
            "files": len(group),
            "open_to_everyone": sum(file.exposure == "everyone" for file in group),
            "owners": by_frequency([file.owner or NO_OWNER for file in group]),
            "next_step": cause.next_step,
            "commands": [
                commands.scan(root, options, with_ocr=cause.needs_ocr)
                for root, options in past.options.items()
                if cause.needs_scan and any(is_within(file.path, root) for file in group)
            ],
        }
        for cause, group in sorted(
            groups.items(), key=lambda it: (it[0] != DATA_STORE, -len(it[1]))
        )
    ]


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


def _recurring(
    connection: sa.Connection, chosen: Chosen, entries: list[ListedFile], commands: Commands
) -> list[Row]:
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
            "dismiss": commands.dismiss("--value", value.fingerprint),
        }
        for value in recurring_values(connection, chosen, list(says), LEAST_TEXTS, MOST_RECURRING)
    ]
