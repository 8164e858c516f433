"""Every type of entity, as a declaration over the engine."""

from collections.abc import Iterable

from matchers.declarations import (
    banking,
    codes,
    contact,
    dates,
    descriptions,
    identifiers,
    matters,
    names,
    places,
    secrets,
)
from matchers.engine import Matcher
from matchers.marks import Marker

# A word belongs to the first matcher that takes it, so the surest come first.
MATCHERS = (
    *secrets.MATCHERS,
    *contact.LINKS,
    *banking.SURE,
    *identifiers.MATCHERS,
    *banking.MATCHERS,
    *dates.SURE,
    *contact.MATCHERS,
    codes.ANNOUNCED_CODE,
    places.ADDRESS,
    places.STREET_FIELD,
    places.FIRM_CELL,
    names.PERSON,
    descriptions.DEGREE,
    codes.TAGGED_CODE,
    *dates.MATCHERS,
    *places.MATCHERS,
    matters.HEALTH,
    descriptions.GENDER,
    descriptions.JOB_TITLE,
    *matters.MATTERS,
)


def markers_of(matchers: Iterable[Matcher]) -> dict[str, Marker]:
    """The patterns and word lists from which some matchers start, by name."""
    parts = (part for matcher in matchers for part in matcher.pivot.parts())
    return {part.name: part for part in parts if isinstance(part, Marker)}
