"""Chooses the files that a report is about."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import sqlalchemy as sa

from dbs.index.files import under
from dbs.index.history import audited_roots
from dbs.index.listings import anywhere_under, count_files, has_file, labelled
from dbs.index.records import DISMISSED, UNREAD
from dbs.index.tables import Chosen, files
from matchers.labels import LABELS
from scanner.errors import UsageError
from scanner.policy import Level, Policy
from scanner.scoring import FLAGGED
from scanner.settings import StrPath
from scanner.sources.paths import stored_path

LEVELS = (*(level.value for level in reversed(Level)), UNREAD, DISMISSED)
MOST_UNFLAGGED = 200_000  # listed files, each of which is held in memory


@dataclass(frozen=True)
class Selection:
    """A report's filters. A file must meet each one that is given, by any of its values.

    Folders and owners limit the whole report. Levels and labels choose the files that it lists, and
    never hide an unread or dismissed one, which might have any of them.
    """

    folders: Sequence[StrPath] = ()
    levels: Sequence[str] = ()  # by default those that flag a file
    labels: Sequence[str] = ()  # or kinds
    owners: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name, values in vars(self).items():
            if isinstance(values, str | os.PathLike):  # its letters would pass for a list
                raise UsageError(f"{name} must be a list")

    @cached_property
    def stored_folders(self) -> list[str]:
        return [stored_path(os.fspath(folder)) for folder in self.folders]

    @property
    def listed_levels(self) -> list[str]:
        return list(map(str, self.levels or FLAGGED))

    @property
    def lists_flagged(self) -> bool:
        """Tell whether all flagged files in its scope are listed, and no others."""
        return set(self.listed_levels) == set(FLAGGED) and not self.labels

    @property
    def filters(self) -> dict[str, Sequence[str]]:
        named = {"level": self.levels, "label": self.labels, "owner": self.owners}
        return {name: values for name, values in named.items() if values}

    @property
    def scope(self) -> Chosen:
        in_folders = anywhere_under(self.stored_folders) if self.folders else sa.true()
        return in_folders & (files.c.owner.in_(self.owners) if self.owners else sa.true())

    @property
    def at_any_level(self) -> Chosen:
        return self.scope & (labelled(self.labels) if self.labels else sa.true())

    @property
    def listed(self) -> Chosen:
        return files.c.level.in_(self.listed_levels) & ~files.c.dismissed & self.at_any_level

    def check(self, connection: sa.Connection, policy: Policy) -> None:
        self._check_names(connection, policy)
        if unflagged := set(self.levels).difference(FLAGGED, [UNREAD, DISMISSED]):
            chosen = files.c.level.in_(unflagged) & self.at_any_level
            if count_files(connection, chosen, MOST_UNFLAGGED + 1) > MOST_UNFLAGGED:
                raise UsageError(
                    f"a report lists at most {MOST_UNFLAGGED:,} files that are not flagged: choose "
                    "a folder or an owner, or list them with `drivesift query --format csv`"
                )

    def _check_names(self, connection: sa.Connection, policy: Policy) -> None:
        """Refuse a mistyped filter, which would otherwise give a clean report."""
        for level in set(self.levels).difference(LEVELS):
            raise UsageError(f"there is no level {level}; there are {', '.join(LEVELS)}")
        for folder in set(self.stored_folders) - audited_roots(connection):
            if not has_file(connection, under([folder])):
                raise UsageError(f"the index has no file at or below {folder}")
        for owner in self.owners:
            if not has_file(connection, files.c.owner == owner):
                raise UsageError(f"the index has no file whose owner is {owner}")
        ruled = {name.upper() for rule in policy.rules for name in rule.what}
        for label in self.labels:
            if label.upper() not in {*LABELS, *ruled} and not has_file(
                connection, labelled([label])
            ):
                raise UsageError(
                    f"the index has no label or kind {label}; the labels are {', '.join(LABELS)}"
                )
