"""The personal numbers of other countries, as listed in `others.toml`."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from matchers.conditions import ALWAYS, NEVER, After, Before, Condition, Keyword, Opens
from matchers.declarations.identifiers.evidence import (
    NAME_IS_NEAR,
    NEAR_DIGITS,
    NEAR_LONG_NUMBER,
    by_chance,
    fills_column,
    labelled,
    only_where,
    written_as,
)
from matchers.declarations.identifiers.schemes import Scheme, labels_of, named_by, read_schemes
from matchers.declarations.shorthand import announced_by, by_pattern
from matchers.engine import Matcher
from matchers.pattern import Pattern

SCHEMES = read_schemes(Path(__file__).with_suffix(".toml"))
LABELS = labels_of("other_id", SCHEMES)
GROUP = r"[A-Za-z]{0,6}\d[A-Za-z0-9]*"
ANY_NUMBER = rf"\b(?:[XYZ]-)?{GROUP}(?:(?: [A-Z])?[ ./+-]{GROUP}){{0,7}}(?:[ -][A-Z]{{1,2}})?\b"
A_PERSONS = NAME_IS_NEAR & ~(After(Keyword("legal_form"), 20) | Before(Keyword("legal_form"), 8))


@lru_cache(maxsize=4096)
def fits_any_scheme(value: str) -> bool:
    return any(scheme.check and scheme.is_valid(value) for scheme in SCHEMES)


def _in_form(name: str, *expressions: str) -> Condition:
    either = "|".join(filter(None, expressions))
    return written_as(Pattern(name, rf"\b(?:{either})\b")) if either else NEVER


ANY_SCHEME = Pattern("other_id", ANY_NUMBER, fits_any_scheme, greedy=True)
# One test for all schemes, so that most texts are spared the test of each.
_MAY_BE_ONE = NEAR_LONG_NUMBER & (
    named_by(LABELS)
    | _in_form("distinctive_id", *(each.distinctive for each in SCHEMES))
    | NAME_IS_NEAR & _in_form("id_beside_name", *(each.beside_name for each in SCHEMES))
    | fills_column(ANY_SCHEME, odds=max(each.odds for each in SCHEMES))
)


def _matcher(scheme: Scheme, evidence: Condition) -> Matcher:
    is_meant = announced_by(scheme.labels) | ~by_chance(scheme.pattern)
    where = evidence & Opens(scheme.pattern) & is_meant
    return only_where(_MAY_BE_ONE, by_pattern("NATIONAL_ID", scheme.kind, scheme.pattern, where))


def _unnamed_evidence(scheme: Scheme) -> Condition:
    return (
        _in_form(f"{scheme.kind}_distinctive", scheme.distinctive)
        | NAME_IS_NEAR & _in_form(f"{scheme.kind}_beside_name", scheme.beside_name)
        | (fills_column(scheme.pattern, scheme.odds) if scheme.odds else NEVER)
    )


# A keyword tells the country best, and a check digit better than a form.
_STRICTEST_FIRST = sorted(SCHEMES, key=lambda each: (not each.check, -each.odds))
NAMED = tuple(
    _matcher(each, each.named & (A_PERSONS if each.also_of_firms else ALWAYS))
    for each in _STRICTEST_FIRST
)
_STRICTER = (replace(each, check=each.check_unnamed or each.check) for each in _STRICTEST_FIRST)
UNNAMED = tuple(
    _matcher(each, _unnamed_evidence(each))
    for each in _STRICTER
    if each.odds or each.distinctive or each.beside_name
)
OF_ANY_COUNTRY = by_pattern(
    "NATIONAL_ID",
    "",  # after a general keyword, a checksum does not tell the country
    ANY_SCHEME,
    NEAR_DIGITS & labelled("national_id") & ~announced_by(LABELS),
)
