"""Plain text, with its encoding and line ends."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from extractors.blocks import Block, Gap
from extractors.formats.text import read
from extractors.rewriting.copying import Rewritten
from extractors.rewriting.edits import Editor, apply_edits, with_edits
from extractors.rewriting.encoding import own_encoding, write_encoded
from extractors.source import Source


def write(source: Source, out: BinaryIO, editor: Editor) -> Rewritten:
    encoding = own_encoding(source)
    gaps: list[Gap] = []
    blocks = _blocks(read(source), gaps)
    edited = (apply_edits(block.text, edits) for block, edits in with_edits(blocks, editor))
    write_encoded(edited, out, *encoding)
    return Rewritten(None, tuple(gaps))


def _blocks(items: Iterable[Block | Gap], gaps: list[Gap]) -> Iterator[Block]:
    for item in items:
        if isinstance(item, Gap):
            gaps.append(item)
        else:
            yield item
