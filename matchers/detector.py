"""Text to entities: the whole of this package in one call."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from operator import attrgetter
from typing import Generic

from matchers.declarations import MATCHERS
from matchers.declarations.names import SURE_NAME
from matchers.declarations.ties import TIES
from matchers.engine import Matcher
from matchers.entities import Entity, Matched, Whose, match_all
from matchers.language import LanguageVotes
from matchers.ownership import tie
from matchers.people import People, identify_people
from matchers.roster import Roster
from matchers.tagger.tags import Tagger
from matchers.vertical import Vertical, build_vertical
from matchers.windows import AnyPassage, Window, cut_windows


@dataclass(frozen=True)
class Reading(Generic[AnyPassage]):
    """What was found in one window of a text."""

    window: Window[AnyPassage]
    vertical: Vertical
    matched: list[Matched]
    entities: list[Entity]  # those that start in its own passages, with offsets in the whole text
    language: str | None  # of the text so far


@dataclass(frozen=True)
class Detector:
    tagger: Tagger
    matchers: Sequence[Matcher] = MATCHERS
    is_allowed: Callable[[Entity], bool] | None = None  # such entities are not reported
    without: Collection[str] = ()

    def read(self, passages: Iterable[AnyPassage]) -> Iterator[Reading[AnyPassage]]:
        """Read one text, a window at a time."""
        roster, votes, reached = Roster(), LanguageVotes(), 0
        for window in cut_windows(passages):
            vertical = build_vertical(
                window.text, self.tagger, roster, list(window.tables()), self.without
            )
            votes.add(vertical)
            roster.learn(vertical.words.keys_of(vertical.where(SURE_NAME)))
            own = range(max(window.offset, reached), window.end)
            matched = list(match_all(self.matchers, vertical))
            entities = [
                e for e in self._entities(vertical, matched, window.origin) if e.start in own
            ]
            reached = entities[-1].end if entities else reached
            yield Reading(window, vertical, matched, entities, votes.winner())

    def _entities(self, vertical: Vertical, matched: list[Matched], origin: int) -> list[Entity]:
        names = [each.spans for each in matched if each.matcher.label == "PERSON"]
        people = identify_people(names, vertical)
        entities: Iterable[Entity] = (
            entity for each in matched for entity in _describe(each, people, origin)
        )
        if self.is_allowed:
            entities = filterfalse(self.is_allowed, entities)
        return sorted(entities, key=attrgetter("start"))


def _describe(matched: Matched, people: People, origin: int) -> Iterator[Entity]:
    spans, label = matched.spans, matched.matcher.label
    words = spans.vertical.words
    for start, end, kind, confidence, tied, person in zip(
        words.starts[spans.firsts].tolist(),
        words.ends[spans.lasts].tolist(),
        matched.kinds(),
        matched.confidences(),
        tie(spans, TIES.get(label, ())),
        people.nearest(spans),
        strict=True,
    ):
        personal = tied.whose in (Whose.WORK, Whose.PRIVATE)
        yield Entity(
            origin + start,
            origin + end,
            label,
            kind,
            words.text[start:end],
            confidence,
            tied.whose,
            tied.cue,
            person if personal else "",
        )
