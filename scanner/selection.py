"""Chooses files in the index. Reports, the review app, `decide` and `fix` all choose this way."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import timedelta
from functools import cached_property

import sqlalchemy as sa

from dbs.index import listings
from dbs.index.files import under
from dbs.index.history import audited_roots, now
from dbs.index.listings import has_file
from dbs.index.records import DISMISSED, UNREAD, ReviewState
from dbs.index.states import in_states
from dbs.index.tables import Chosen, files
from matchers.document_types import DOCUMENT_TYPES
from matchers.labels import LABELS
from scanner.errors import UsageError
from scanner.policy import Level
from scanner.scoring import FLAGGED
from scanner.settings import StrPath
from scanner.sources.audience import Exposure
from scanner.sources.paths import stored_path
from scanner.sync.verdicts import stored_policy

LEVELS = (*(level.value for level in reversed(Level)), UNREAD, DISMISSED)
EXPOSURES = tuple(exposure.value for exposure in reversed(Exposure))
STATES = tuple(state.value for state in ReviewState)
NO_OWNER = "(unknown)"
MOST_YEARS = 1_000


@dataclass(frozen=True)
class Selection:
    """Filters on the files. A file must meet each one that is given, by any of its values.

    Without levels, it takes the flagged files, and others of a kind or in a state that it names.
    """

    folders: Sequence[StrPath] = ()
    levels: Sequence[str] = ()
    labels: Sequence[str] = ()  # kinds of data in the report's words, or findings' labels and kinds
    owners: Sequence[str] = ()
    types: Sequence[str] = ()  # of documents
    exposures: Sequence[str] = ()
    older_than: float | None = None  # years since the last change
    states: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name, values in vars(self).items():
            # A text's letters would pass for a list.
            if name != "older_than" and isinstance(values, str | os.PathLike):
                raise UsageError(f"{name} must be a list")
        _refuse_unknown("level", self.levels, LEVELS)
        _refuse_unknown("exposure", self.exposures, EXPOSURES)
        _refuse_unknown("type", self.types, list(DOCUMENT_TYPES))
        _refuse_unknown("state", self.states, STATES)
        years = self.older_than or 0
        if not (isinstance(years, int | float) and 0 <= years <= MOST_YEARS):
            raise UsageError(f"an age is a number of years from 0 to {MOST_YEARS:,}, not {years}")

    @cached_property
    def stored_folders(self) -> list[str]:
        return [stored_path(os.fspath(folder)) for folder in self.folders]

    @property
    def filters(self) -> dict[str, Sequence[str]]:
        """Give the values of the filters other than folders, by the names of their options."""
        named = {
            field.name.removesuffix("s"): getattr(self, field.name) for field in fields(self)[1:]
        }
        named["older_than"] = [] if self.older_than is None else [f"{self.older_than:g}"]
        return {name: values for name, values in named.items() if values}

    @property
    def lists_flagged(self) -> bool:
        """Tell whether it takes all the flagged files in its scope, and no others."""
        is_narrowed = self.filters.keys() - {"owner", "level"}
        return not is_narrowed and set(self.levels or FLAGGED) == set(FLAGGED)

    @property
    def scope(self) -> Chosen:
        """Choose all the files in its folders and of its owners, which a report's totals count."""
        conditions = []
        if self.folders:
            conditions.append(listings.anywhere_under(self.stored_folders))
        if self.owners:
            conditions.append(_owned_by(self.owners))
        return sa.and_(sa.true(), *conditions)

    def chosen(self, connection: sa.Connection) -> Chosen:
        """Give the condition that the selected files meet."""
        if self.levels:
            return listings.at_levels(self.levels) & self.at_any_level(connection)
        levels = [listings.at_levels(FLAGGED), listings.of_kinds(self._kinds(connection)[0])]
        if decided := set(self.states) - {ReviewState.OPEN}:
            levels.append(in_states(decided))
        return sa.or_(*levels) & self.at_any_level(connection)

    def at_any_level(self, connection: sa.Connection) -> Chosen:
        """Give the condition of all the filters but the levels."""
        conditions = [self.scope]
        if self.types:
            conditions.append(files.c.type.in_(self.types))
        if self.exposures:
            conditions.append(files.c.exposure.in_(self.exposures))
        if self.older_than is not None:
            conditions.append(files.c.modified <= now() - timedelta(365.25 * self.older_than))
        if self.states:
            conditions.append(in_states(self.states))
        if self.labels:
            kinds, labels = self._kinds(connection)
            has_label = listings.labelled(labels) if labels else sa.false()
            conditions.append(listings.of_kinds(kinds) | has_label)
        return sa.and_(*conditions)

    def check(self, connection: sa.Connection) -> None:
        """Refuse a name that the index does not know, which would otherwise select nothing."""
        for folder in set(self.stored_folders) - audited_roots(connection):
            if not has_file(connection, under([folder])):
                raise UsageError(f"the index has no file at or below {folder}")
        for owner in self.owners:
            if not has_file(connection, _owned_by([owner])):
                raise UsageError(f"the index has no file whose owner is {owner}")
        rules = stored_policy(connection).rules
        known = {*LABELS, *(name.upper() for rule in rules for name in rule.what)}
        for label in self._kinds(connection)[1]:
            if label.upper() not in known and not has_file(connection, listings.labelled([label])):
                raise UsageError(
                    f"the index has no label or kind {label}; the kinds are "
                    f"{', '.join(kinds_of_data(connection))}; the labels are {', '.join(LABELS)}"
                )

    def _kinds(self, connection: sa.Connection) -> tuple[list[str], list[str]]:
        """Part the labels into kinds of data, in the policy's spelling, and all the others."""
        known = kinds_of_data(connection) if self.labels else {}
        spelt = {_folded(kind): kind for kind in known} | {kind: kind for kind in known}
        kinds = {label: spelt.get(label) or spelt.get(_folded(label)) for label in self.labels}
        return list(filter(None, kinds.values())), [each for each in kinds if not kinds[each]]


def kinds_of_data(connection: sa.Connection) -> dict[str, Level]:
    """Give the words that people read and type for each kind, with its level, the highest first."""
    rules = sorted(stored_policy(connection).rules, key=lambda rule: -rule.level.rank)
    kinds: dict[str, Level] = {}
    for rule in rules:
        if rule.level != Level.NONE:
            kinds.setdefault(rule.says, rule.level)
    return kinds


def _folded(kind: str) -> str:
    return kind.casefold().replace("’", "'")


def _owned_by(owners: Collection[str]) -> Chosen:
    return files.c.owner.in_(owners) | (files.c.owner.is_(None) if NO_OWNER in owners else False)


def _refuse_unknown(name: str, values: Sequence[str], known: Sequence[str]) -> None:
    for value in values:
        if value not in known:
            raise UsageError(f"there is no {name} {value}; there are {', '.join(known)}")
