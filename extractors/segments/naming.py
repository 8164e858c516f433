"""Names and groups the values of segments, by a standard's data file in this folder.

A data file has these tables:

- `segments`: for each tag, the name of each element by its number. With `group` the segment is a
  group. With `level` it ends all groups of that level or deeper, and its own stays open. `control`
  lists the elements that only count or qualify, and with `padded` each keeps its width.
- `types`: the names of the components of a composite element. In them `*` is the element's name,
  and `+` continues the component before. An element whose type has no `*` is a group.
- `codes`: names by qualifier. `*` is for any other qualifier.
- `envelopes`: the tag that must close each header.

In a name, `outer > inner` makes a group, and `:XPN` or `:date` gives its type. `{party 2.1}` is the
name that the table `party` of `codes` has for component 1 of element 2, and `{party .1}` looks in
the element itself. A value with no name goes by its position, such as `PID-1`. The name `-`
is for the codes that route a message, which are not searched, though a copy loses names in them.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

from extractors.data.trees import CLOSING, Opening
from extractors.data.written import Written, WrittenEvent, as_date
from extractors.failures import damaged
from extractors.segments.syntax import Part, Segment

_CONTROL_VALUE = re.compile(r"\d{1,9}|[A-Z\d.]{1,4}|\d{6}X\w{1,5}")
_QUALIFIED = re.compile(r"\{(\w+) (\d*)(?:\.(\d+))?\}")


@dataclass(frozen=True)
class Standard:
    segments: dict[str, dict[str, Any]]
    types: dict[str, list[str]]
    codes: dict[str, dict[str, str]]
    envelopes: dict[str, str]


class _Value(NamedTuple):
    groups: tuple[tuple[str, Part | None], ...]  # each name, with what tells it from a namesake
    name: str
    parts: list[Part]
    is_date: bool


@cache
def standard(name: str) -> Standard:
    return Standard(**tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8")))


def named(segments: Iterable[Segment], names: Standard) -> Iterator[WrittenEvent]:
    """Yield the segments' values in their groups. An envelope that is left open is damage."""
    levels: list[int] = []  # of the open groups
    tags: Counter[str] = Counter()
    for segment in segments:
        tags[segment.tag] += 1
        layout = names.segments.get(segment.tag, {})
        naming = _Naming(segment, names)
        group = naming.resolved(layout.get("group", ""))
        level = layout.get("level")
        while level and levels and levels[-1] >= level:
            levels.pop()
            yield CLOSING
        if group:
            yield Opening(group, segment.token.line)
        yield from _events(naming.values(layout), segment, layout.get("padded", False))
        if group and level:
            levels.append(level)
        elif group:
            yield CLOSING
    if any(tags[header] > tags[trailer] for header, trailer in names.envelopes.items()):
        raise damaged()


class _Naming:
    """Names the values of one segment. A qualifier that gives a name is no value itself."""

    def __init__(self, segment: Segment, names: Standard) -> None:
        self._segment, self._names = segment, names
        self._qualifiers: set[Part] = set()
        runs = groupby(segment.parts, attrgetter("element", "repetition"))
        self._elements = [(str(number), list(parts)) for (number, _), parts in runs]
        self._first_of = dict(reversed(self._elements))  # of an element's repetitions

    def resolved(self, name: str, own: Iterable[Part] = ()) -> str:
        """Put in the names that qualifiers stand for. `own` are the parts of the element."""

        def looked_up(place: re.Match[str]) -> str:
            codes, element, component = self._names.codes[place[1]], place[2], int(place[3] or 1)
            for part in self._first_of.get(element, ()) if element else own:
                if part.component == component and part.text in codes:
                    self._qualifiers.add(part)
                    return codes[part.text]
            return codes.get("*", "")

        return _QUALIFIED.sub(looked_up, name).strip() if "{" in name else name

    def values(self, layout: dict[str, Any]) -> list[_Value]:
        values: list[_Value] = []
        for number, parts in self._elements:
            if int(number) in layout.get("control", ()):
                self._qualifiers.update(
                    each for each in parts if _CONTROL_VALUE.fullmatch(each.text)
                )
            values += self._of_element(layout.get(number, ""), parts)
        return [value for value in values if value.parts[0] not in self._qualifiers]

    def _of_element(self, full_name: str, parts: list[Part]) -> list[_Value]:
        path, _, type = self.resolved(full_name, parts).partition(":")
        *outer, name = path.split(" > ")
        groups: tuple[tuple[str, Part | None], ...] = tuple((each, None) for each in outer)
        components = self._names.types.get(type)
        if components and name and not any("*" in each for each in components):
            groups += ((name, parts[0]),)
        values: list[_Value] = []
        last_start = None
        for part in parts:
            start, template = _component(components, part.component)
            if start == last_start and start != part.component:
                values[-1].parts.append(part)
                continue
            own, _, own_type = self.resolved(template, parts).replace("*", name).partition(":")
            is_date = "date" in (type, own_type)
            values.append(_Value(groups, own.strip() or self._position(part), [part], is_date))
            last_start = start
        return values

    def _position(self, part: Part) -> str:
        component = f".{part.component}" if part.component > 1 else ""
        return self._segment.tag and f"{self._segment.tag}-{part.element}{component}"


def _component(names: list[str] | None, number: int) -> tuple[int, str]:
    """Give the number of the component that starts this one's value, and that one's name."""
    if names is None or number > len(names):
        return number, "*" if names is None else ""
    while names[number - 1] == "+":
        number -= 1
    return number, names[number - 1]


def _events(values: list[_Value], segment: Segment, is_padded: bool) -> Iterator[WrittenEvent]:
    (_, origin, line), opened = segment.token, tuple[tuple[str, Part | None], ...]()
    for groups, name, parts, is_date in values:
        while opened != groups[: len(opened)]:
            opened = opened[:-1]
            yield CLOSING
        yield from (Opening(group, line) for group, _ in groups[len(opened) :])
        opened = groups
        text = " ".join(part.text for part in parts)
        write = partial(_write, segment, parts, is_padded)
        shown = None if name == "-" else name
        written = Written(shown, line, text, origin + parts[0].start, origin + parts[-1].end, write)
        yield as_date(written) if is_date else written
    yield from (CLOSING for _ in opened)


def _write(segment: Segment, parts: list[Part], is_padded: bool, text: str) -> str:
    """Share a text out among the components that it was joined from, by their numbers of words."""
    if not segment.tag:
        return text
    written, words = "", text.split(" ")
    for part, following in pairwise(parts):
        count = part.text.count(" ") + 1
        written += segment.syntax.escaped(" ".join(words[:count]))
        written += segment.token.text[part.end : following.start]
        del words[:count]
    written += segment.syntax.escaped(" ".join(words))
    if is_padded:
        width = len(re.sub(r"[\r\n]", "", segment.token.text[parts[0].start : parts[-1].end]))
        return written[:width].ljust(width)
    return written
