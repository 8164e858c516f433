"""The standard layouts that `layouts.toml` declares."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

LINE = r"[^\r\n]+"

_POSITIONS = re.compile(r"(\d+)-(\d+)")


class Field(NamedTuple):
    party: str
    name: str
    place: slice | re.Pattern[str]


class RecordType(NamedTuple):
    code: re.Pattern[str]
    group: str | None
    fields: list[Field]


class Layout(NamedTuple):
    record: re.Pattern[str]
    types: list[RecordType]


def layout_name(head: str) -> str | None:
    """Name the standard layout of a file that starts with this text.

    >>> layout_name("0001A090324CLIEOP03PAY  00011"), layout_name("0001 Introduction")
    ('clieop', None)
    """
    opening = _openings().match(head)
    return opening.lastgroup if opening else None


@cache
def layout(name: str) -> Layout:
    declared = _declared()[name]
    types = [_record_type(code, **fields) for code, fields in declared["types"].items()]
    return Layout(re.compile(declared.get("record", LINE)), types)


def _record_type(code: str, group: str | None = None, **fields: str) -> RecordType:
    return RecordType(re.compile(code), group, [_field(*each) for each in fields.items()])


def _field(key: str, path: str) -> Field:
    party, _, name = path.rpartition(".")
    if positions := _POSITIONS.fullmatch(key):
        return Field(party, name, slice(int(positions[1]) - 1, int(positions[2])))
    return Field(party, name, re.compile(key))


@cache
def _openings() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{name}>{x['opens']})" for name, x in _declared().items()))


@cache
def _declared() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("layouts.toml").read_text("utf-8"))
