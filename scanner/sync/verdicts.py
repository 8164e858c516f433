"""Keeps the verdicts in the index true to its facts, its policy and its decisions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

import sqlalchemy as sa

from dbs.index import decisions, dismissals, files, history
from dbs.index.bulk import batches
from dbs.index.database import get_property, set_property
from dbs.index.decisions import Decided, Snapshot
from dbs.index.history import Change
from dbs.index.listings import anywhere_under
from dbs.index.path_lists import at_paths
from dbs.index.records import Dismissal, Fact, File, Grade, ReviewState, Scored, Standing, Verdict
from dbs.index.storing import Record, store_files
from scanner.alerts.messages import Alerter
from scanner.dismissal_rules import DismissalRules
from scanner.keys import Key
from scanner.policy import Level, Policy
from scanner.scoring import FLAGGED, judge
from scanner.sources.audience import is_wider
from scanner.sources.protocol import Access
from scanner.sync.decision_rules import DecisionRules, why_ended
from scanner.sync.history_events import events_between, people_to_note, unlisted_people
from scanner.sync.result_versions import is_upgrade

POLICY = "policy"
BY_DISMISSAL = "dismissal"  # the cause of a change that a user has decided on
VALUES_DISMISSED = "Dismissed values are not counted"

_parsed_policy = lru_cache(maxsize=1)(Policy.model_validate_json)


class Judge:
    """Judges files by what the index holds now, and records the changes.

    It lasts for one transaction.
    """

    def __init__(self, connection: sa.Connection, key: Key) -> None:
        self._connection, self._alerter = connection, Alerter(connection)
        self._policy = stored_policy(connection)
        self._dismissed = DismissalRules(connection, key, self._policy)
        self._decided = DecisionRules(connection)

    def store(self, records: Sequence[Record], changed_ns: Mapping[str, int]) -> None:
        """Store new results. `changed_ns` is the time of each file's last change, by path."""
        standings = files.standings(self._connection, [record.file.path for record in records])
        decided = decisions.last_at(self._connection, [record.file.path for record in records])
        rows, changes = [], []
        for record in records:
            before = standings.get(record.file.path)
            if before and self._dismissed.has_paths:
                self._carry_dismissals_over(record, before)
            last = decided.get(record.file.path)
            grade = self._grade(
                record.file, record.facts, record.audience, last, True, record.scored
            )
            people = (grade.verdict.people or 0) + unlisted_people(record.keys)
            after = Standing(
                grade.verdict.level, grade.dismissed, record.audience, people, grade.state
            )
            rows.append((record, grade, people_to_note(before, after)))
            changes.append(_change(record.file.path, before, after))
        store_files(self._connection, rows)
        self._record(changes, changed_ns)

    def set_access(self, access: Mapping[str, Access]) -> None:
        """Store the owners, audiences and rights, by path, of files that are not read for it."""
        standings = files.standings(self._connection, access)
        files.set_access(self._connection, access)
        changes = []
        for path, before in standings.items():
            after = before._replace(audience=access[path].audience)
            if is_wider(after.audience, before.audience):
                dismissals.end_at(self._connection, path)
                is_decided = before.state != ReviewState.OPEN
                if is_decided and (known := files.known_at(self._connection, path)):
                    last = decisions.last_at(self._connection, [path]).get(path)
                    after = self._grade_again(known[0], after, last, was_checked=True)
            if after != before:
                changes.append(_change(path, before, after))
        self._record(changes, {})

    def dismiss(self, dismissal: Dismissal, chosen: Sequence[File]) -> None:
        """Let a dismissal cover these files as they are now. They must be scored again."""
        standings = files.standings(self._connection, [file.path for file in chosen])
        facts = (files.facts_of(self._connection, file.path) for file in chosen)
        audiences = (standings[file.path].audience for file in chosen)
        self._dismissed.accept(dismissal, zip(chosen, facts, audiences, strict=True))

    def rescore(self, chosen: Sequence[File], cause: str | None, was_checked: bool = False) -> None:
        paths = [file.path for file in chosen]
        standings = files.standings(self._connection, paths)
        decided = decisions.last_at(self._connection, paths)
        for batch in batches(chosen):
            changes = []
            for file in batch:
                before = standings[file.path]
                after = self._grade_again(file, before, decided.get(file.path), was_checked)
                changes.append(_change(file.path, before, after, cause))
            self._record(changes, {})

    def _grade_again(
        self, file: File, standing: Standing, last: Decided | None, was_checked: bool
    ) -> Standing:
        facts = files.facts_of(self._connection, file.path)
        grade = self._grade(file, facts, standing.audience, last, was_checked)
        files.set_grade(self._connection, file.path, grade)
        level = grade.verdict.level
        return standing._replace(level=level, dismissed=grade.dismissed, state=grade.state)

    def _grade(
        self,
        file: File,
        facts: Sequence[Fact],
        audience: str,
        last: Decided | None,
        was_checked: bool,
        scored: Scored | None = None,
    ) -> Grade:
        """A dismissal that covers the file notes it, so that it can follow a move."""
        if scored and scored.policy == self._policy.digest:  # another scan may have changed that
            whole = scored.verdict
        else:
            whole = judge(file.status, facts, self._policy)
        is_overruled = last and last.terms.decision != ReviewState.FALSE_ALARM
        if not is_overruled and (covering := self._dismissed.covering(file, facts, audience)):
            for dismissal in covering:
                dismissals.add_members(self._connection, dismissal, [file])
            reason = f"Dismissed as harmless (dismissal {covering[0].id})"
            blank = replace(judge(file.status, [], self._policy), reasons=(reason,))
            if whole.level is None:
                return Grade(blank, None, dismissed=False)
            state = ReviewState.FALSE_ALARM.value
            return Grade(blank, whole.level, True, state=state, decision_id=covering[0].id)
        grade = self._without_dismissed_values(file, facts, whole)
        if grade.dismissed:
            return grade
        level, people = grade.verdict.level, grade.verdict.people
        now = Snapshot(file.path, file.folder, file.digest, level, people, audience)
        kinds = grade.verdict.kinds if level in FLAGGED else ()
        terms = self._decided.holding(last, now, kinds, was_checked)
        return grade._replace(state=terms.decision, decision_id=terms.id) if terms else grade

    def _without_dismissed_values(self, file: File, facts: Sequence[Fact], whole: Verdict) -> Grade:
        if len(kept := self._dismissed.kept(facts)) == len(facts):
            return Grade(whole, whole.level, dismissed=False)
        rest = judge(file.status, kept, self._policy)
        rest = replace(rest, reasons=(*(rest.reasons if rest.score else ()), VALUES_DISMISSED))
        is_cleared = whole.level in FLAGGED and rest.level not in FLAGGED
        state = (ReviewState.FALSE_ALARM if is_cleared else ReviewState.OPEN).value
        return Grade(rest, whole.level, is_cleared, state)

    def _carry_dismissals_over(self, record: Record, before: Standing) -> None:
        """End them if the audience has widened, and keep them through a change of detection.

        Another version, model or list finds other values in an unchanged file. The dismissal takes
        them in, unless they give the file a higher level than the one that was dismissed.
        """
        path = record.file.path
        if is_wider(record.audience, before.audience):
            dismissals.end_at(self._connection, path)
        elif before.dismissed and (known := files.known_at(self._connection, path)):
            file, was = known
            now = record.state
            if was.stamp != now.stamp or not is_upgrade(was.detection, now.detection):
                return
            facts = files.facts_of(self._connection, path)
            earlier = judge(file.status, facts, self._policy)
            latest = judge(record.file.status, record.facts, self._policy)
            if record.file.digest and _rank(latest) <= _rank(earlier):
                for dismissal in self._dismissed.covering(file, facts, before.audience):
                    taken = record.file, record.facts, record.audience
                    self._dismissed.accept(dismissal, [taken])

    def _record(self, changes: Sequence[Change], changed_ns: Mapping[str, int]) -> None:
        history.add_changes(self._connection, changes)
        for change in changes:
            self._alerter.note(change, changed_ns.get(change.path, 0))


