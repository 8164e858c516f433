"""Applies the settings' retention rules to the files in the index. It reads no file."""

from calendar import monthrange
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sa

from dbs.index.bulk import ROWS_AT_ONCE
from dbs.index.history import now
from dbs.index.listings import anywhere_under
from dbs.index.path_lists import not_indexed
from dbs.index.states import STATE
from dbs.index.tables import Chosen, files
from scanner.errors import UsageError
from scanner.selection import Selection
from scanner.settings import FOREVER, RetentionRule
from scanner.sources.given_files import resolve_existing
from scanner.sources.paths import is_within, real_path
from scanner.sources.protocol import Source

# Archives and devices without a clock give 1970 or 1980 to a file whose date is lost.
EARLIEST_REAL_DATE = datetime(1980, 1, 3)
RULE_COLUMNS = files.c["path", "type", "modified", "stale", "unseen"]

WhyHeld = Callable[[Iterable[str]], str | None]


class Standing(StrEnum):
    IN_TIME = "in time"
    OVERDUE = "overdue"
    HELD = "held"  # overdue, but under a legal hold
    UNKNOWN = "unknown"  # it has no date, or has changed or vanished since it was read


class Ruling(NamedTuple):
    """Says which rule governs a file, and what follows from it today."""

    rule: int  # counted from 1, in the settings' order
    standing: Standing
    keep_until: date | None = None
    hold: str | None = None


class OverdueFile(NamedTuple):
    path: str
    type: str | None
    modified: datetime
    keep_until: date
    rule: int
    keep: str
    hold: str | None
    level: str | None
    state: str
    owner: str | None


@dataclass
class Retention:
    """Lists the overdue files by path, and counts each rule's files by their standing."""

    rules: dict[int, Counter[str]]  # by number
    overdue: list[OverdueFile] = field(default_factory=list)


class Schedule:
    """Chooses the rule for each file. The rules' folders must be spelt as the index has them."""

    def __init__(self, rules: Sequence[RetentionRule], why_held: WhyHeld) -> None:
        self.rules = dict(enumerate(rules, 1))
        self._why_held, self._today = why_held, now().date()

    @property
    def covered(self) -> Chosen:
        """Choose the files that some rule governs."""
        conditions = (
            (anywhere_under([rule.folder]) if rule.folder else sa.true())
            & (files.c.type.in_(rule.types) if rule.types else sa.true())
            for rule in self.rules.values()
        )
        return sa.or_(sa.false(), *conditions)

    def ruling(self, file: sa.Row[Any]) -> Ruling | None:
        """Rule on a row that has the `RULE_COLUMNS`."""
        fitting = {n: rule for n, rule in self.rules.items() if _fits(rule, file.path, file.type)}
        if not fitting:
            return None
        has_date = file.modified and file.modified >= EARLIEST_REAL_DATE
        changed = min(file.modified.date(), self._today) if has_date else self._today
        ends = {
            number: last_day(rule, changed)
            for number, rule in fitting.items()
            if not any(_is_narrower(other, rule) for other in fitting.values())
        }
        number = max(ends, key=ends.__getitem__)
        if ends[number] != date.max and (file.stale or file.unseen or not has_date):
            return Ruling(number, Standing.UNKNOWN)
        if ends[number] >= self._today:
            return Ruling(number, Standing.IN_TIME, ends[number])
        hold = self._why_held([file.path])
        return Ruling(number, Standing.HELD if hold else Standing.OVERDUE, ends[number], hold)


def check_folders(
    connection: sa.Connection, source: Source, rules: Sequence[RetentionRule]
) -> None:
    """Refuse a mistyped folder, whose files would otherwise fall under a shorter period."""
    for folder in not_indexed(connection, [rule.folder for rule in rules if rule.folder]):
        try:
            resolve_existing(source, real_path(folder))
        except UsageError as error:
            raise UsageError(f"a retention rule's folder is not in the index: {error}") from None


def check_retention(
    connection: sa.Connection, selection: Selection, schedule: Schedule
) -> Retention:
    chosen = (
        selection.chosen(connection) if selection.levels else selection.at_any_level(connection)
    )
    retention = Retention({number: Counter() for number in schedule.rules})
    columns = (*RULE_COLUMNS, files.c.level, STATE.label("state"), files.c.owner)
    for file in stream_files(connection, columns, chosen & schedule.covered):
        if ruling := schedule.ruling(file):
            number, standing, until, hold = ruling
            retention.rules[number][standing.value] += 1
            if until and standing != Standing.IN_TIME:
                why = (until, number, schedule.rules[number].period, hold)
                who = (file.level, file.state, file.owner)
                retention.overdue.append(
                    OverdueFile(file.path, file.type, file.modified, *why, *who)
                )
    retention.overdue.sort(key=lambda file: file.path)
    return retention


def stream_files(
    connection: sa.Connection, columns: Iterable[sa.ColumnElement[Any]], chosen: Chosen
) -> Iterator[sa.Row[Any]]:
    query = sa.select(*columns).where(chosen).execution_options(yield_per=ROWS_AT_ONCE)
    return iter(connection.execute(query))


def last_day(rule: RetentionRule, changed: date) -> date:
    """Give the last day on which a file is still to be kept.

    >>> print(last_day(RetentionRule(types=["cv"], keep="6 months"), date(2023, 8, 31)))
    2024-02-29
    """
    if rule.keep == FOREVER:
        return date.max
    count, unit = rule.keep.split()
    start = date(changed.year, 12, 31) if rule.from_year_end else changed
    if unit.startswith("day"):
        return start + timedelta(int(count))
    months = int(count) * (12 if unit.startswith("year") else 1)
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return date(year, month + 1, min(start.day, monthrange(year, month + 1)[1]))


def _fits(rule: RetentionRule, path: str, type_: str | None) -> bool:
    is_of_type = not rule.types or type_ in rule.types
    return is_of_type and (not rule.folder or is_within(path, rule.folder))


def _is_narrower(rule: RetentionRule, other: RetentionRule) -> bool:
    """Of two rules that fit one file, tell whether the first is an exception to the second."""
    depth, other_depth = len(rule.folder or ""), len(other.folder or "")
    is_typed, is_other_typed = bool(rule.types), bool(other.types)
    is_same = (depth, is_typed) == (other_depth, is_other_typed)
    return depth >= other_depth and is_typed >= is_other_typed and not is_same
