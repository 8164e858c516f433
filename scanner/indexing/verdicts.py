"""Keeps the verdicts in the index true to its facts, its policy and its dismissals."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache

import sqlalchemy as sa

from dbs.index import dismissals, files
from dbs.index.database import get_property, set_property
from dbs.index.records import Dismissal, Fact, File, Source, Verdict
from dbs.index.storing import Record, store_files
from scanner.indexing.alerting import Alerter
from scanner.policy import Policy
from scanner.scoring import FLAGGED, apply_rules, judge

POLICY = "policy"

_parsed_policy = lru_cache(maxsize=1)(Policy.model_validate_json)


class Judge:
    """Judges files by what the index holds now. It lasts for one transaction."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection, self._alerter = connection, Alerter(connection)
        self._policy = _parsed_policy(get_property(connection, POLICY) or "")
        self._values_of = cache(lambda dismissal: dismissals.values_of(connection, dismissal))
        known = dismissals.list_dismissals(connection)
        self._of_paths = [each for each in known if each.scope != "value"]
        self._harmless = set().union(
            *(self._values_of(each) for each in known if each.scope == "value")
        )

    def store(self, records: Sequence[Record], changed_ns: Mapping[str, int]) -> None:
        """With the time of each file's last change, by path."""
        before = store_files(self._connection, records)
        for record in records:
            path = record.file.path
            self._alerter.note(path, before.get(path), record.verdicts[0], changed_ns[path])

    def rescore(self, chosen: Sequence[File], cause: str) -> None:
        for file in chosen:
            verdicts = self.verdicts(file, files.facts_of(self._connection, file.path))
            before = files.set_verdict(self._connection, file.path, verdicts, cause)
            self._alerter.note(file.path, before, verdicts[0], changed_ns=0)

    def verdicts(self, file: File, facts: Sequence[Fact]) -> tuple[Verdict, Verdict]:
        """With dismissals, and before them. A dismissal that applies is told of the file."""
        before = judge(file.status, facts, self._policy)
        if not (self._harmless or self._of_paths):
            return before, before
        kept = [fact for fact in facts if fact.fingerprint not in self._harmless]
        if dismissal := self._dismissal_of(file, kept, facts):
            dismissals.follow(self._connection, dismissal, file)
            reason = f"Dismissed as harmless (dismissal {dismissal.id})"
            return replace(judge(file.status, [], self._policy), reasons=(reason,)), before
        if len(kept) == len(facts):
            return before, before
        after = judge(file.status, kept, self._policy)
        reasons = after.reasons if after.score else ()
        return replace(after, reasons=(*reasons, "Dismissed values are not counted")), before

    def _dismissal_of(
        self, file: File, kept: Sequence[Fact], facts: Sequence[Fact]
    ) -> Dismissal | None:
        """The dismissal of this file or its folder that knew of all that now counts in it."""
        if not self._of_paths or not file.digest:
            return None
        from scanner.reading.facts import may_be_incomplete  # it brings all the matchers

        ruled = apply_rules(kept, self._policy).items()
        counted = [(rule, fact) for rule, found in ruled for fact in found]
        # A new file name ends a dismissal only if it is enough to flag the file.
        needed = {
            fact.fingerprint
            for rule, fact in counted
            if fact.source != Source.FILE_NAME or rule.level in FLAGGED
        }
        # Where not every value is listed, only the same text is sure to hold nothing new.
        incomplete = may_be_incomplete(facts)
        covering = dismissals.covering(self._connection, self._of_paths, file, same_text=incomplete)
        return next(
            (each for each in covering if counted and needed <= self._values_of(each)), None
        )


def adopt_policy(connection: sa.Connection, policy: Policy) -> None:
    """Make this the index's policy. If it is a new one, score every file again."""
    if get_property(connection, POLICY) != policy.model_dump_json():
        set_property(connection, POLICY, policy.model_dump_json())
        Judge(connection).rescore(files.read_files(connection, sa.true()), "policy")
