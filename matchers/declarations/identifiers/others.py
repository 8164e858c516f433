"""The personal numbers of other countries, as listed in `others.toml`."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from matchers.conditions import NEVER, After, Before, Condition, Keyword, Opens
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


def _named(scheme: Scheme) -> Matcher:
    return _matcher(scheme, scheme.named & A_PERSONS if scheme.also_of_firms else scheme.named)


def _unnamed(scheme: Scheme) -> Matcher:
    scheme = replace(scheme, check=scheme.check_unnamed or scheme.check)
    evidence = (
        _in_form(f"{scheme.kind}_distinctive", scheme.distinctive)
        | NAME_IS_NEAR & _in_form(f"{scheme.kind}_beside_name", scheme.beside_name)
        | (fills_column(scheme.pattern, scheme.odds) if scheme.odds else NEVER)
    )
    return _matcher(scheme, evidence)


_STRICTEST_FIRST = sorted(SCHEMES, key=lambda each: -each.odds)
NAMED = tuple(_named(each) for each in _STRICTEST_FIRST if each.has_check_digit)
NAMED_UNCHECKED = tuple(_named(each) for each in _STRICTEST_FIRST if not each.has_check_digit)
UNNAMED = tuple(
    _unnamed(each) for each in _STRICTEST_FIRST if each.odds or each.distinctive or each.beside_name
)
OF_ANY_COUNTRY = by_pattern(
    "NATIONAL_ID",
    "",  # after a general keyword, a checksum does not tell the country
    ANY_SCHEME,
    NEAR_DIGITS & labelled("national_id") & ~announced_by(LABELS),
)
