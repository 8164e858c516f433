"""The one model of a record: values that each have a name and stand in named groups.

A table is short for rows that are groups, and whose cells are named by the headers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class AnyGroup(Protocol):
    """An object, element, list or row. Two groups with one name are different things."""

    @property
    def name(self) -> str: ...

    @property
    def parent(self) -> "AnyGroup | None": ...


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    name: str
    parent: AnyGroup | None = None


class Field(NamedTuple):
    """A value, as a range of characters."""

    start: int
    end: int
    name: str
    group: AnyGroup | None


class Table(NamedTuple):
    """A range of characters in which a line is a row and `separator` ends a cell."""

    start: int
    end: int
    headers: tuple[str, ...]
    separator: str = "\t"
    group: AnyGroup | None = None  # that holds its rows
    spans: tuple[
        tuple[int, int], ...
    ] = ()  # of the headers in their line, if cells align with them


class Records(NamedTuple):
    """What a file's format declares of a text."""

    tables: Sequence[Table] = ()
    fields: Sequence[Field] = ()
    names: Sequence[tuple[int, int]] = ()  # the ranges in which fields and groups are named


NO_RECORDS = Records()
