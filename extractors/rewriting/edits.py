"""Edits, and the callback that decides them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import tee
from typing import NamedTuple

from extractors.blocks import Block


class Edit(NamedTuple):
    """Offsets count the characters of one block's text."""

    start: int
    end: int
    replacement: str


# Given a document's blocks, answers with the edits of each in turn: ascending and not overlapping.
# It may read ahead as far as it likes; only the blocks that it has not yet answered are held.
Editor = Callable[[Iterable[Block]], Iterable[Sequence[Edit]]]


def with_edits(blocks: Iterable[Block], editor: Editor) -> Iterator[tuple[Block, Sequence[Edit]]]:
    shown, held = tee(blocks)
    return ((block, edits) for edits, block in zip(editor(shown), held, strict=True))


def merged(edits: Iterable[Edit]) -> list[Edit]:
    """Put edits in order. Of those that overlap, the first and longest stands for all.

    >>> merged([Edit(3, 9, "b"), Edit(0, 5, "a")])
    [Edit(start=0, end=9, replacement='a')]
    """
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda each: (each.start, -each.end, each)):
        if kept and edit.start < kept[-1].end:
            kept[-1] = kept[-1]._replace(end=max(edit.end, kept[-1].end))
        else:
            kept.append(edit)
    return kept


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """
    >>> apply_edits("Dear Jana,", [Edit(5, 9, "Eva")])
    'Dear Eva,'
    """
    pieces: list[str] = []
    position = 0
    for start, end, replacement in edits:
        pieces += text[position:start], replacement
        position = end
    return "".join(pieces) + text[position:]


def take_edits(edits: deque[Edit], block: range) -> list[Edit]:
    """Take the edits of one block. One that goes on leaves its rest, with no replacement."""
    own = []
    while edits and edits[0].start < block.stop:
        start, end, replacement = edits.popleft()
        own.append(Edit(start - block.start, min(end, block.stop) - block.start, replacement))
        if end > block.stop:
            edits.appendleft(Edit(block.stop, end, ""))
    return own


def edited_chunks(chunks: Iterable[str], edits: Iterable[Edit]) -> Iterator[str]:
    """Apply edits whose offsets count from the start of the first chunk."""
    waiting, end = deque(edits), 0
    for chunk in chunks:
        yield apply_edits(chunk, take_edits(waiting, range(end, end := end + len(chunk))))
