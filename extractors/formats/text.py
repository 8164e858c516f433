"""Plain text, streamed and unchanged."""

from codecs import iterdecode
from collections.abc import Iterator
from functools import partial

from extractors.blocks import BLOCK_CHARACTERS, Block
from extractors.source import Source
from extractors.text.lines import numbered_blocks

STREAMS = True


def read(source: Source) -> Iterator[Block]:
    chunks = iter(partial(source.file.read, BLOCK_CHARACTERS), b"")
    return numbered_blocks(iterdecode(chunks, source.encoding, errors="replace"))
