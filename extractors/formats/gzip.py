"""A file compressed with gzip."""

import gzip
from collections.abc import Iterator

from extractors.archives.compression import read_compressed
from extractors.source import Member, Source

STREAMS = True


def read(source: Source) -> Iterator[Member]:
    return read_compressed(source, gzip.open)
