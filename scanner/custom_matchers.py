"""Turns the user's own lists, patterns, matchers and allow-list into parts of a detector."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import re2

from dbs.lexicons import fold
from extractors import Gap, extract
from extractors.disk import open_unnoticed
from matchers import checks
from matchers.characters import skeleton
from matchers.checks import Contains
from matchers.conditions import ALWAYS, NEVER, Frequent, Shaped
from matchers.declarations import ADJUSTABLE, MATCHERS, markers_of
from matchers.declarations.shorthand import SIGN, announced_by, by_pattern
from matchers.engine import Matcher
from matchers.entities import Entity
from matchers.marks import Marker
from matchers.notation import restated
from matchers.pattern import Pattern
from matchers.word_list import WordList
from scanner.canonical_forms import canonical, canonical_forms
from scanner.errors import UsageError
from scanner.settings import Adjustment, Allowed, Detection, Entries, OwnMatcher

NAMED_LABELS = ("PERSON", "ORG", "LOCATION")
# A customer called Price is not in every "price".
LOOKS_LIKE_NAME = Contains(~SIGN, 2) | Contains(~(Shaped("lower") & Frequent()))


def all_matchers(settings: Detection) -> tuple[Matcher, ...]:
    """Return the user's matchers and then the built-in ones, as adjusted."""
    markers = _markers(settings)
    own = {}
    for name, declared in settings.matchers.items():
        blank = Matcher(label=declared.label, kind=name, pivot=NEVER, grow=NEVER)
        own[name] = _restated(blank, declared, f"matchers.{name}", markers)
    named, adjusted = ADJUSTABLE | own, {}
    for name, adjustment in settings.adjust.items():
        if name not in named:
            raise UsageError(f"adjust.{name}: no such matcher; there are {', '.join(named)}")
        adjusted[named[name]] = _restated(named[name], adjustment, f"adjust.{name}", markers)
    matchers = (*own.values(), *_of_markers(settings, markers), *MATCHERS)
    return tuple(adjusted.get(matcher, matcher) for matcher in matchers)


def _markers(settings: Detection) -> dict[str, Marker]:
    markers = markers_of(MATCHERS) if settings.matchers or settings.adjust else {}
    for name, listed in settings.lists.items():
        with _blaming(f"lists.{name}"):
            markers[name] = WordList(name, _entries(listed))
    for name, pattern in settings.patterns.items():
        with _blaming(f"patterns.{name}.expression"):
            markers[name] = _pattern(name, pattern.expression)
    return markers


def _of_markers(settings: Detection, markers: Mapping[str, Marker]) -> Iterator[Matcher]:
    """Yield a matcher for each labelled pattern and list, whose name is its findings' kind."""
    for name, pattern in settings.patterns.items():
        if pattern.label:
            where = (
                announced_by(WordList(f"{name} keywords", pattern.keywords))
                if pattern.keywords
                else ALWAYS
            )
            yield by_pattern(pattern.label, name, markers[name], where)
    for name, listed in settings.lists.items():
        if listed.label:
            valid = LOOKS_LIKE_NAME if listed.label in NAMED_LABELS else checks.ANYTHING
            yield by_pattern(listed.label, name, markers[name], valid=valid)


def allow_list(allowed: Allowed) -> Callable[[Entity], bool]:
    if allowed == Allowed():
        return lambda _: False
    with _blaming("allow"):
        entries = _entries(allowed) if allowed.words or allowed.file else []
        values = {form for entry in entries for form in canonical_forms(entry)}
    with _blaming("allow.patterns"):
        patterns = [_pattern("allow", expression).compiled for expression in allowed.patterns]
    return lambda entity: (
        canonical(entity.label, entity.text) in values
        or any(pattern.fullmatch(skeleton(entity.text)) for pattern in patterns)
    )


@contextmanager
def _blaming(key: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise UsageError(f"{key}: {error}") from None
    except OSError as error:
        raise UsageError(f"{key}: cannot read {error.filename}: {error.strerror}") from None


def _pattern(name: str, expression: str) -> Pattern:
    plain = skeleton(expression).decode()
    if plain.count("x") > expression.count("x"):
        raise ValueError("it can hold only Latin letters; use a list for others")
    pattern = Pattern(name, plain)
    try:
        if pattern.compiled.fullmatch(b""):
            raise ValueError("it must not match empty text")
    except re2.error as error:
        raise ValueError(f"not an RE2 expression: {error.args[0].decode()}") from None
    return pattern


def _restated(
    matcher: Matcher, stated: OwnMatcher | Adjustment, table: str, markers: Mapping[str, Marker]
) -> Matcher:
    for part, value in stated.model_dump(exclude={"label"}, exclude_none=True).items():
        with _blaming(f"{table}.{part}"):
            matcher = restated(matcher, {part: value}, markers)
    if matcher.least > matcher.most:
        raise UsageError(f"{table}: least must be at most {matcher.most}, the value of most")
    return matcher


def _entries(listed: Entries) -> list[str]:
    if not listed.file:
        if not listed.words:
            raise ValueError("give `words` or `file`")
        return list(listed.words)
    lines: list[str] = []
    with open(listed.file, "rb", opener=open_unnoticed) as file:
        for item in extract(file, listed.file.name).items:
            if isinstance(item, Gap):
                raise ValueError(f"cannot read {listed.file}: {item.reason}")
            lines += filter(str.strip, item.text.splitlines())
    if listed.columns:
        return [*listed.words, *_cells(lines, listed.columns)]
    if any("\t" in line.strip() for line in lines):
        raise ValueError(f"{listed.file} has several columns: name those to use in `columns`")
    return [*listed.words, *lines]


def _cells(lines: list[str], columns: tuple[str, ...]) -> Iterator[str]:
    """Yield the named cells of each row below the one that has those names."""
    rows = (line.split("\t") for line in lines)
    wanted = [fold(column) for column in columns]
    for row in rows:
        headers = [fold(cell.strip()) for cell in row]
        if set(wanted) <= set(headers):
            chosen = [headers.index(column) for column in wanted]
            entries = (" ".join(cells[n] for n in chosen if n < len(cells)) for cells in rows)
            return filter(str.strip, entries)
    raise ValueError(f"no row of the file has the headers {', '.join(columns)}")
