"""Fixed-width records of an unknown layout, as a table without names."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from extractors.blocks import Place
from extractors.data.written import Written
from extractors.fixed.columns import Column, find_columns
from extractors.fixed.inference import record_types, record_width
from extractors.fixed.layouts import LINE
from extractors.fixed.records import Record, head_of, records, value_at
from extractors.source import Piece, Source
from extractors.tables.rows import table_blocks
from extractors.text.decoding import without_surrogates
from extractors.text.lines import numbered_blocks

STREAMS = True
BATCH_RECORDS = 2_000

_JOINT = re.compile(r"(?<=\d)[-/](?=\d)")


class Batch(NamedTuple):
    rows: list[list[Written | None]]
    others: list[Written]  # headers, trailers and whatever else is no record
    place: Place


def read(source: Source) -> Iterator[Piece]:
    for rows, others, place in batches(source):
        for other in others:
            yield from numbered_blocks([other.text + "\n"], other.line)
        yield from table_blocks(([x.text if x else "" for x in row] for row in rows), place)


def batches(source: Source) -> Iterator[Batch]:
    """The last two are read as one, so that a few records at the end are not left on their own."""
    width = record_width(head_of(source))
    remaining = records(source, re.compile(rf"[^\r\n]{{1,{width}}}" if width else LINE))
    lines: list[Record] = []
    while more := list(islice(remaining, BATCH_RECORDS)):
        if lines and len(more) == BATCH_RECORDS:
            yield _batch(lines)
            lines = []
        lines += (line._replace(text=without_surrogates(line.text)) for line in more)
    if lines:
        yield _batch(lines)


def _batch(lines: list[Record]) -> Batch:
    """Each type of record has its own columns. Types that follow in their order share a row."""
    types = record_types([line.text for line in lines])
    columns = [find_columns([lines[index].text for index in indexes]) for indexes in types]
    firsts = list(accumulate(map(len, columns), initial=0))
    type_of = {index: type for type, indexes in enumerate(types) for index in indexes}
    batch = Batch([], [], Place(part=f"records from line {lines[0].line}"))
    last_type = len(types)
    for index, line in enumerate(lines):
        if (type := type_of.get(index)) is None:
            batch.others.append(value_at("", line, 0, len(line.text)))
            continue
        if type <= last_type:
            batch.rows.append([None] * firsts[-1])
        batch.rows[-1][firsts[type] : firsts[type + 1]] = (_cell(line, x) for x in columns[type])
        last_type = type
    return batch


def _cell(line: Record, column: Column) -> Written:
    """A date or an account is given as people write it, and written back without its joints."""
    cell = value_at("", line, column.start, column.end)
    if not (column.form and column.form.joint and (write := cell.write)):
        return cell
    return cell._replace(
        text=column.form.shown(cell.text), write=lambda new: write(_JOINT.sub("", new))
    )
