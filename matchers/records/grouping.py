"""Which record each field belongs to, and its path once its siblings have typed it.

A record is all that is said of one thing. A group with a name in it, or an item of a list, is
one. Any other group belongs to the record around it, or to the one person whom it encloses.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from matchers.records.meaning import (
    ASPECTS,
    CACHED_NAMES,
    CONTACTS,
    LONGEST_NAME,
    MATTERS,
    NAMES,
    NO_PRIVATE_PEOPLE,
    NUMBERS,
    PEOPLE,
    Classes,
    Meaning,
    Path,
    meaning_of,
    terms_of,
)
from matchers.records.model import AnyGroup, Field

LONGEST_PATH = 6
NAMES_ANOTHER = Meaning()  # that of a field whose value is the name of the field beside it
OF_A_PERSON = frozenset({"name", "birth_date"})
OF_AN_OWNER = CONTACTS | NUMBERS | MATTERS - {"health"}  # an animal has no phone or salary


@dataclass(eq=False)
class Record:
    """A group that may be a record of its own."""

    parent: "Record | None"
    position: int  # of its first field
    is_item: bool = False  # of a list
    is_row: bool = False  # it stands for each row of a table
    role: str = ""  # that of its name
    is_named: bool = False
    is_party: bool = False  # it is called after a role
    sender: "Record | None" = None  # of its messages
    holds: set[str] = field(default_factory=set)
    people: list["Record"] = field(default_factory=list)  # those nearest within it
    patients: list["Record"] = field(default_factory=list)

    @property
    def is_person(self) -> bool:
        """Tell whether the names of its fields alone say so."""
        return self.role in PEOPLE or not self.holds.isdisjoint(OF_A_PERSON)

    @property
    def row(self) -> "Record | None":
        return self if self.is_row else self.parent and self.parent.row


class Placed(NamedTuple):
    label: str  # the end of its path that tells what the field holds
    meaning: Meaning
    record: Record


class _Level(NamedTuple):
    """A group, as its fields and the groups within it see it."""

    path: Path
    label: str
    record: Record


def place_fields(fields: Sequence[Field], text: str, rows: Sequence[AnyGroup] = ()) -> list[Placed]:
    """Place each field. `rows` are the groups that each stand for all the rows of a table."""
    level_of = _Levels(fields, text, set(rows))
    placed = [level_of.place(each, position) for position, each in enumerate(fields)]
    records = list(dict.fromkeys(each.record for each in placed))
    for record in records:
        _introduce(record)
    owners = {record: _owner(record) for record in records}
    return [each._replace(record=_keeper(owners[each.record], each.meaning)) for each in placed]


class _Levels:
    """Makes a level of each group, as it is first met."""

    def __init__(self, fields: Sequence[Field], text: str, rows: set[AnyGroup]) -> None:
        self._rows, self._position = rows, 0
        self._types, self._pairs = _types(fields, text)
        self._levels: dict[AnyGroup | None, _Level] = {None: _Level((), "", Record(None, 0))}
        self._met: Counter[tuple[AnyGroup | None, str]] = Counter()
        self._firsts: dict[tuple[AnyGroup | None, str], Record] = {}
        self._parties: dict[tuple[Record, str, int], Record] = {}

    def place(self, value: Field, position: int) -> Placed:
        self._position = position
        path, label, record = self._level(value.group)
        name = "" if value.group and value.name == value.group.name else value.name
        if value.group in self._pairs and ends_in(name, "attribute"):
            return Placed("", NAMES_ANOTHER, record)
        path = (*path[1 - LONGEST_PATH :], name)
        meaning = meaning_of(path)
        is_firm_column = meaning_of((name,)).role == "firm_label"
        if not is_firm_column and (party := _party(name)):
            record = self._party(record, party, 0)
        record.holds |= meaning.holds
        names_it = meaning.holds & NAMES and (record.is_party or not is_firm_column)
        if (names_it and not record.is_named) or "trait" in meaning.holds:
            record.is_named, record.role = True, record.role or meaning.role
        says_nothing = label and (not name or ends_in(name, "value"))
        return Placed(label if says_nothing else f"{label} {value.name}", meaning, record)

    def _level(self, group: AnyGroup | None) -> _Level:
        if group and group not in self._levels:
            self._levels[group] = self._new_level(group, self._level(group.parent))
        return self._levels[group]

    def _new_level(self, group: AnyGroup, outer: _Level) -> _Level:
        name, types = group.name, self._types.get(group, [])
        is_listed = group.parent is not None and name in ("", group.parent.name)
        names = types if is_listed else [name, *types]
        path = (*outer.path, *filter(None, names))[-LONGEST_PATH:]
        is_row = group in self._rows
        if group in self._pairs or (_is_aspect(name) and not (is_listed and is_row)):
            return _Level(path, " ".join([outer.label, *names]), outer.record)
        sibling = group.parent, name
        self._met[sibling] += 1
        if party := _party(name):
            record = self._party(outer.record, party, self._met[sibling] - 1)
        else:
            record = Record(outer.record, self._position)
        first = self._firsts.setdefault(sibling, record)
        is_typed = any(map(_is_aspect, types))
        first.is_item = record.is_item = (is_listed or first is not record) and not is_typed
        record.is_row = is_row
        return _Level(path, outer.label if ends_in(name, "filler") else "", record)

    def _party(self, parent: Record, role: str, number: int) -> Record:
        """Give one record for all that is named after a role: `Cdtr` and `CdtrAcct`."""
        key = parent, role, number
        if key not in self._parties:
            self._parties[key] = Record(parent, self._position, is_party=True)
            if ends_in(role, "sender"):
                parent.sender = parent.sender or self._parties[key]
        return self._parties[key]


def _types(fields: Sequence[Field], text: str) -> tuple[dict[AnyGroup, list[str]], set[AnyGroup]]:
    """Give the words by which each group types itself, and the groups that are name and value."""
    with_value = {
        group
        for _, _, name, group in fields
        if group and (name == group.name or ends_in(name, "value"))
    }
    types: defaultdict[AnyGroup, list[str]] = defaultdict(list)
    pairs = set()
    for start, end, name, group in fields:
        typed = _typed_group(name, group, with_value.__contains__)
        if typed and end - start <= LONGEST_NAME and is_telling(value := text[start:end]):
            types[typed].append(value)
            if typed in with_value and _is_aspect(value):
                pairs.add(typed)
    return types, pairs


def _typed_group(
    name: str, group: AnyGroup | None, has_value: Callable[[AnyGroup], bool]
) -> AnyGroup | None:
    if group is None or ends_in(name, "type") or (ends_in(name, "attribute") and has_value(group)):
        return group
    while group and ends_in(name, "filler", "key") and name != group.name:  # type.coding.display
        if ends_in(group.name, "type"):
            return group.parent
        name, group = group.name, group.parent
        while group and group.name == name:
            group = group.parent
    return None


@lru_cache(maxsize=CACHED_NAMES)
def is_telling(value: str) -> bool:
    """Tell whether a type's value is a name that we know."""
    meaning = meaning_of((value,))
    return bool(
        meaning.holds - {"caption", "type"} or meaning.role or ends_in(value, "home", "seat")
    )


