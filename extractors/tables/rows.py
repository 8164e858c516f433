"""Cuts rows of cells into blocks."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, repeat
from operator import itemgetter

from extractors.blocks import BLOCK_CHARACTERS, Block, Place
from extractors.failures import salvaging
from extractors.tables.header_row import Row, find_header, starts_another_table
from extractors.text.lines import cut

HEADER_SEARCH_ROWS = 40
MIN_TABLE_ROWS = 3  # fewer are notes above a table

_Line = tuple[int, str]  # a row's number, and its cells between tabs

_CELL_BREAK = re.compile(r"\r\n|[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")


def table_blocks(rows: Iterable[Row], place: Place) -> Iterator[Block]:
    """Blocks of rows. `rows` starts at the table's first row and leaves out none."""
    return indexed_table_blocks(enumerate(rows), place)


def indexed_table_blocks(rows: Iterable[tuple[int, Row]], place: Place) -> Iterator[Block]:
    """Blocks of rows that each come with their index, so that empty ones can be left out."""
    with salvaging(rows) as intact:
        lines = ((index + 1, line) for index, row in intact if (line := _line(row)).strip())
        for _, table in groupby(_with_table_numbers(lines), itemgetter(0)):
            yield from _one_table(map(itemgetter(1), table), place)


def _with_table_numbers(lines: Iterable[_Line]) -> Iterator[tuple[int, _Line]]:
    """After an empty row another table may start, with its own header."""
    table = rows_so_far = 0
    known_row = ""
    for _, run in groupby(enumerate(lines), lambda each: each[1][0] - each[0]):
        adjacent = map(itemgetter(1), run)
        top = _top(adjacent)
        may_start = rows_so_far >= MIN_TABLE_ROWS and len(top) > 1
        if may_start and starts_another_table(_cells(known_row), [_cells(line) for _, line in top]):
            table, rows_so_far = table + 1, 0
        if wide := [line for _, line in top if "\t" in line.strip()]:  # which a title is not
            rows_so_far, known_row = rows_so_far + len(wide), wide[-1]
        yield from zip(repeat(table), chain(top, adjacent))


def _one_table(lines: Iterator[_Line], place: Place) -> Iterator[Block]:
    top = _top(lines)
    cells = [_cells(line) for _, line in top]
    header = find_header(cells)
    if header is None:
        yield from _blocks(chain(top, lines), place, ())
    else:
        yield from _blocks(top[: header + 1], place, ())
        yield from _blocks(chain(top[header + 1 :], lines), place, tuple(cells[header]))


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("\t")]


def _line(row: Row) -> str:
    if not "".join(row).isprintable():  # rare, and asking once is cheaper than cell by cell
        row = [_CELL_BREAK.sub(" ", cell) for cell in row]
    return "\t".join(row)


def _top(lines: Iterator[_Line]) -> list[_Line]:
    top = []
    size = 0
    for number, line in lines:
        top.append((number, line))
        size += len(line)
        if len(top) == HEADER_SEARCH_ROWS or size > HEADER_SEARCH_ROWS * BLOCK_CHARACTERS:
            break
    return top


def _blocks(lines: Iterable[_Line], place: Place, headers: tuple[str, ...]) -> Iterator[Block]:
    text = ""
    first = previous = 0
    for number, line in lines:
        empty_rows = number - previous - 1  # kept, so that the rows can be counted
        if text and empty_rows >= 0 and len(text) + empty_rows + len(line) < BLOCK_CHARACTERS:
            text += "\n" * empty_rows + line + "\n"
        else:
            yield from _bounded(text, place, first, headers)
            text, first = line + "\n", number
        previous = number
    yield from _bounded(text, place, first, headers)


def _bounded(text: str, place: Place, row: int, headers: tuple[str, ...]) -> Iterator[Block]:
    """One block, unless the text is a single row that is too long for one."""
    column = 0
    for piece in cut([text]):
        tabs = piece.count("\t")
        own_headers = headers if piece == text else headers[column : column + tabs + 1]
        yield Block(piece, place, row, own_headers, column)
        column += tabs
