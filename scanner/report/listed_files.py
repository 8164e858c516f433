"""Reads the files that a report lists, each with the kinds of data that give it its level."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from dbs.index.findings import FindingSort, sample_findings
from dbs.index.listings import Graded, graded_files
from dbs.index.records import AccountKind, Fact, Principal, Readership
from dbs.index.rights import readerships
from dbs.index.tables import Chosen
from scanner.policy import Policy, Rule
from scanner.scoring import FLAGGED, apply_rules

LEVEL_WEIGHTS = {"high": 3, "medium": 1}
EXPOSURE_WEIGHTS = {"everyone": 4, "group": 2, "unknown": 2, "owner": 1}
LEAST_WIDE_GROUP = 10
FILES_A_QUERY = 500
# A kind's findings are shown from its first to so many values further into the file.
WIDE_SPAN, NARROW_SPAN = 200, 4
FILES_WITH_WIDE_SPAN = 2_000
MOST_SAMPLES = 15

Sample = tuple[str, str, int]  # mask, place and occurrences


class Held(NamedTuple):
    """A file's values of one sort."""

    rule: Rule
    sort: FindingSort
    values: int
    samples: Sequence[Sample]


@dataclass(slots=True)
class ListedFile:
    """A file in the report's list, with what it holds and what is to be done with it."""

    file: Graded
    readership: Readership
    risk: float = 0
    held: Sequence[Held] = ()  # highest level first
    hidden_values: int = 0
    is_old: bool = False
    copy_set: int | None = None  # the same for files with the same text
    is_spare: bool = False  # any copy but the best guarded
    remedy: str | None = None
    action: int | None = None  # its number, if that is among the first

    @property
    def kinds(self) -> list[str]:
        return self.file.kinds.split("\n") if self.file.kinds else []

    @property
    def reasons(self) -> list[str]:
        return self.file.reasons.split("\n") if self.file.reasons else []

    @property
    def is_flagged(self) -> bool:
        return self.file.level in FLAGGED

    @property
    def is_open(self) -> bool:
        return self.file.exposure == "everyone"

    @property
    def is_open_to_most(self) -> bool:
        """Tell whether its groups hold most users, as one for all staff does."""
        reach, users = self.readership.reach, self.readership.users
        return reach >= LEAST_WIDE_GROUP and 2 * reach > users

    @property
    def exposure_weight(self) -> float:
        """Weigh a group between an unknown audience and everyone, by the logarithm of its size."""
        weight, reach = EXPOSURE_WEIGHTS[self.file.exposure], self.readership.reach
        if self.file.exposure not in ("group", "unknown") or reach < 2:
            return weight
        share = math.log(reach, self.readership.users)
        return weight + (EXPOSURE_WEIGHTS["everyone"] - weight) * share

    @property
    def open_to(self) -> list[str]:
        return open_to(self.readership)


def open_to(readership: Readership) -> list[str]:
    """Name the principals, the largest first, and each group with its number of members."""
    ordered = sorted(readership.principals, key=_by_size)
    return [
        f"{name} ({'unknown' if members is None else f'{members:,}'})"
        if kind in (AccountKind.GROUP, AccountKind.EVERYONE)
        else name
        for _, name, kind, members, _ in ordered
        if kind != AccountKind.SUPERUSER
    ]


def _by_size(principal: Principal) -> tuple[float, str]:
    return -(math.inf if principal.members is None else principal.members), principal.name


def risk_of(entry: ListedFile) -> float:
    """Weigh a file to order the work. The root keeps one long list from outweighing all else."""
    weight = LEVEL_WEIGHTS.get(entry.file.level, 0) * entry.exposure_weight
    return weight * math.sqrt(entry.file.people or 1)


def list_entries(connection: sa.Connection, chosen: Chosen, policy: Policy) -> list[ListedFile]:
    """Read the chosen files with samples of their findings, the riskiest first."""
    by_rights = defaultdict(Readership, readerships(connection, chosen))
    entries = [ListedFile(it, by_rights[it.rights_id]) for it in graded_files(connection, chosen)]
    for entry in entries:
        entry.risk = risk_of(entry)
    entries.sort(key=lambda entry: (-entry.risk, -(entry.file.score or 0), entry.file.path))
    names = {name for rule in policy.rules for name in (*rule.what, rule.beside) if name}
    rules_for = cache(lambda sorts: _rules_for(sorts, policy))
    for batch, span in _batches([each for each in entries if each.file.kinds]):
        found: dict[int, dict[tuple[Any, ...], list[Sample]]] = defaultdict(dict)
        for row in sample_findings(connection, list(batch), names, span):
            samples = found[row[0]].setdefault(row[1:7], [])
            if len(samples) < MOST_SAMPLES:
                samples.append((sys.intern(row[7]), sys.intern(row[8]), row[9]))
        for file_id, groups in found.items():
            sized = {key[:-1]: (key[-1], tuple(samples)) for key, samples in groups.items()}
            entry = batch[file_id]
            entry.held = [
                Held(rule, sort, *sized[sort])
                for rule, sort in rules_for(frozenset(sized))
                # Without the key, only its kinds tell that a value in a file's name is dismissed.
                if rule.says in entry.kinds or (entry.is_flagged and rule.level not in FLAGGED)
            ]
            entry.hidden_values = sum(each.values for each in entry.held if each.sort.hidden)
    return entries


def _batches(entries: list[ListedFile]) -> Iterator[tuple[dict[int, ListedFile], int]]:
    """Batch the files by id, with their span. Neighbours in the index are quicker to read."""
    worst, rest = entries[:FILES_WITH_WIDE_SPAN], entries[FILES_WITH_WIDE_SPAN:]
    for part, span in [(worst, WIDE_SPAN), (rest, NARROW_SPAN)]:
        part.sort(key=lambda entry: entry.file.id)
        for start in range(0, len(part), FILES_A_QUERY):
            yield {entry.file.id: entry for entry in part[start : start + FILES_A_QUERY]}, span


def _rules_for(held: frozenset[FindingSort], policy: Policy) -> list[tuple[Rule, FindingSort]]:
    """Give the sorts that count in a file with these, and their rules. One fact stands for each."""
    blank = Fact("", "", "", "", "", "", "", 0, "", 0)
    sorts = {
        blank._replace(**sort._asdict()): sort for sort in map(FindingSort._make, sorted(held))
    }
    ruled = apply_rules(list(sorts), policy)
    return [(rule, sorts[fact]) for rule, facts in ruled.items() for fact in facts]
