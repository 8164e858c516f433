"""Nested data as text: like records make a table, and the rest "name: value" lines.

In a table, whole columns are evidence, and each row tells whose its values are.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby

from extractors.blocks import Block, Group, Place
from extractors.data.fields import BLANK, RECORD_END, Line, joined
from extractors.data.trees import Event, Node, nodes
from extractors.encoded import encoded_file
from extractors.failures import salvaging
from extractors.source import Member, Piece
from extractors.tables.datasets import dataset_pieces
from extractors.tables.header_row import find_header
from extractors.tables.rows import HEADER_SEARCH_ROWS

MIN_RECORDS = 3
MIN_FILLED_SHARE = 0.3
BATCH_CHARACTERS = 250_000

_COLUMN_LIST = re.compile(r"(?:col|column|field|header)(?:s|_?names)|header", re.IGNORECASE)
_NAME_KEYS = frozenset({"name", "Name", "title", "label", "text"})

Fields = dict[str, str]
Parts = Iterator[Line | Piece]


def record_pieces(events: Iterable[Event], *, tabulate: bool = True) -> Iterator[Piece]:
    """Give the blocks of nested data, and the files that it holds.

    Without `tabulate` there are no tables or files: each value that is not empty is one field.
    """
    with salvaging(events) as intact:
        siblings = nodes(intact)
        parts = _siblings(siblings, Group("")) if tabulate else _one_by_one(siblings, Group(""))
        with salvaging(parts) as lines:
            yield from joined(lines)


def _siblings(siblings: Iterable[Node], parent: Group, columns: Sequence[str] = ()) -> Parts:
    """`columns` are the names that a list beside their parent gives to rows of bare values."""
    listed = _column_names(siblings) if isinstance(siblings, list) else []
    for (_, may_be_records), run in groupby(siblings, _kind):
        for batch in _batches(run) if may_be_records else ([node] for node in run):
            rows = _bare_rows(batch) if may_be_records else []
            if len(rows) > 1 and not columns and find_header(rows[:HEADER_SEARCH_ROWS]) == 0:
                columns, *rows = rows
            is_named = rows and max(map(len, rows)) == len(columns)
            if table := (list(columns), rows) if is_named else _table(batch):
                yield from _table_pieces(*table, batch[0], parent)
                continue
            for node in batch:
                listed = _column_names([node]) or listed
                if data := encoded_file(node.text):
                    yield Line(node.line, f"{node.name}:", group=parent)
                    yield Member.of_bytes(f"file at line {node.line}", data, inline=True)
                else:
                    yield from _lines(node, parent, partial(_siblings, columns=listed))
                if not isinstance(siblings, list):  # their parent is too large to be a record
                    yield RECORD_END


def _one_by_one(siblings: Iterable[Node], parent: Group) -> Parts:
    for node in siblings:
        yield from _lines(node, parent, _one_by_one)
        if not isinstance(siblings, list):
            yield RECORD_END


def _kind(node: Node) -> tuple[str, bool]:
    return node.name, node.children is not None and node.is_small


def _batches(run: Iterable[Node]) -> Iterator[list[Node]]:
    batch, size = [], 0
    for node in run:
        batch.append(node)
        size += node.size
        if size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _lines(
    node: Node,
    parent: Group,
    read_children: Callable[[Iterable[Node], Group], Parts],
) -> Parts:
    if node.children is None:
        if node.text or node.name:
            name = node.name if node.text else f"{node.name}:"
            yield Line(node.line, name, node.text, parent)
        return
    is_next_of_list = node.name in ("", parent.name)
    yield BLANK if is_next_of_list else Line(node.line, f"{node.name}:", group=parent)
    yield from read_children(node.children, Group(node.name, parent))
    if node.is_small and any(child.children is not None for child in node.children):
        yield BLANK  # what follows a party or a section is not about it


def _table_pieces(names: list[str], rows: list[list[str]], first: Node, parent: Group) -> Parts:
    if first.name not in ("", parent.name):
        yield Line(first.line, f"{first.name}:", group=parent)
    group = Group(first.name, parent)
    for piece in dataset_pieces(names, rows, Place(part=f"records from line {first.line}")):
        yield replace(piece, nested_in=group) if isinstance(piece, Block) else piece


def _table(batch: list[Node]) -> tuple[list[str], list[list[str]]] | None:
    """The names and rows of the records, if they are alike."""
    if len(batch) < MIN_RECORDS or any(map(_holds_records, batch)):
        return None
    records = [_fields(node, "", {}) for node in batch]
    names = Counter(chain.from_iterable(records))
    if len(names) < 2 or names.total() < MIN_FILLED_SHARE * len(names) * len(records):
        return None
    return list(names), [[record.get(name, "") for name in names] for record in records]


def _column_names(siblings: Iterable[Node]) -> list[str]:
    """Read a list such as `"columns": ["id", "born"]` or `"fields": [{"name": "id"}, ...]`."""
    for node in siblings:
        if isinstance(node.children, list) and _COLUMN_LIST.fullmatch(node.name):
            names = [child.text or _name_in(child) for child in node.children]
            if len(names) > 1 and all(names):
                return names
    return []


def _name_in(column: Node) -> str:
    return next((each.text for each in column.children or () if each.name in _NAME_KEYS), "")


def _bare_rows(batch: list[Node]) -> list[list[str]]:
    """Give the cells, if each node is a list of values that have no names of their own."""
    rows = []
    for node in batch:
        cells = node.children if isinstance(node.children, list) else []
        if len(cells) < 2 or any(cell.name != cells[0].name for cell in cells):
            return []
        if any(cell.children is not None for cell in cells):
            return []
        rows.append([cell.text for cell in cells])
    return rows


def _holds_records(node: Node) -> bool:
    """As a firm holds its staff. One row would blur who is who."""
    groups = [child for child in node.children or () if child.children is not None]
    return len({group.name for group in groups}) < len(groups) or any(map(_holds_records, groups))


def _fields(group: Node, prefix: str, fields: Fields) -> Fields:
    """A field is named by its path in the record, and a list of values shares one."""
    for node in group.children or ():
        name = prefix if prefix and node.name == group.name else _path(prefix, node.name)
        if node.children == [] and node.name:  # it has no value, but its name may be one
            fields.setdefault(name, "")
        elif node.children is not None:
            _fields(node, name, fields)
        else:
            fields[name] = f"{fields[name]}, {node.text}" if name in fields else node.text
    return fields


def _path(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix and name else prefix or name
