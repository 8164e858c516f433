"""From an offset in a block to the cell, line or paragraph that a person would look for."""

from collections.abc import Iterable, Iterator
from string import ascii_uppercase

from extractors.blocks import Block, Place


def locate(block: Block, offsets: Iterable[int]) -> Iterator[Place]:
    """For each of the ascending offsets, the block's place with its spot, if it has spots.

    >>> [place.spot for place in locate(Block("one\\ntwo\\n", first_line=6), [0, 4])]
    ['line 6', 'line 7']
    """
    if block.paragraphs:
        paragraphs = (block.paragraphs[line] for line in _lines(block.text, offsets))
        return (block.place.at(each.spot, heading=each.heading_words) for each in paragraphs)
    if block.first_line is None:
        return (block.place for _ in offsets)
    if block.headers is None:
        first = block.first_line
        numbers = block.line_numbers or range(first, first + len(block.text) + 1)
        return (block.place.at(f"line {numbers[line]}") for line in _lines(block.text, offsets))
    cells = _cells(block.text, block.first_line, block.first_column, offsets)
    return (_cell_place(block, row, column) for row, column in cells)


def _cell_place(block: Block, row: int, column: int) -> Place:
    hidden = row - 1 in block.hidden_rows or column in block.hidden_columns
    return block.place.at(f"{column_letters(column)}{row}", hidden)


def _lines(text: str, offsets: Iterable[int]) -> Iterator[int]:
    line, position, text = 0, 0, text.replace("\r\n", " \n").replace("\r", "\n")
    for offset in offsets:
        line += text.count("\n", position, offset)
        position = offset
        yield line


def _cells(text: str, row: int, column: int, offsets: Iterable[int]) -> Iterator[tuple[int, int]]:
    position = 0
    for offset in offsets:
        if rows_passed := text.count("\n", position, offset):
            row += rows_passed
            column, position = 0, text.rindex("\n", position, offset)
        column += text.count("\t", position, offset)
        position = offset
        yield row, column


def column_letters(index: int) -> str:
    """
    >>> [column_letters(index) for index in (0, 25, 26, 16_383)]
    ['A', 'Z', 'AA', 'XFD']
    """
    higher, last = divmod(index, len(ascii_uppercase))
    return (column_letters(higher - 1) if higher else "") + ascii_uppercase[last]


def column_index(letters: str) -> int:
    """
    >>> column_index("XFD")
    16383
    """
    number = 0
    for letter in letters:
        number = number * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
    return number - 1
