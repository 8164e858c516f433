"""Plans what to fix first: each flagged file gets one remedy, and files are grouped by folder."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from dbs.index.records import ReviewState
from scanner.display import counted
from scanner.report.folders import FolderTotals, FolderTree
from scanner.report.listed_files import ListedFile
from scanner.sources.paths import common_folder

MOST_ACTIONS = 10
OLD_YEARS = 5
SETTLED = (ReviewState.APPROVED, ReviewState.FIXED)
REVIEW_WEIGHT = 0.2  # by itself, a review removes nothing
BULK = 0.7  # a subfolder with this share of an action's risk gets an action of its own


class Remedy(NamedTuple):
    """One way to deal with a flagged file, in the report's words."""

    name: str
    title: str  # of an action; it must not read as if it were about all that the folder holds
    noun: str
    advice: str
    principle: str  # of the GDPR


SECURITY = "Security of processing, Art. 32"
MINIMISATION = "Data minimisation, Art. 5(1)(c)"
RESTRICT = Remedy(
    "Restrict access",
    "Restrict access to {}",
    "file",
    "Open to everyone. Limit access to the people who need it.",
    SECURITY,
)
NARROW = RESTRICT._replace(
    advice="Open to groups that hold most users. Limit access to the people who need it."
)
CHANGE_PASSWORDS = Remedy(
    "Change the passwords and keys",
    "Change the passwords and keys written in {}",
    "file",
    "Treat them as known, and keep the new ones in a password manager.",
    SECURITY,
)
REMOVE_COPIES = Remedy(
    "Remove this spare copy",
    "Remove {}",
    "duplicate file",
    "The same text is kept in another file that is guarded at least as well.",
    MINIMISATION,
)
DELETE_OLD = Remedy(
    "Delete or archive",
    "Delete or archive {}",
    "old file",
    f"Unchanged for {OLD_YEARS} years or more. Keep only what you are bound to keep.",
    "Storage limitation, Art. 5(1)(e)",
)
CLEAR_HIDDEN = Remedy(
    "Clear hidden content",
    "Clear hidden content from {}",
    "file",
    "A reader does not see it, but it goes wherever the file is sent.",
    MINIMISATION,
)
REVIEW = Remedy(
    "Review",
    "Review {}",
    "file",
    "Is the data still needed, does it belong here, and who reads it?",
    "Purpose limitation, Art. 5(1)(b)",
)
ALSO_PASSWORDS = " Then change the passwords and keys that were exposed."


@dataclass(frozen=True)
class Action:
    """One remedy for the flagged files of one folder."""

    number: int
    action: str
    place: str  # the deepest folder that holds all its files
    path: str | None  # if there is only one file
    advice: str
    files: int
    high: int
    kinds: list[str]
    owners: list[str]
    share_of_risk: float
    principle: str


def plan_actions(entries: Sequence[ListedFile], tree: FolderTree) -> list[Action]:
    """Rank the actions, and note on each file its remedy and the one action that it is in."""
    home_of = cache(tree.home_of)
    groups = defaultdict(list)
    for entry in entries:
        if entry.is_flagged and entry.file.state not in SETTLED:
            remedy = _remedy(entry)
            entry.remedy = remedy.name
            groups[remedy, home_of(entry.file.folder)].append(entry)
    parts = [
        (remedy, part) for (remedy, _), group in groups.items() for part in _split(group, tree)
    ]
    parts.sort(key=lambda each: -_risk(each[1]) * (REVIEW_WEIGHT if each[0] == REVIEW else 1))
    first, total = parts[:MOST_ACTIONS], _risk(entries)
    for number, (_, group) in enumerate(first, 1):
        for entry in group:
            entry.action = number
    return [_action(number, *each, total) for number, each in enumerate(first, 1)]


def _remedy(entry: ListedFile) -> Remedy:
    if entry.is_open:
        return RESTRICT
    if entry.is_open_to_most:
        return NARROW
    if _holds_secret(entry):
        return CHANGE_PASSWORDS
    if entry.is_spare:
        return REMOVE_COPIES
    if entry.is_old:
        return DELETE_OLD
    return CLEAR_HIDDEN if entry.hidden_values else REVIEW


def _split(group: list[ListedFile], tree: FolderTree) -> list[list[ListedFile]]:
    """Part the files in the deepest folder that has the bulk of the risk from the others."""
    direct: dict[str, float] = defaultdict(float)
    for entry in group:
        direct[entry.file.folder] += entry.risk
    below: dict[FolderTotals, float] = defaultdict(float)
    for path, risk in direct.items():
        for folder in tree.folder(path).upwards():
            below[folder] += risk
    enough = BULK * sum(direct.values())
    bulk = max((each for each in below if below[each] >= enough), key=lambda each: len(each.path))
    inside = {path for path in direct if bulk in tree.folder(path).upwards()}
    parts = ([e for e in group if (e.file.folder in inside) == side] for side in (True, False))
    return [part for part in parts if part]


def _action(number: int, remedy: Remedy, group: list[ListedFile], total_risk: float) -> Action:
    high = [entry for entry in group if entry.file.level == "high"]
    kinds = [by_frequency([kind for each in some for kind in each.kinds]) for some in (high, group)]
    leaks_secrets = remedy in (RESTRICT, NARROW) and any(map(_holds_secret, group))
    return Action(
        number,
        remedy.title.format(counted(len(group), remedy.noun)),
        place=common_folder({entry.file.folder for entry in group}),
        path=None if group[1:] else group[0].file.path,
        advice=remedy.advice + (ALSO_PASSWORDS if leaks_secrets else ""),
        files=len(group),
        high=len(high),
        kinds=list(dict.fromkeys(kinds[0] + kinds[1])),
        owners=by_frequency([entry.file.owner for entry in group if entry.file.owner]),
        share_of_risk=round(_risk(group) / total_risk, 4),
        principle=remedy.principle,
    )


def _holds_secret(entry: ListedFile) -> bool:
    return any(each.sort.label == "SECRET" for each in entry.held)


def _risk(entries: Sequence[ListedFile]) -> float:
    return sum(entry.risk for entry in entries)


def by_frequency(names: list[str]) -> list[str]:
    return [name for name, _ in Counter(names).most_common()]
