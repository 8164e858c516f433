"""Entities: what the matchers find in a vertical."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from typing import NamedTuple

from matchers.bits import Bits
from matchers.checks import Check, Spans
from matchers.conditions import Tagged
from matchers.engine import Matcher, match
from matchers.vertical import Vertical

# How sure an entity is that met its matcher's conditions with no help from the tagger.
RULE_CONFIDENCE = 0.9
LEAST_CONFIDENCE = 0.5


class Whose(StrEnum):
    NOBODY = "nobody"  # tied to no one
    ORGANISATION = "organisation"
    WORK = "work"  # a person's, in a public or working role
    PRIVATE = "private"  # a person's own


@dataclass(frozen=True)
class Tie:
    whose: Whose
    cue: str  # why, as a clause
    check: Check


class Entity(NamedTuple):
    start: int
    end: int
    label: str
    kind: str
    text: str
    confidence: float
    whose: Whose = Whose.NOBODY
    cue: str = ""  # why it is theirs
    person: str = ""  # the same for all that is tied to one person in a file
    location: str = ""  # in its file, if it has one


@dataclass(frozen=True)
class Matched:
    """All that one matcher found."""

    matcher: Matcher
    spans: Spans

    @cached_property
    def kinds(self) -> list[str]:
        return self.spans.first_passed(
            self.matcher.finer_kinds, [self.matcher.kind] * len(self.spans)
        )

    def confidences(self) -> list[float]:
        spans = self.spans
        if not _asks_tagger(self.matcher):
            return [RULE_CONFIDENCE] * len(spans)
        likelihood = spans.vertical.likelihood(self.matcher.label).data
        means = (sum(likelihood[first : last + 1]) / (last + 1 - first) for first, last in spans)
        return [round(min(max(mean, LEAST_CONFIDENCE), 1.0), 2) for mean in means]


@cache
def _asks_tagger(matcher: Matcher) -> bool:
    return any(
        isinstance(part, Tagged) and part.label == matcher.label for part in matcher.pivot.parts()
    )


def match_all(
    matchers: Iterable[Matcher], vertical: Vertical, taken: Bits = 0
) -> Iterator[Matched]:
    """Run matchers in turn, each over the words that those before it left."""
    for matcher in matchers:
        if spans := match(matcher, vertical, taken):
            taken |= spans.inside
            vertical.add_found(matcher.label, spans.inside)
            yield Matched(matcher, spans)
