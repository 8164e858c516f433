"""A file compressed with xz."""

import lzma
from collections.abc import Iterator

from extractors.archives.compression import read_compressed
from extractors.source import Member, Source

STREAMS = True


def read(source: Source) -> Iterator[Member]:
    return read_compressed(source, lzma.open)
