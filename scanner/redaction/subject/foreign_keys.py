"""Follows the key of the subject's row, such as `customers.id`, into a file's other tables."""

import re
from collections.abc import Iterator

from extractors import Block
from scanner.redaction.subject.words import Word
from scanner.redaction.tokenising import compact

Link = tuple[str, str]  # the compact name of a column, and the value that means the subject there

KEY_NAME = re.compile(r"(?P<stem>.*?)(id|no|nr)")


def links_from(row: list[Word]) -> set[Link]:
    """Give the ways in which other tables may refer to a row, if it opens with its table's key."""
    block = row[0].block
    table = compact(block.place.sheet.rpartition(".")[2])
    key = KEY_NAME.fullmatch(compact(block.headers[0])) if table and block.headers else None
    line = block.text[block.text.rfind("\n", 0, row[0].at) + 1 : row[-1].at]
    value = line.partition("\t")[0].strip()
    if not (key and value and table.startswith(key["stem"])):  # a department's key is not theirs
        return set()
    names = [key[0]] if key["stem"] else [f"{table}id", f"{table.removesuffix('s')}id"]
    return {(name, value) for name in names}


def linked_cells(block: Block, links: set[Link]) -> Iterator[int]:
    """Yield the offset of each cell that refers to the subject's row."""
    names, start = list(map(compact, block.headers or ())), 0
    is_linked = not {name for name, _ in links}.isdisjoint(names)
    for row in block.text.split("\n") if is_linked else ():
        at, start = start, start + len(row) + 1
        for name, cell in zip(names, row.split("\t"), strict=False):
            if (name, cell) in links:
                yield at
            at += len(cell) + 1
