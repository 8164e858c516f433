"""Gives each paragraph of a word processor's body a place, since such a file has no pages."""

from collections import deque
from collections.abc import Iterable, Iterator

from extractors.blocks import Block, Paragraph, Place
from extractors.text.lines import cut

HEADING_MARK = "\n"  # begins a heading; other paragraphs come stripped
HEADING_WORDS = 8


class Outline:
    """Counts the headings of one body, and the paragraphs with text since the last of them.

    >>> [block] = Outline().blocks(["Dear all", HEADING_MARK + "Pay", "One", "Two"], Place())
    >>> [each.spot for each in block.paragraphs]
    ['paragraph 1', 'heading 1', 'paragraph 1 under heading 1', 'paragraph 2 under heading 1']
    """

    def __init__(self) -> None:
        self._last = Paragraph(0, "", 0)

    def blocks(self, paragraphs: Iterable[str], place: Place) -> Iterator[Block]:
        """Give the text that `prose_blocks` would, with the paragraph of each line."""
        waiting: deque[Paragraph] = deque()  # of the lines that have not yet ended in a block
        for piece in cut(self._lines(paragraphs, waiting)):
            of_lines = [waiting.popleft() for _ in range(piece.count("\n"))]
            if not piece.endswith("\n"):
                of_lines.append(waiting[0])
            if text := piece.strip():
                skipped = piece.count("\n", 0, piece.index(text[0]))
                yield Block(text + "\n", place, paragraphs=of_lines[skipped:])

    def _lines(self, paragraphs: Iterable[str], waiting: deque[Paragraph]) -> Iterator[str]:
        for text in paragraphs:
            heading, words, number = self._last
            if text.startswith(HEADING_MARK):
                words = " ".join(text.split(maxsplit=HEADING_WORDS)[:HEADING_WORDS])
                self._last = Paragraph(heading + 1, words, 0)
            else:
                self._last = Paragraph(heading, words, number + 1)
            for line in filter(None, map(str.strip, text.splitlines())):
                waiting.append(self._last)
                yield line + "\n"
