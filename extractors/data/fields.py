"""Lines of ours that stand for lines of a file, such as "name: value" for a JSON field."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extractors.blocks import BLOCK_CHARACTERS, Block, Field, Group
from extractors.source import Piece
from extractors.text.lines import line_ends, numbered_blocks


class Line(NamedTuple):
    """A line of text. In a `group`, its `text` is a name: that of its `value`, if it has one."""

    number: int  # in the file
    text: str
    value: str = ""
    group: Group | None = None

    @property
    def written(self) -> str:
        return f"{self.text}: {self.value}" if self.text and self.value else self.text or self.value


BLANK = Line(0, "")  # ends a paragraph
RECORD_END = Line(-1, "")  # not written: a block may end here without parting a record


def joined(parts: Iterable[Line | Piece]) -> Iterator[Piece]:
    """Gather lines into blocks, which keep the file's line numbers and the range of each value.

    >>> [block] = joined([Line(3, "town", "Ede"), BLANK, BLANK, Line(9, "end")])
    >>> block.text, block.line_numbers, block.fields[0][:3]
    ('town: Ede\\n\\nend\\n', [3, 3, 9], (6, 9, 'town'))
    """
    lines: list[Line] = []
    size = 0
    for part in parts:
        if part is BLANK and not (lines and lines[-1].written):
            continue
        length = len(part.written) + 1 if isinstance(part, Line) else BLOCK_CHARACTERS
        if size + length >= (BLOCK_CHARACTERS // 2 if part is RECORD_END else BLOCK_CHARACTERS):
            yield from _blocks(lines)
            lines, size = [], 0
        if not isinstance(part, Line):
            yield part
        elif part is not RECORD_END and (lines or part is not BLANK):
            lines.append(Line(lines[-1].number, "") if part is BLANK else part)
            size += length
    yield from _blocks(lines)


def _blocks(lines: list[Line]) -> Iterator[Block]:
    if lines and len(lines[0].written) >= BLOCK_CHARACTERS:  # it is then the only one
        yield from _long_line(lines[0])
        return
    text, numbers, fields, names = "", list[int](), [], []
    for line in lines:
        written = line.written
        end = len(text) + len(written)
        if line.group:
            names.append((len(text), end - len(line.value)))
        if line.value:
            fields.append(Field(end - len(line.value), end, line.text, line.group))
        text += written + "\n"
        numbers += range(line.number, line.number + line_ends(written + "\n"))
    if lines:
        yield Block(text, first_line=numbers[0], fields=fields, names=names, line_numbers=numbers)


def _long_line(line: Line) -> Iterator[Block]:
    """Cut a line into blocks, each with its part of the value."""
    start, end = len(line.written) - len(line.value), len(line.written)
    for block in numbered_blocks([line.written + "\n"], line.number):
        size = len(block.text)
        own = Field(max(start, 0), min(end, size), line.text, line.group, max(-start, 0))
        fields = [own] if own.start < own.end else []
        yield Block(block.text, first_line=block.first_line, fields=fields)
        start, end = start - size, end - size
