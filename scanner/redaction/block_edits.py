"""Works out the edits for each block of text that a rewriter asks about."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise, tee

from extractors import BLOCK_CHARACTERS, Block
from extractors.rewriting import Edit, Editor, merged

LINE = re.compile(r"[^\r\n]+")
OVERLAP = 500  # characters of the next block, into which a value may run


def block_edits(
    blocks: Iterable[Block], edits_of: Callable[[str], Iterable[Edit]], of_encoded: Editor
) -> Iterator[list[Edit]]:
    """Yield for each block the edits of its plain text and of its encoded stretches."""
    plain, encoded = tee(blocks)
    for own, others in zip(_plain_edits(plain, edits_of), of_encoded(encoded), strict=True):
        yield merged([*own, *others]) if others else own


def _plain_edits(
    blocks: Iterable[Block], edits_of: Callable[[str], Iterable[Edit]]
) -> Iterator[list[Edit]]:
    """Yield each block's edits. Line ends stay, and a replacement goes in a value's first line."""
    carried: list[Edit] = []
    for block, following in pairwise(chain(blocks, [None])):
        assert block
        length, text = len(block.text), searched_text(block)
        if following and following.place == block.place and length > BLOCK_CHARACTERS // 2:
            text += searched_text(following)[:OVERLAP]
        reached = carried[-1].end if carried else 0
        own = (edit for edit in edits_of(text) if edit.start < length and edit.end > reached)
        edits = [*carried, *(piece for edit in own for piece in _by_line(edit, text, reached))]
        carried = [
            Edit(max(start - length, 0), end - length, "")
            for start, end, _ in edits
            if end > length
        ]
        yield [edit._replace(end=min(edit.end, length)) for edit in edits if edit.start < length]


def searched_text(block: Block) -> str:
    """Return a block's text with rows joined by tabs, so that no value runs over two rows."""
    return block.text if block.headers is None else block.text.replace("\n", "\t")


def _by_line(edit: Edit, text: str, earliest: int) -> Iterator[Edit]:
    for number, line in enumerate(LINE.finditer(text, max(edit.start, earliest), edit.end)):
        yield Edit(*line.span(), "" if number else edit.replacement)
