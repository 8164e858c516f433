"""Decides which values and files the dismissals cover.

A dismissed value counts nowhere. A dismissed file or folder is covered in its place, and wherever
it is moved, while it holds no value that is new to the dismissal or is open to more people than
before. Once a file's audience has widened, it stays uncovered until it is dismissed again.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, partial

import sqlalchemy as sa

from dbs.index import dismissals
from dbs.index.bulk import batches
from dbs.index.records import Dismissal, Fact, File, FilePart
from scanner.keys import Key
from scanner.policy import Policy
from scanner.scoring import FLAGGED, apply_rules
from scanner.sources.audience import is_wider
from scanner.sources.paths import is_within

FILES_AT_ONCE = 200


class DismissalRules:
    """Applies the dismissals of an index to files, for the length of one transaction."""

    def __init__(self, connection: sa.Connection, key: Key, policy: Policy) -> None:
        self._connection, self._key, self._policy = connection, key, policy
        self.has_paths = dismissals.has_members(connection)
        self._numbered = cache(partial(dismissals.numbered, connection))
        stored = dismissals.all_values(connection)
        # A value is stored by one of its two fingerprints, since a pair would link them.
        self._values = stored | set(map(key.in_name, stored))

    def kept(self, facts: Sequence[Fact]) -> Sequence[Fact]:
        """Leave out the dismissed values."""
        if not self._values:
            return facts
        return [
            fact
            for fact in facts
            if fact.fingerprint not in self._values
            and self._key.in_name(fact.fingerprint) not in self._values
        ]

    def covering(self, file: File, facts: Sequence[Fact], audience: str) -> list[Dismissal]:
        """Give the dismissals of files and folders that cover a file in which something counts."""
        if not (self.has_paths and file.digest and facts):
            return []
        if not (near := self._reaching(file, facts)):
            return []
        ruled = apply_rules(self.kept(facts), self._policy)
        # A new file name ends a dismissal only if it is enough to flag the file.
        needed = {
            self._hash(fact)
            for rule, found in ruled.items()
            for fact in found
            if fact.source != FilePart.FILE_NAME or rule.level in FLAGGED
        }
        return [each for each in near if ruled and self._holds(each, needed, audience)]

    def accept(
        self, dismissal: Dismissal, chosen: Iterable[tuple[File, Sequence[Fact], str]]
    ) -> None:
        """Let a dismissal cover files as they are now. Each comes with its facts and audience."""
        for batch in batches(chosen, FILES_AT_ONCE):
            dismissals.add_members(self._connection, dismissal, (file for file, _, _ in batch))
            by_audience: dict[str, set[str]] = defaultdict(set)
            for _, facts, audience in batch:
                by_audience[audience].update(map(self._hash, facts))
            for audience, hashes in by_audience.items():
                dismissals.add_held(self._connection, dismissal, hashes, audience)

    def _reaching(self, file: File, facts: Sequence[Fact]) -> list[Dismissal]:
        from scanner.reading.facts import may_be_incomplete  # it brings all the matchers

        members = dismissals.members_at(self._connection, file.path)
        ended = {each.dismissal_id for each in members if each.ended}
        here = {each.dismissal_id for each in members}
        here |= {each.id for each in self._far_reaching if is_within(file.path, each.subject)}
        with_copies = {each.id for each in self._far_reaching if each.copies}
        near = (here | with_copies) - ended
        if not near:
            return []
        # Where not every value is listed, only the same text is sure to hold nothing new.
        reached = set() if may_be_incomplete(facts) else here
        if not near <= reached:  # asking costs as much as the text has dismissed copies
            reached |= dismissals.having_text(self._connection, file.digest)
        return self._numbered(frozenset(near & reached))

    @cached_property
    def _far_reaching(self) -> list[Dismissal]:
        return dismissals.far_reaching(self._connection)

    def _holds(self, dismissal: Dismissal, hashes: set[str], audience: str) -> bool:
        held = dismissals.held(self._connection, dismissal, hashes)
        return hashes == {
            each for each, before in held if dismissal.copies or not is_wider(audience, before)
        }

    def _hash(self, fact: Fact) -> str:
        return self._key.held(fact.fingerprint, fact.source == FilePart.FILE_NAME)
