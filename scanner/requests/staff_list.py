"""Reads a staff list, in any format that has named columns or fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from extractors import Block, Gap, Status, extract
from extractors.identity.signatures import identify
from matchers.people.words import name_key, name_words
from matchers.records.grouping import place_fields
from matchers.records.meaning import NAMES, NUMBERS, Meaning, key_of, meaning_of
from matchers.records.model import Field
from scanner.errors import UsageError
from scanner.redaction.subject.words import names_companion
from scanner.requests.search_terms import ADDRESS
from scanner.settings import StrPath

KEYS = NUMBERS - {"secret", "company_id", "card"} | {"key"}
BARE_KEYS = ("id", "no", "nr", "number")
LONGEST_VALUE = 100  # characters
DIRECTORY_PATH = re.compile(r"\w+=")
EXTENSION = re.compile(r"\D*(\d\D*){0,6}")  # too short to be a phone number of its own

Record = list[tuple[str, Meaning, str]]  # the name, meaning and value of each field


@dataclass(eq=False)
class Employee:
    """Holds the identifiers of one person on the list."""

    names: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)  # numbers and logins
    contacts: list[str] = field(default_factory=list)

    @property
    def values(self) -> list[str]:
        return [*self.keys, *self.contacts]


def read_staff_list(path: StrPath) -> list[Employee]:
    """Give each person once, without the values that several share, such as a switchboard."""
    try:
        with Path(path).open("rb") as file:
            is_text = identify(file, name := Path(path).name).format == "text"
            items = list(extract(file, f"{name}.csv" if is_text else name, False).items)
    except OSError as error:
        raise UsageError(f"cannot read the staff list {path}: {error.strerror}") from None
    gaps = (item for item in items if isinstance(item, Gap) and item.status != Status.NEEDS_OCR)
    if gap := next(gaps, None):
        raise UsageError(f"cannot read the staff list {path}: {gap.reason}")
    blocks = (item for item in items if isinstance(item, Block) and not item.place.discarded)
    staff = _merged(each for each in map(_employee, _records(blocks)) if each.names)
    if not staff:
        raise UsageError(f'the staff list {path} has no column of names, headed "Name" or the like')
    holders = Counter(value for each in staff for value in set(each.values))
    for each in staff:
        each.keys = [value for value in each.keys if holders[value] == 1]
        each.contacts = [value for value in each.contacts if holders[value] == 1]
    return staff


def _records(blocks: Iterable[Block]) -> Iterator[Record]:
    for block in blocks:
        if block.headers:
            columns = [
                (name, meaning_of(tuple(name.split(".")) if block.nested_in else (name,)))
                for name in block.headers
            ]
            for row in block.text.splitlines():
                yield [(*each, cell) for each, cell in zip(columns, row.split("\t"), strict=False)]
        fields = [Field(*each[:4]) for each in block.fields]
        records: defaultdict[object, Record] = defaultdict(list)
        for each, placed in zip(fields, place_fields(fields, block.text), strict=True):
            records[placed.record].append(
                (each.name, placed.meaning, block.text[each.start : each.end])
            )
        yield from records.values()


def _employee(record: Record) -> Employee:
    """Take the fields of the person themselves, and none of their manager or their next of kin."""
    employee, parts = Employee(), []
    for name, meaning, written in record:
        value = " ".join(written.split())
        is_of_another = meaning.role in ("work_role", "firm") or names_companion(name)
        if is_of_another or DIRECTORY_PATH.match(value) or not 0 < len(value) <= LONGEST_VALUE:
            continue
        is_key = meaning.holds & KEYS or key_of(name) in BARE_KEYS
        if addresses := ADDRESS.findall(value):
            is_own = is_key or "email" in meaning.holds or value in addresses
            employee.contacts += addresses if is_own else []
        elif is_key:
            employee.keys.append(value.rpartition("\\")[2])  # a login without its domain
        elif "phone" in meaning.holds and not EXTENSION.fullmatch(value):
            employee.contacts.append(value)
        elif meaning.holds & NAMES and not is_key:
            parts.append((value, "name" in meaning.holds))
    whole = [value for value, _ in parts if len(name_words(value)) > 1]
    pieces = list(dict.fromkeys(value for value, is_part in parts if is_part or value not in whole))
    is_split = len(pieces) > 1 and not any(all(each in name for each in pieces) for name in whole)
    joined = [" ".join(pieces)] if is_split else []
    employee.names = [*joined, *(name for name in whole if not (is_split and name in pieces))]
    return employee


def _merged(rows: Iterable[Employee]) -> list[Employee]:
    """Join the rows of someone who is listed twice: they share the name, and a number or login."""
    staff: list[Employee] = []
    known: dict[tuple[str, str], Employee] = {}
    for row in rows:
        name = name_key(*name_words(row.names[0]))
        marks = [(name, value) for value in row.keys or row.contacts]
        if same := next((known[mark] for mark in marks if mark in known), None):
            same.keys += row.keys
            same.contacts += row.contacts
        else:
            staff.append(row)
        known |= dict.fromkeys(marks, same or row)
    return staff
