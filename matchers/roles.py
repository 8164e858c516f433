"""Links "the applicant" and "she" to the person whom a text introduces under a role."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from matchers.bits import pack_places
from matchers.conditions import Condition
from matchers.declarations.names import PATIENT, ROLES
from matchers.declarations.parties import LINKED_PRONOUN, LINKED_ROLE, PATIENT_KNOWN
from matchers.declarations.roles import (
    INTRODUCTIONS,
    PROFESSIONAL,
    PRONOUN,
    REFERENCE,
    ROLE,
)
from matchers.people.mentions import Mention, People
from matchers.vertical import Vertical


@dataclass
class Roles:
    """What one text carries from window to window: a person for each role, and the last meant."""

    holders: dict[str, str] = field(default_factory=dict)
    last_meant: str = ""

    def link(self, vertical: Vertical, people: People) -> People:
        """Add the roles and pronouns of the next window to its people, and mark them as found."""
        introduced = dict(_introductions(vertical, people))
        if not (introduced or (self.holders and len(vertical))):
            return people
        patients = [word for word in introduced if PATIENT in vertical.keywords[word]]
        _mark(vertical, PATIENT_KNOWN, [0] if PATIENT in self.holders else patients)
        names = _without_professionals(
            vertical, people, {*self.holders.values(), *introduced.values()}
        )
        carried = [Mention(0, self.last_meant)] if self.last_meant else []
        by_role = list(self._by_role(vertical, introduced))
        subjects = replace(people, subjects=sorted(carried + names + by_role))
        holders = {*self.holders.values(), *(mention.person for mention in by_role)}
        pronouns = [
            word
            for word in _words(vertical, PRONOUN)
            if subjects.of_private_detail(word) in holders
        ]
        _mark(vertical, LINKED_ROLE, [mention.word for mention in by_role])
        _mark(vertical, LINKED_PRONOUN, pronouns)
        self.last_meant = subjects.of_private_detail(len(vertical) - 1)
        return subjects

    def _by_role(self, vertical: Vertical, introduced: dict[int, str]) -> Iterator[Mention]:
        """A role is its latest holder's or, before any is introduced, its first holder's."""
        for word in sorted(introduced):
            self.holders.setdefault(_role(vertical, word), introduced[word])
        for word in sorted({*introduced, *_words(vertical, REFERENCE)}):
            role = _role(vertical, word)
            if word in introduced:
                self.holders[role] = introduced[word]
            if role in self.holders:
                yield Mention(word, self.holders[role])


def _introductions(vertical: Vertical, people: People) -> Iterator[tuple[int, str]]:
    """Give each role word that introduces someone, and that person. The surest way comes last."""
    if not (people.mentions and vertical.bits(ROLE)):
        return
    for way in reversed(INTRODUCTIONS):
        if roles := _words(vertical, way.role):
            names = vertical.where(way.name).nonzero()[0]
            nearest = names[names.searchsorted(roles) - way.is_name_first]
            yield from zip(roles, map(people.of_name, nearest.tolist()), strict=True)


def _without_professionals(vertical: Vertical, people: People, holders: set[str]) -> list[Mention]:
    is_professional = vertical.where(PROFESSIONAL).data
    professionals = {person for word, person in people.mentions if is_professional[word]} - holders
    return [mention for mention in people.mentions if mention.person not in professionals]


def _role(vertical: Vertical, word: int) -> str:
    return next(role for role in ROLES if role in vertical.keywords[word])


def _words(vertical: Vertical, condition: Condition) -> list[int]:
    words: list[int] = vertical.where(condition).nonzero()[0].tolist()
    return words


def _mark(vertical: Vertical, label: str, words: list[int]) -> None:
    vertical.add_found(label, pack_places(np.array(words, np.intp), len(vertical)))
