"""Nested data, such as JSON and XML, as a tree of which only a bounded part is in memory."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from extractors.limits import too_large

MAX_RECORD_CHARACTERS = 32_000
MAX_DEPTH = 64  # what lies deeper is read as if it lay here
MAX_OPEN_GROUPS = 100_000
MAX_INHERITED_CHARACTERS = 200  # of a name that every item in a list repeats


class Opening(NamedTuple):
    name: str
    line: int


class Node(NamedTuple):
    """A value or, with children, a group. A group that is not small must be read in its turn."""

    name: str
    line: int
    text: str = ""
    children: Iterable["Node"] | None = None
    size: int = 0

    @property
    def is_small(self) -> bool:
        return self.size <= MAX_RECORD_CHARACTERS


CLOSING = None
Event = Opening | Node | None


def value(name: str, line: int, text: str) -> Node:
    return Node(name, line, text, None, len(name) + len(text) + 1)


def nodes(events: Iterator[Event], depth: int = 0) -> Iterator[Node]:
    """
    >>> [town] = nodes(iter([Opening("town", 1), value("town", 1, "Brno"), CLOSING]))
    >>> town.name, town.text
    ('town', 'Brno')
    """
    too_deep = 0
    for event in events:
        if isinstance(event, Node):
            yield event
        elif event is not CLOSING and depth < MAX_DEPTH:
            yield _group(event, nodes(events, depth + 1))
        elif event is not CLOSING:
            too_deep += 1
            if too_deep > MAX_OPEN_GROUPS:
                raise too_large("levels of data", MAX_OPEN_GROUPS)
            yield value("", event.line, event.name)
        elif too_deep:
            too_deep -= 1
        elif depth:
            return


def _group(opening: Opening, children: Iterator[Node]) -> Node:
    first: list[Node] = []
    size = len(opening.name) + 1
    for child in children:
        first.append(child)
        size += child.size
        if size > MAX_RECORD_CHARACTERS:
            return Node(*opening, children=chain(first, children), size=size)
    if len(first) == 1 and first[0].name == opening.name and first[0].children is None:
        return first[0]
    return Node(*opening, children=first, size=size)
