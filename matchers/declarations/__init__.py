"""Every type of entity, as a declaration over the engine."""

from collections.abc import Iterable

from matchers.declarations import (
    banking,
    cells,
    codes,
    contact,
    dates,
    descriptions,
    dictated,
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
    *dictated.MATCHERS,
    *banking.MATCHERS,
    *dates.SURE,
    cells.BIRTH_DATE,
    *contact.MATCHERS,
    secrets.passwords.TAGGED,
    secrets.passwords.IN_CONVERSATION,
    cells.NAME,
    codes.ANNOUNCED_CODE,
    codes.AFTER_ROLE,
    codes.BEFORE_PASSWORD,
    codes.NUMBER_PLATE,
    places.ADDRESS,
    cells.STREET,
    places.STREET_FIELD,
    cells.POSTCODE,
    places.FIRM_CELL,
    names.PERSON,
    cells.KEY,
    descriptions.DEGREE,
    codes.TAGGED_CODE,
    dates.AGE,
    dates.TAGGED_DATE,
    dates.TAGGED_TIME,
    places.ORGANISATION,
    places.LOCATION,
    matters.HEALTH,
    descriptions.GENDER,
    descriptions.JOB_TITLE,
    *matters.MATTERS,
    matters.IN_OTHER_WORDS,
)
# What the settings and `tune` may change, by name. The other matchers only follow a pattern.
ADJUSTABLE = {
    "announced_code": codes.ANNOUNCED_CODE,
    "address": places.ADDRESS,
    "person": names.PERSON,
    "title": descriptions.DEGREE,
    "code": codes.TAGGED_CODE,
    "age": dates.AGE,
    "date": dates.TAGGED_DATE,
    "time": dates.TAGGED_TIME,
    "organisation": places.ORGANISATION,
    "location": places.LOCATION,
    "health": matters.HEALTH,
    "gender": descriptions.GENDER,
    "job_title": descriptions.JOB_TITLE,
}


def markers_of(matchers: Iterable[Matcher]) -> dict[str, Marker]:
    """The patterns and word lists from which some matchers start, by name."""
    parts = (part for matcher in matchers for part in matcher.pivot.parts())
    return {part.name: part for part in parts if isinstance(part, Marker)}
