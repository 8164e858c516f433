"""Plain text, streamed and unchanged."""

from codecs import iterdecode
from collections.abc import Iterator
from functools import partial

from extractors.blocks import BLOCK_CHARACTERS, Block, Gap
from extractors.source import Source
from extractors.text.lines import numbered_blocks
from extractors.text.noise import with_noise_noted

STREAMS = True


def read(source: Source) -> Iterator[Block | Gap]:
    chunks = iter(partial(source.file.read, BLOCK_CHARACTERS), b"")
    return with_noise_noted(numbered_blocks(iterdecode(chunks, source.encoding, errors="replace")))
