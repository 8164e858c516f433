"""Decides whether a decision other than a false alarm still holds for a file.

A decision stays with a file through edits and moves, until the file becomes a graver case than the
one that was decided on. Then it ends, and the file is open again.
"""

from collections.abc import Collection
from enum import StrEnum
from functools import cache, cached_property, partial

import sqlalchemy as sa

from dbs.index import decisions
from dbs.index.decisions import Decided, Snapshot, Terms
from dbs.index.history import now
from dbs.index.records import ReviewState
from scanner.policy import Level
from scanner.scoring import FLAGGED
from scanner.sources.audience import is_wider
from scanner.sources.paths import is_within
from scanner.sync.history_events import has_grown


class Ending(StrEnum):
    """Why a decision no longer holds for a file."""

    ROSE = "rose"
    WIDENED = "widened"
    GREW = "grew"
    NEW_DATA = "new data"
    MOVED = "moved"
    RAN_OUT = "ran out"
    STILL_FLAGGED = "still flagged"


class DecisionRules:
    """Applies the decisions of an index to files, for the length of one transaction."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._extremes_of = cache(partial(decisions.extremes_of, connection))

    def holding(
        self, last: Decided | None, file: Snapshot, kinds: Collection[str], was_checked: bool
    ) -> Terms | None:
        """Give the decision that holds for a file, and store that its last one has ended, if so.

        `kinds` are the kinds of data that flag it. `was_checked` says that a scan has just seen it.
        """
        if last and not last.ended and last.terms.decision != ReviewState.FALSE_ALARM:
            if not (why := why_ended(last, file, kinds, was_checked)):
                return last.terms
            decisions.end(self._connection, last.terms.id, file.path, why.value)
        if approval := self._approval_of_folder(last, file, kinds):
            decisions.add_files(self._connection, approval.id, [file])
        return approval

    def _approval_of_folder(
        self, last: Decided | None, file: Snapshot, kinds: Collection[str]
    ) -> Terms | None:
        """Find an approved folder around a file, in which a file at least as grave was approved."""
        for terms in self._folder_approvals if _rank(file.level) else ():
            if (
                is_within(file.path, terms.subject)
                and not (last and last.terms.id == terms.id)
                and _has_only(terms, kinds)
                and any(not _graver(file, then) for then in self._extremes_of(terms.id))
            ):
                return terms
        return None

    @cached_property
    def _folder_approvals(self) -> list[Terms]:
        return decisions.folder_approvals(self._connection)


def why_ended(
    last: Decided, file: Snapshot, kinds: Collection[str], was_checked: bool
) -> Ending | None:
    terms, then, _ = last
    match terms.decision:
        case ReviewState.CONFIRMED:
            return _graver(file, then)
        case ReviewState.APPROVED:
            in_folder = terms.scope == "folder" and is_within(file.path, terms.subject)
            if terms.until and terms.until < now().date():
                return Ending.RAN_OUT
            if not in_folder and file.folder != then.folder:
                return Ending.MOVED
            if file.digest != then.digest and not _has_only(terms, kinds):
                return Ending.NEW_DATA
            return _graver(file, then)
        case ReviewState.FIXED if was_checked and file.level in FLAGGED:
            is_restricted = file.digest == then.digest and is_wider(then.audience, file.audience)
            return None if is_restricted else Ending.STILL_FLAGGED
    return None


def _has_only(approved: Terms, kinds: Collection[str]) -> bool:
    return set(kinds) <= set(approved.kinds.split("\n"))


def _graver(file: Snapshot, then: Snapshot) -> Ending | None:
    if _rank(file.level) > _rank(then.level):
        return Ending.ROSE
    if is_wider(file.audience, then.audience):
        return Ending.WIDENED
    return Ending.GREW if has_grown(then.people, file.people) else None


def _rank(level: str | None) -> int:
    return Level(level or Level.NONE).rank
