"""Turns entities into facts: one for each distinct value in a file, with no raw text in it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

from dbs.index.records import Fact, FilePart
from matchers.entities import Entity, Whose
from scanner.canonical_forms import canonical
from scanner.keys import Key
from scanner.reading.masking import mask
from scanner.reading.search_keys import KeyCollector

# Memory must not grow with a file. Each category has its own limit, so that a flood of one
# cannot hide another.
MOST_VALUES_OF_A_CATEGORY = 10_000
MOST_PEOPLE_OF_A_VALUE = 100
SHARED_VALUES = 4_096
RANK = {whose: rank for rank, whose in enumerate(Whose)}


def may_be_incomplete(facts: Iterable[Fact]) -> bool:
    """Tell whether some category of value has reached its limit, so that more may be unlisted."""
    categories = Counter((fact.label, fact.kind, fact.whose) for fact in facts)
    return max(categories.values(), default=0) >= MOST_VALUES_OF_A_CATEGORY


def joined(facts: Sequence[Fact], more: Sequence[Fact]) -> list[Fact]:
    """Return the facts, followed by those of `more` that are about another value.

    Those of a file's name all stay, as their fingerprints are their own. A missing one would tell
    that the content holds the same value.
    """
    new = {(fact.label, fact.fingerprint): fact for fact in more}
    for fact in facts if new else ():
        new.pop((fact.label, fact.fingerprint), None)
    return [*facts, *new.values()]


class Category(NamedTuple):
    """Groups the values that share one limit on how many are listed."""

    label: str
    kind: str
    whose: Whose


@dataclass(slots=True)
class PendingFact:
    """Sums up a value's occurrences. The first one most closely tied to a person describes it."""

    category: Category
    masked: str
    cue: str
    location: str
    confidence: float
    count: int = 0
    people: tuple[str, ...] = ()
    hidden: bool = True

    @classmethod
    def of(cls, entity: Entity) -> Self:
        """Start from a first occurrence. To save memory, equal fields share one object."""
        category = _shared(Category(entity.label, entity.kind, entity.whose))
        masked = _shared(mask(entity.label, entity.text))
        return cls(
            category, masked, entity.cue, _shared(entity.location), _shared(entity.confidence)
        )


@dataclass
class Tally:
    """Collects the distinct values of one part of a file, and turns them into facts."""

    key: Key
    part: FilePart = FilePart.TEXT
    unlisted: KeyCollector | None = None  # takes what there is no room for
    overflowed: bool = False
    _values: dict[str, PendingFact] = field(default_factory=dict)  # by label and canonical form
    _counts: dict[tuple[str, str, Whose], int] = field(default_factory=lambda: defaultdict(int))

    def add(self, entity: Entity, hidden: bool = False) -> None:
        value = canonical(entity.label, entity.text)
        category = entity.label, entity.kind, entity.whose
        seen = self._values.get(name := f"{entity.label}\0{value}")
        if seen is None:
            if self._counts[category] >= MOST_VALUES_OF_A_CATEGORY:
                self.overflowed = True
                if self.unlisted:
                    self.unlisted.add_value(entity, value)
                self._leave_out_person(entity)
                return
            self._counts[category] += 1
            seen = self._values[name] = PendingFact.of(entity)
        elif RANK[entity.whose] > RANK[seen.category.whose]:
            self._counts[seen.category] -= 1
            self._counts[category] += 1
            closer = replace(PendingFact.of(entity), count=seen.count, hidden=seen.hidden)
            seen = self._values[name] = closer
        seen.count += 1
        seen.hidden &= hidden
        is_new = (
            entity.person
            and entity.whose == seen.category.whose
            and entity.person not in seen.people
        )
        if is_new and len(seen.people) < MOST_PEOPLE_OF_A_VALUE:
            seen.people += (entity.person,)
        elif is_new:
            self._leave_out_person(entity)

    def _fingerprint(self, value: str) -> str:
        fingerprint = self.key.fingerprint(value)
        return self.key.in_name(fingerprint) if self.part == FilePart.FILE_NAME else fingerprint

    def _leave_out_person(self, entity: Entity) -> None:
        if self.unlisted and entity.person and self.part != FilePart.PROPERTIES:
            self.unlisted.add_person(entity)

    def take_facts(self) -> list[Fact]:
        """Return the facts and forget the values, so that memory never holds both."""
        people = {person for seen in self._values.values() for person in seen.people}
        of_person = {person: self._fingerprint(person) for person in people}
        return [
            Fact(
                label=seen.category.label,
                kind=seen.category.kind,
                masked=seen.masked,
                fingerprint=self._fingerprint(name.partition("\0")[2]),
                whose=seen.category.whose.value,
                cue=seen.cue,
                people=" ".join(map(of_person.__getitem__, seen.people)),
                occurrences=seen.count,
                location=seen.location,
                confidence=seen.confidence,
                hidden=seen.hidden,
                source=self.part.value,
            )
            for name in list(self._values)
            if (seen := self._values.pop(name))
        ]


@lru_cache(maxsize=SHARED_VALUES)
def _shared(value: Hashable) -> Any:
    """Return an equal value that is in memory already, if there is one."""
    return value
