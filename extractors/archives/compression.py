"""A single compressed file, whose size shows only as it is unpacked."""

import re
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from typing import IO

from extractors.archives.streams import CHUNK_BYTES, stream_of
from extractors.limits import Budget
from extractors.source import Member, Source

Decompressor = Callable[[IO[bytes]], BufferedIOBase]

_ENDING = re.compile(r"\.(t?)(?:gz|gzip|bz2?|xz)$", re.IGNORECASE)


def read_compressed(source: Source, decompressor: Decompressor) -> Iterator[Member]:
    yield Member(_inner_name(source.name), None, lambda: stream_of(_chunks(source, decompressor)))


def _chunks(source: Source, decompressor: Decompressor) -> Iterator[bytes]:
    with decompressor(source.file) as file:
        unpacked = 0
        while chunk := file.read1(CHUNK_BYTES):
            unpacked += len(chunk)
            # Measured against the part read so far, a large bomb is stopped as soon as a small one.
            Budget(source.file.tell()).spend_bytes(unpacked)
            yield chunk


def _inner_name(name: str) -> str:
    """
    >>> _inner_name("old/staff.csv.gz"), _inner_name("backup.tgz")
    ('staff.csv', 'backup.tar')
    """
    return _ENDING.sub(lambda ending: ".tar" if ending[1] else "", name.rpartition("/")[2])