def stored_policy(connection: sa.Connection) -> Policy:
    """Give the policy by which the index's files were scored."""
    return _parsed_policy(get_property(connection, POLICY) or '{"rules": []}')


def adopt_policy(connection: sa.Connection, key: Key, policy: Policy) -> None:
    """Make this the index's policy. If it is a new one, score every file again."""
    if get_property(connection, POLICY) != policy.model_dump_json():
        set_property(connection, POLICY, policy.model_dump_json())
        Judge(connection, key).rescore(files.read_files(connection, sa.true()), "policy")


def reopen_what_is_due(connection: sa.Connection, key: Key, root: str, began: datetime) -> None:
    """End the approvals that have run out, and the fixes that a scan has not borne out."""
    due = decisions.snapshots(connection, decisions.due_for_a_check(began) & anywhere_under([root]))
    last = decisions.last_at(connection, [each.path for each in due])
    if ended := [each.path for each in due if why_ended(last[each.path], each, (), True)]:
        chosen = files.list_files(connection, at_paths(connection, ended))
        Judge(connection, key).rescore(chosen, None, was_checked=True)


def _change(
    path: str, before: Standing | None, after: Standing, cause: str | None = None
) -> Change:
    return Change(path, events_between(before, after), before or Standing(), after, cause)


def _rank(verdict: Verdict) -> int:
    return Level(verdict.level or Level.NONE).rank