@lru_cache(maxsize=CACHED_NAMES)
def ends_in(name: str, *meanings: str) -> bool:
    """Tell whether a name ends in a term with one of these meanings."""
    return any(not term.meanings.isdisjoint(meanings) for term in terms_of(name)[:1])


@lru_cache(maxsize=CACHED_NAMES)
def _party(name: str) -> str:
    """Give the term by which a name speaks of a role."""
    return next((term.text for term in terms_of(name) if term.role), "")


@lru_cache(maxsize=CACHED_NAMES)
def _is_aspect(name: str) -> bool:
    holds: Classes = meaning_of((name,)).holds
    return not _party(name) and not holds.isdisjoint(ASPECTS)


def _introduce(record: Record) -> None:
    """Make a person known to the groups around, as far as the first with a name of its own."""
    is_known = record.is_named or "key" in record.holds
    if not is_known or record.role in NO_PRIVATE_PEOPLE:
        return
    inner = record
    while not inner.is_row and (outer := inner.parent):
        outer.people.append(record)
        if record.role == "patient":
            outer.patients.append(record)
        if outer.is_named:
            return
        inner = outer


def _owner(record: Record) -> Record:
    """Give the record that a group's fields belong to."""
    item: Record | None = None
    outer = record
    if record.role == "firm_label" and not record.is_item and record.parent:
        outer = record.parent if record.parent.is_named else record
    while not (owner := outer if outer.is_named else _person_within(outer, record)):
        if outer.is_item and not item:
            if "key" in outer.holds or outer.people:
                return outer
            item = outer
        if outer.parent is None:
            return item or outer
        outer = outer.parent
    return owner if not item or owner.is_person else item


def _person_within(outer: Record, asking: Record) -> Record | None:
    if outer.patients:  # a bundle gives a patient, and then all that is known of them
        before = bisect_right(outer.patients, asking.position, key=lambda each: each.position)
        return outer.patients[max(before - 1, 0)]
    named = [each for each in outer.people[:3] if each.is_named]
    return named[0] if len(named) == 1 else None


def _keeper(record: Record, meaning: Meaning) -> Record:
    """Give a message to its sender, and to the owner of a thing what only a person has."""
    if "message" in meaning.holds and record.sender:
        return _owner(record.sender)
    is_thing = record.role == "thing" or "trait" in record.holds
    if is_thing and meaning.holds & OF_AN_OWNER and len(record.people) == 1:
        return record.people[0]
    is_part = not (record.is_item or record.is_person or is_thing)  # as a job is
    if record.parent and is_part and meaning.holds & MATTERS and record.role != "work_role":
        return outer if (outer := _owner(record.parent)).is_person else record
    return record
