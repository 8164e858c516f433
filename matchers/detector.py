"""Text to entities: the whole of this package in one call."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Generic

from matchers.declarations import MATCHERS
from matchers.declarations.names import SURE_NAME
from matchers.engine import Matcher
from matchers.entities import Entity, Matched, Whose, match_all
from matchers.language import LanguageVotes
from matchers.ownership import tie
from matchers.people.mentions import People, identify_people
from matchers.people.resolver import Resolver
from matchers.records.model import NO_RECORDS, Records
from matchers.roles import Roles
from matchers.roster import Roster
from matchers.tagger.tags import Tagger
from matchers.vertical import Vertical, build_vertical
from matchers.windows import AnyPassage, Window, cut_windows

LOOKAHEAD_WORDS = 120_000  # some 250 pages, and 30 MB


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
    """A tagger and the matchers that run over it."""

    tagger: Tagger
    matchers: Sequence[Matcher] = MATCHERS
    is_allowed: Callable[[Entity], bool] = lambda _: False  # such entities are not reported
    without: Collection[str] = ()

    def read(self, passages: Iterable[AnyPassage]) -> Iterator[Reading[AnyPassage]]:
        """Read one text, a window at a time."""
        votes, reached = LanguageVotes(), 0
        for window, vertical, matched, people in self.match(passages):
            votes.add(vertical)
            own = range(max(window.offset, reached), window.end)
            entities = [
                entity
                for entity in _entities(matched, people, window)
                if entity.start in own and not self.is_allowed(entity)
            ]
            reached = entities[-1].end if entities else reached
            yield Reading(window, vertical, matched, entities, votes.winner())

    def match(
        self, passages: Iterable[AnyPassage]
    ) -> Iterator[tuple[Window[AnyPassage], Vertical, list[Matched], People]]:
        """The first half of reading: what each matcher finds and who is meant, not yet tied."""
        roles, resolver = Roles(), Resolver()
        for window, vertical in self._looking_ahead(cut_windows(passages)):
            matched = list(match_all(self.matchers, vertical))
            people = _people(vertical, matched, resolver)
            yield window, vertical, matched, roles.link(vertical, people)

    def vertical(self, text: str, roster: Roster, records: Records = NO_RECORDS) -> Vertical:
        """The roster learns the text's sure names."""
        vertical = build_vertical(text, self.tagger, roster, records, self.without)
        roster.learn(vertical.keys_in_languages(vertical.bits(SURE_NAME)))
        return vertical

    def _looking_ahead(
        self, windows: Iterable[Window[AnyPassage]]
    ) -> Iterator[tuple[Window[AnyPassage], Vertical]]:
        """Hold verticals back, so that a name is also known in the text before it."""
        roster = Roster()
        held: deque[tuple[Window[AnyPassage], Vertical]] = deque()
        for window in windows:
            held.append((window, self.vertical(window.visible_text, roster, window.records())))
            while sum(len(vertical) for _, vertical in held) > LOOKAHEAD_WORDS:
                yield held.popleft()
        while held:
            yield held.popleft()


def _people(vertical: Vertical, matched: list[Matched], resolver: Resolver) -> People:
    names = [each.spans for each in matched if each.matcher.label == "PERSON"]
    keys = [each.spans for each in matched if each.matcher.label in ("CODE", "EMAIL")]
    return identify_people(names, keys, vertical, resolver)


def _entities(matched: list[Matched], people: People, window: Window[AnyPassage]) -> list[Entity]:
    entities = (entity for each in matched for entity in _describe(each, people, window))
    return sorted(entities, key=attrgetter("start"))


def _describe(matched: Matched, people: People, window: Window[AnyPassage]) -> Iterator[Entity]:
    matcher, spans, words = matched.matcher, matched.spans, matched.spans.vertical.words
    starts, ends = words.starts.data, words.ends.data
    at_work = people.of_name if matcher.label == "PERSON" else people.of_detail
    person_at = {Whose.WORK: at_work, Whose.PRIVATE: people.of_private_detail}
    for (first, last), kind, confidence, tied in zip(
        spans, matched.kinds, matched.confidences(), tie(matched), strict=True
    ):
        is_personal = tied.whose in person_at
        if is_personal or not matcher.only_of_a_person:
            start, end = window.in_whole_text(starts[first], ends[last])
            text = window.quote(start, end)
            person = person_at[tied.whose](first) if is_personal else ""
            yield Entity(
                start, end, matcher.label, kind, text, confidence, tied.whose, tied.cue, person
            )
