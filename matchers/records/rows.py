"""The fields of a table's rows, whether its header names them or a cell of their own row does."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from operator import itemgetter

from matchers.records.grouping import ends_in, is_telling
from matchers.records.meaning import LONGEST_NAME, Path, meaning_of, terms_of
from matchers.records.model import Field, Group
from matchers.records.typed_tables import Cells
from matchers.words import Words

MOST_FORM_COLUMNS = 4  # two labels in a row, each before its value
LABELS_TESTED = 8

_PATH_JOINT = re.compile(r"(?<=\w\w)(?:\.|__| > )(?=\w\w)")


def row_fields(row: Group, cells: Sequence[tuple[int, int, str]]) -> Iterator[Field]:
    """Make a field of each start, end and header. A header such as "address.street" is a path."""
    groups: dict[Path, Group] = {(): row}
    for start, end, header in cells:
        *parents, name = _path_in(header[:LONGEST_NAME])
        path: Path = ()
        for parent in parents:
            outer, path = groups[path], (*path, parent)
            groups.setdefault(path, Group(parent, outer))
        yield Field(start, end, name or "?", groups[path])


def _path_in(header: str) -> list[str]:
    """Cut a header at its joints, unless it is one abbreviated term.

    >>> _path_in("customer.address.street"), _path_in("Anst.nr")
    (['customer', 'address', 'street'], ['Anst.nr'])
    """
    path = _PATH_JOINT.split(header)
    if len(path) == 2 and len(terms_of(header)) == 1 and not meaning_of((path[0],)).role:
        return [header]
    return path


def typed_fields(cells: Cells, words: Words) -> list[Field]:
    """Give all the cells as fields if one column says, row by row, what another holds.

    The rows of such a table are about one thing until a type comes again.
    """
    parent = cells.table.group or Group("")
    # An XML element's own text bears the element's name.
    headers = ["value" if name and name == parent.name else name for name in cells.table.headers]
    meanings = ("type", "attribute") if any(ends_in(h, "value") for h in headers) else ("type",)
    typing = [column for column, header in enumerate(headers) if ends_in(header, *meanings)]
    if not typing or not any(ends_in(header, "value", "filler") for header in headers):
        return []
    if not any(is_telling(words.text[start:end]) for *_, start, end in cells.ranges(words, typing)):
        return []
    fields: list[Field] = []
    thing, types_met = Group("", parent), set[tuple[str, ...]]()
    for _, in_row in groupby(cells.ranges(words, range(cells.columns.max() + 1)), itemgetter(0)):
        row = [(start, end, column) for _, column, start, end in in_row]
        texts = (words.text[start:end] for start, end, column in row if column in typing)
        if (types := tuple(filter(is_telling, texts))) and types in types_met:
            thing, types_met = Group("", parent), set()
        types_met.add(types)
        named = [(start, end, "".join(headers[at : at + 1])) for start, end, at in row]
        fields += row_fields(Group("", thing), named)
    return fields


def form_fields(cells: Cells, words: Words) -> list[Field]:
    """Give the values of a table whose first column names them, as a form's does.

    Its first row may have passed for a header.
    """
    first, headers = cells.columns.min(), [name for name in cells.table.headers if name]
    if not 0 < cells.columns.max() - first < MOST_FORM_COLUMNS:
        return []
    if headers and (not is_telling(headers[0]) or any(map(_names_a_column, headers[1:2]))):
        return []
    tested = islice(cells.ranges(words, [first]), LABELS_TESTED)
    labels = [*headers[:1], *(words.text[start:end] for *_, start, end in tested)]
    if 2 * len(set(filter(is_telling, labels))) <= max(len(labels), 2):
        return []
    ranges = [*_header_ranges(cells, words), *cells.ranges(words, range(cells.columns.max() + 1))]
    form, fields, met = Group(""), [], set[str]()
    for (row, column, start, end), (next_row, next_column, *value) in pairwise(ranges):
        if (column - first) % 2 == 0 and (next_row, next_column) == (row, column + 1):
            if (label := words.text[start:end][:LONGEST_NAME]) in met:  # the next person's
                form, met = Group(""), set()
            met.add(label)
            fields.append(Field(value[0], value[1], label, form))
    return fields


def _names_a_column(header: str) -> bool:
    return ends_in(header, "value", "filler", "key", "caption", "type") or is_telling(header)


def _header_ranges(cells: Cells, words: Words) -> Iterator[tuple[int, int, int, int]]:
    if cells.header.stop:
        end = words.starts.item(cells.header.start)
        for column, name in enumerate(cells.table.headers):
            if name and (start := words.text.find(name, end)) >= 0:
                yield -1, column, start, (end := start + len(name))
