"""Drafts a record of processing (GDPR Article 30), with a row for each folder and type."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from dbs.index.history import Audit, audited_roots, now
from dbs.index.listings import at_levels
from dbs.index.records import UNREAD, Readership
from dbs.index.rights import readerships
from dbs.index.tables import files
from matchers.document_types import DOCUMENT_TYPES
from scanner.policy import CATEGORIES, category_of
from scanner.report.audit_history import Row, last_audits, not_looked_at
from scanner.report.csv_and_json import write_rows
from scanner.report.destination import replacing
from scanner.report.listed_files import open_to
from scanner.report.workbook import write_sheets
from scanner.retention import EARLIEST_REAL_DATE, RULE_COLUMNS, Schedule, Standing, stream_files
from scanner.selection import EXPOSURES, NO_OWNER, Selection
from scanner.sources.paths import parents
from scanner.sync.verdicts import stored_policy
from scanner.version import installed_version

TITLE = "Draft record of processing activities (GDPR Article 30)"
BLANK = "[to complete]"
MOST_NAMED = 10
ARTICLE_9, ARTICLE_10, IDENTITY = (
    next(name for name, what in CATEGORIES.items() if each in what)
    for each in ("health", "conviction", "PERSON")
)
# The people whom a type of document is usually about.
SUBJECTS = {
    **dict.fromkeys(["cv", "job_application"], "Job applicants"),
    **dict.fromkeys(["employment_contract", "payslip", "payroll", "staff_list"], "Employees"),
    **dict.fromkeys(["appraisal", "disciplinary"], "Employees"),
    **dict.fromkeys(["invoice", "ledger"], "Customers, suppliers and their contacts"),
    "medical_record": "Patients",
    "id_copy": "Holders of identity documents",
    "contract": "Parties to contracts and their representatives",
    "bank_statement": "Account holders, payers and payees",
    "tax_form": "Taxpayers",
    "customer_list": "Customers or members",
    "credentials": "Users of systems",
    "mail": "Correspondents and the people they mention",
    "calendar": "Participants in meetings",
    "minutes": "Participants in meetings and the people they mention",
}
# What Article 30(1) asks for, and only the controller knows.
BLANK_COLUMNS = ("purpose", "legal_basis", "recipients", "transfers", "security_measures")
BLANK_FACTS = ("Controller and contact details", "Representative", "Data protection officer")
COLUMNS = (
    "folder", "type", "files", "data_subjects", "personal_data", "special_categories",
    "criminal_convictions", "most_people_in_a_file", "exposure", "open_to", "owners", "oldest",
    "newest", "retention", "overdue", "overdue_but_held", "not_read_in_full", *BLANK_COLUMNS,
    "condition_of_article_9_or_10",
)  # fmt: skip
FILE_COLUMNS = files.c["folder", "status", "level", "kinds", "people", "exposure", "owner"]


class Inventory(NamedTuple):
    about: list[Row]
    rows: list[Row]
    not_looked_at: list[Row]


@dataclass
class _Group:
    """Adds up the files of one folder and type."""

    kinds: set[str] = field(default_factory=set)
    most_people: int = 0
    exposures: Counter[str] = field(default_factory=Counter)
    owners: Counter[str] = field(default_factory=Counter)
    rights: Counter[int | None] = field(default_factory=Counter)
    dates: list[datetime] = field(default_factory=list)  # the oldest and the newest
    rules: Counter[int | None] = field(default_factory=Counter)
    standings: Counter[Standing] = field(default_factory=Counter)
    unread: int = 0

    def add(self, file: sa.Row[Any], schedule: Schedule) -> None:
        self.kinds.update((file.kinds or "").splitlines())
        self.most_people = max(self.most_people, file.people or 0)
        self.exposures[file.exposure] += 1
        self.owners[file.owner or NO_OWNER] += 1
        self.rights[file.rights_id] += 1
        if file.modified and file.modified >= EARLIEST_REAL_DATE:
            dates = [*self.dates, file.modified]
            self.dates = [min(dates), max(dates)]
        self.unread += bool(not file.level or file.status == "partial" or file.stale or file.unseen)
        ruling = schedule.ruling(file)
        self.rules[ruling.rule if ruling else None] += 1
        if ruling:
            self.standings[ruling.standing] += 1


def draft_inventory(
    connection: sa.Connection, selection: Selection, schedule: Schedule, depth: int
) -> Inventory:
    """Group the files that hold personal data, or are unread, `depth` folders below each root."""
    levels = at_levels(selection.levels or ["high", "medium", "low", UNREAD])
    chosen = levels & selection.at_any_level(connection)
    roots = {*selection.stored_folders} or audited_roots(connection)

    @cache
    def listed_under(folder: str) -> str:
        steps = [*reversed(parents(folder)), folder]
        top = next((number for number, step in enumerate(steps) if step in roots), len(steps))
        return steps[min(top + depth, len(steps) - 1)]

    groups: defaultdict[tuple[str, str], _Group] = defaultdict(_Group)
    for file in stream_files(connection, (*RULE_COLUMNS, *FILE_COLUMNS, files.c.rights_id), chosen):
        groups[listed_under(file.folder), file.type or ""].add(file, schedule)
    categories = {rule.says: category_of(rule) for rule in stored_policy(connection).rules}
    readers, audits = readerships(connection, chosen), last_audits(connection, selection)
    rows = [_row(*key, groups[key], categories, readers, schedule) for key in sorted(groups)]
    return Inventory(_about(selection, audits), rows, not_looked_at(audits, selection))


def save_inventory(inventory: Inventory, path: Path) -> None:
    with replacing(path) as file:
        if path.suffix.lower() == ".xlsx":
            sheets = {"inventory": inventory.rows, "about": inventory.about}
            write_sheets(TITLE, sheets | {"not_looked_at": inventory.not_looked_at}, file)
        else:
            missed = (
                {"folder": row["what"], "type": f"Not looked at: {row['why']}"}
                for row in inventory.not_looked_at
            )
            write_rows(COLUMNS, [*inventory.rows, *missed], file)


def _about(selection: Selection, audits: Iterable[Audit]) -> list[Row]:
    filters = {"folder": selection.stored_folders} | selection.filters
    facts = [
        ("Title", TITLE),
        *((name, BLANK) for name in BLANK_FACTS),
        ("Made (UTC)", now()),
        ("Made by", f"Drivesift {installed_version()}"),
        *((f"Scan of {each.root} (UTC)", each.finished or "unfinished") for each in audits),
        *((f"Only this {name.replace('_', ' ')}", each) for name, each in filters.items() if each),
        ("Data subjects", "Those whom such a document is usually about. Please check them."),
    ]
    return [{"what": what, "value": value} for what, value in facts]


def _row(
    folder: str,
    type_: str,
    group: _Group,
    categories: Mapping[str, str],
    readers: Mapping[int | None, Readership],
    schedule: Schedule,
) -> Row:
    held = {categories[kind] for kind in group.kinds}
    if group.most_people:  # a flagged file's kinds leave out its names
        held.add(IDENTITY)
    principals = Counter[str]()
    for rights, count in group.rights.items():
        principals.update(dict.fromkeys(open_to(readers.get(rights, Readership())), count))
    periods = Counter[str]()
    for number, count in group.rules.items():
        periods[schedule.rules[number].period if number else BLANK] += count
    oldest, newest = group.dates or (None, None)
    return {
        "folder": folder,
        "type": DOCUMENT_TYPES.get(type_, "Other files"),
        "files": group.owners.total(),
        "data_subjects": SUBJECTS.get(type_, BLANK),
        "personal_data": [name for name in CATEGORIES if name in held]
        + ["Not known for unread files"] * bool(group.unread),
        "special_categories": sorted(kind for kind in group.kinds if categories[kind] == ARTICLE_9),
        "criminal_convictions": "yes" if ARTICLE_10 in held else None,
        "most_people_in_a_file": group.most_people,
        "exposure": _with_counts({n: group.exposures[n] for n in EXPOSURES if group.exposures[n]}),
        "open_to": _first_few([name for name, _ in _most_common(principals)]),
        "owners": _first_few(_with_counts(dict(_most_common(group.owners)))),
        "oldest": oldest,
        "newest": newest,
        "retention": _with_counts(dict(_most_common(periods))),
        "overdue": group.standings[Standing.OVERDUE],
        "overdue_but_held": group.standings[Standing.HELD],
        "not_read_in_full": group.unread,
        **dict.fromkeys(BLANK_COLUMNS, BLANK),
        "condition_of_article_9_or_10": BLANK if held & {ARTICLE_9, ARTICLE_10} else None,
    }


def _most_common(counts: Counter[str]) -> list[tuple[str, int]]:
    """Order equal counts by name, so that the order of the index's rows plays no part."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _with_counts(counts: Mapping[str, int]) -> list[str]:
    """Give each name with its number of files, unless all have the same."""
    return [f"{name}: {n:,}" for name, n in counts.items()] if len(counts) > 1 else list(counts)


def _first_few(names: list[str]) -> list[str]:
    rest = len(names) - MOST_NAMED
    return names[:MOST_NAMED] + [f"and {rest:,} more"] * (rest > 0)
