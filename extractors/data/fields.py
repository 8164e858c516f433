"""Lines of ours that stand for lines of a file, such as "name: value" for a JSON field."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extractors.blocks import BLOCK_CHARACTERS, Block
from extractors.source import Piece
from extractors.text.lines import numbered_blocks


class Line(NamedTuple):
    number: int  # in the file
    text: str


BLANK = Line(0, "")  # ends a paragraph


def joined(parts: Iterable[Line | Piece]) -> Iterator[Piece]:
    """Lines share a block as long as they follow each other in the file, so each keeps its spot.

    >>> blocks = joined([Line(3, "a"), Line(4, "b"), BLANK, BLANK, Line(9, "c")])
    >>> [(block.first_line, block.text) for block in blocks]
    [(3, 'a\\nb\\n\\n'), (9, 'c\\n')]
    """
    text, first, following = "", 0, 0
    for part in parts:
        if part is BLANK:
            if text and not text.endswith("\n\n"):
                text, following = text + "\n", following + 1
            continue
        if not isinstance(part, Line) or part.number != following or len(text) > BLOCK_CHARACTERS:
            yield from _blocks(text, first)
            text = ""
        if isinstance(part, Line):
            first = first if text else part.number
            text, following = text + part.text + "\n", part.number + part.text.count("\n") + 1
        else:
            yield part
    yield from _blocks(text, first)


def _blocks(text: str, first_line: int) -> Iterable[Block]:
    if len(text) > BLOCK_CHARACTERS:
        return numbered_blocks([text], first_line)
    return [Block(text, first_line=first_line)] if text else []
