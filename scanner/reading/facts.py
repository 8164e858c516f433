"""Entities to facts: one for each distinct value in a file, with nothing raw left in it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from dbs.index.records import Fact, Source
from matchers.entities import Entity, Whose
from scanner.keys import Key
from scanner.reading.name_words import identity
from scanner.reading.search_keys import KeyCollector
from scanner.reading.values import canonical, mask

# Memory must not grow with a file. Each sort of value has its own room, so that a flood of one
# cannot hide another.
MOST_VALUES_OF_A_SORT = 10_000
MOST_PEOPLE_OF_A_VALUE = 100
RANK = {whose: rank for rank, whose in enumerate(Whose)}


def may_be_incomplete(facts: Iterable[Fact]) -> bool:
    """Whether some sort of value has filled its room."""
    sorts = Counter((fact.label, fact.kind, fact.whose) for fact in facts)
    return max(sorts.values(), default=0) >= MOST_VALUES_OF_A_SORT


def joined(facts: list[Fact], more: Iterable[Fact]) -> list[Fact]:
    """The facts, and those of the others that are about another value."""
    known = {(fact.label, fact.fingerprint) for fact in facts}
    return facts + [fact for fact in more if (fact.label, fact.fingerprint) not in known]


@dataclass(slots=True)
class Sightings:
    entity: Entity  # the first of those most closely tied to a person
    count: int = 0
    people: tuple[str, ...] = ()
    hidden: bool = True


@dataclass
class Tally:
    key: Key
    source: Source = Source.TEXT
    unlisted: KeyCollector | None = None  # takes what there is no room for
    overflowed: bool = False
    _values: dict[tuple[str, str], Sightings] = field(default_factory=dict)
    _sorts: dict[tuple[str, str, Whose], int] = field(default_factory=lambda: defaultdict(int))

    def add(self, entity: Entity, hidden: bool = False) -> None:
        value = (entity.label, canonical(entity.label, entity.text))
        seen = self._values.get(value)
        if seen is None:
            sort = _sort(entity)
            if self._sorts[sort] >= MOST_VALUES_OF_A_SORT:
                self.overflowed = True
                if self.unlisted:
                    self.unlisted.add_value(entity, value[1])
                self._leave_out_person(entity)
                return
            self._sorts[sort] += 1
            seen = self._values[value] = Sightings(entity)
        elif RANK[entity.whose] > RANK[seen.entity.whose]:
            self._sorts[_sort(seen.entity)] -= 1
            self._sorts[_sort(entity)] += 1
            seen.entity, seen.people = entity, ()
        seen.count += 1
        seen.hidden &= hidden
        is_new = (
            entity.person and entity.whose == seen.entity.whose and entity.person not in seen.people
        )
        if is_new and len(seen.people) < MOST_PEOPLE_OF_A_VALUE:
            seen.people += (entity.person,)
        elif is_new:
            self._leave_out_person(entity)

    def _leave_out_person(self, entity: Entity) -> None:
        if self.unlisted and entity.person and self.source != Source.PROPERTIES:
            self.unlisted.add_person(entity)

    def take_facts(self) -> list[Fact]:
        """It is left empty, so that no value is held twice."""
        people = {person for seen in self._values.values() for person in seen.people}
        of_person = {person: self.key.fingerprint(identity(person)) for person in people}
        return [
            Fact(
                label=label,
                kind=seen.entity.kind,
                masked=mask(label, seen.entity.text),
                fingerprint=self.key.fingerprint(value),
                whose=seen.entity.whose.value,
                cue=seen.entity.cue,
                people=" ".join(map(of_person.__getitem__, seen.people)),
                occurrences=seen.count,
                location=seen.entity.location,
                confidence=seen.entity.confidence,
                hidden=seen.hidden,
                source=self.source.value,
            )
            for label, value in list(self._values)
            if (seen := self._values.pop((label, value)))
        ]


def _sort(entity: Entity) -> tuple[str, str, Whose]:
    return entity.label, entity.kind, entity.whose
