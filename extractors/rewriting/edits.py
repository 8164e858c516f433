"""Edits, and the callback that decides them."""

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
