"""Payment orders, statements and wage reports in the layouts of `extractors.fixed.layouts`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from extractors.data.trees import CLOSING, Opening
from extractors.data.written import Written, WrittenEvent, as_date, written_pieces
from extractors.fixed.layouts import Field, RecordType, layout, layout_name
from extractors.fixed.records import Record, head_of, records, value_at
from extractors.source import Piece, Source

STREAMS = True
MAX_GROUP_RECORDS = 200

Typed = tuple[RecordType, Record]

_UNKNOWN = RecordType(re.compile(""), "record", [])
_PHRASE = re.compile(r"\S+(?: \S+)*")
_LINE_END = re.compile(r"[\r\n]")


def read(source: Source) -> Iterator[Piece]:
    return written_pieces(written(source))


def written(source: Source) -> Iterator[WrittenEvent]:
    pattern, types = layout(layout_name(head_of(source).lstrip()) or "")
    typed = (
        (next((each for each in types if each.code.match(record.text)), _UNKNOWN), record)
        for record in records(source, pattern)
    )
    for group in _groups(typed):
        yield from _events(group)


def _groups(typed: Iterable[Typed]) -> Iterator[list[Typed]]:
    """Gather the records that make up one payment or the like."""
    group: list[Typed] = []
    for type, record in typed:
        is_another = type.group and any(
            earlier is type or earlier.group not in (None, type.group) for earlier, _ in group
        )
        if is_another or len(group) == MAX_GROUP_RECORDS:
            yield group
            group = []
        group.append((type, record))
    if group:
        yield group


def _events(group: list[Typed]) -> Iterator[WrittenEvent]:
    by_party: defaultdict[str, list[Written]] = defaultdict(list)
    for number, (type, record) in enumerate(group, 1):
        for party, value in _values(type, record, number):
            by_party[party].append(value)
    first_type, first = group[0]
    yield Opening(first_type.group or "", first.line)
    for party, values in by_party.items():
        yield from [Opening(party, values[0].line), *values, CLOSING] if party else values
    yield CLOSING


def _values(type: RecordType, record: Record, number: int) -> Iterator[tuple[str, Written]]:
    """Give each value with its party. What lies between the fields is named by its position."""
    done = 0
    for start, end, field in sorted(_spans(type.fields, record.text), key=lambda each: each[:2]):
        yield from _unnamed(record, number, done, start)
        value = value_at(field.name, record, start, end)
        if isinstance(field.place, re.Pattern):  # it has no width, and may be wrapped
            value = value._replace(text=_LINE_END.sub("", value.text), write=str)
        if value.text.strip("0"):
            yield field.party, as_date(value) if field.name.endswith("date") else value
        done = max(done, end)
    yield from _unnamed(record, number, done, len(record.text))


def _spans(fields: list[Field], text: str) -> Iterator[tuple[int, int, Field]]:
    for field in fields:
        if isinstance(field.place, slice):
            yield field.place.start, field.place.stop, field
        elif found := field.place.search(text):
            yield *found.span(1), field


def _unnamed(record: Record, number: int, start: int, end: int) -> Iterator[tuple[str, Written]]:
    for phrase in _PHRASE.finditer(record.text, start, end):
        if phrase[0].strip("0"):
            yield "", value_at(f"line {number} position {start + 1}", record, *phrase.span())
