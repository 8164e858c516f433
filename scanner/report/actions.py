"""What to fix first: each flagged file gets one remedy, and files are gathered by folder."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from scanner.report.entries import Entry
from scanner.report.folders import Tree

MOST_ACTIONS = 10
OLD_YEARS = 5

RESTRICT = "Restrict access"
CHANGE_PASSWORDS = "Change the passwords and keys"
REMOVE_COPIES = "Remove spare copies"
DELETE_OLD = "Delete or archive"
CLEAR_HIDDEN = "Clear hidden content"
REVIEW = "Review"
ADVICE = {
    RESTRICT: "Everyone can read this. Limit it to the people who need it.",
    CHANGE_PASSWORDS: "Treat them as known, and keep the new ones in a password manager.",
    REMOVE_COPIES: "The same text is kept in another file that is guarded at least as well.",
    DELETE_OLD: f"Unchanged for {OLD_YEARS} years or more. Keep only what you are bound to keep.",
    CLEAR_HIDDEN: "A reader does not see it, but it goes wherever the file is sent.",
    REVIEW: "Check that it is needed, that it belongs here, and who can read it.",
}
ALSO_PASSWORDS = " Then change the passwords and keys that it gives away."


@dataclass(frozen=True)
class Action:
    number: int
    remedy: str
    place: str  # the file, or the deepest folder that holds all the files
    advice: str
    files: int
    high: int
    kinds: list[str]  # the most frequent first
    owners: list[str]
    share_of_risk: float


def plan_actions(entries: Sequence[Entry], tree: Tree) -> list[Action]:
    """Also notes each file's remedy and action. No file is in two, so their shares add up."""
    home_of = cache(tree.home_of)
    groups = defaultdict(list)
    for entry in entries:
        if entry.is_flagged:
            entry.remedy = _remedy(entry)
            groups[entry.remedy, home_of(entry.file.folder)].append(entry)
    first = sorted(groups.items(), key=lambda item: -_risk(item[1]))[:MOST_ACTIONS]
    total, actions = _risk(entries), []
    for number, ((remedy, _), group) in enumerate(first, 1):
        for entry in group:
            entry.action = number
        leaks_secrets = remedy == RESTRICT and any(map(_holds_secret, group))
        actions.append(
            Action(
                number,
                remedy,
                place=os.path.commonpath([entry.file.path for entry in group]),
                advice=ADVICE[remedy] + (ALSO_PASSWORDS if leaks_secrets else ""),
                files=len(group),
                high=sum(entry.file.level == "high" for entry in group),
                kinds=_by_frequency([kind for entry in group for kind in entry.kinds]),
                owners=_by_frequency([entry.file.owner for entry in group if entry.file.owner]),
                share_of_risk=round(_risk(group) / total, 4),
            )
        )
    return actions


def _remedy(entry: Entry) -> str:
    if entry.is_open:
        return RESTRICT
    if _holds_secret(entry):
        return CHANGE_PASSWORDS
    if entry.is_spare:
        return REMOVE_COPIES
    if entry.is_old:
        return DELETE_OLD
    return CLEAR_HIDDEN if entry.hidden_values else REVIEW


def _holds_secret(entry: Entry) -> bool:
    return any(each.sort.label == "SECRET" for each in entry.held)


def _risk(entries: Sequence[Entry]) -> float:
    return sum(entry.risk for entry in entries)


def _by_frequency(names: list[str]) -> list[str]:
    return [name for name, _ in Counter(names).most_common()]
