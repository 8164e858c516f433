"""Cuts running text into blocks."""

import re
from collections.abc import Iterable, Iterator

from extractors.blocks import BLOCK_CHARACTERS, Block, Place
from extractors.failures import salvaging
from extractors.text.decoding import without_surrogates

_TO_LAST_SPACE = re.compile(r".*[^\S\r]", re.DOTALL)


def text_blocks(text: str) -> Iterator[Block]:
    """Cut a string into blocks just as a text file is.

    >>> [block.text for block in text_blocks("one\\r\\ntwo")]
    ['one\\r\\ntwo']
    """
    return numbered_blocks([without_surrogates(text)])


def numbered_blocks(chunks: Iterable[str], line: int = 1) -> Iterator[Block]:
    """Blocks that join to exactly the text of the chunks, each knowing its first line."""
    for text in cut(chunks):
        yield Block(text, first_line=line)
        line += line_ends(text)


def line_ends(text: str) -> int:
    """Count the line ends of any system."""
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def prose_blocks(paragraphs: Iterable[str], place: Place) -> Iterator[Block]:
    """Blocks of paragraphs, one to a line. Blank ones are dropped."""
    lines = (line.strip() for paragraph in paragraphs for line in paragraph.splitlines())
    for text in cut(line + "\n" for line in lines if line):
        if not text.isspace():
            yield Block(text.strip() + "\n", place)


def cut(chunks: Iterable[str]) -> Iterator[str]:
    """The same text, in pieces that each fit a block."""
    rest = ""
    with salvaging(chunks) as intact:
        for chunk in intact:
            rest += chunk
            start = 0
            while len(rest) - start > BLOCK_CHARACTERS:
                end = _block_end(rest, start)
                yield rest[start:end]
                start = end
            rest = rest[start:]
        if rest:
            yield rest


def _block_end(text: str, start: int) -> int:
    """After the last line end that fits, failing that the last space, failing that anywhere."""
    limit = start + BLOCK_CHARACTERS
    if text.startswith("\r\n", limit - 1):  # one line end, which must not count twice
        limit -= 1
    line_end = max(text.rfind("\n", start, limit), text.rfind("\r", start, limit))
    if line_end >= 0:
        return line_end + 1
    words = _TO_LAST_SPACE.match(text, start, limit)
    return words.end() if words else limit
