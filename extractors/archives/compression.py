"""A single compressed file, whose size shows only as it is unpacked."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from io import BufferedIOBase
from typing import IO

from extractors.archives.streams import CHUNK_BYTES, stream_of
from extractors.failures import salvaging
from extractors.limits import Budget
from extractors.source import Member, Source

Decompressor = Callable[[IO[bytes]], BufferedIOBase]

COMPRESSED_FORMATS = frozenset({"gzip", "bz2", "xz"})  # each names its one member after itself

_READ_AHEAD_BYTES = 1 << 17  # the most that a decompressor has read and not yet unpacked
_ENDING = re.compile(r"\.(t?)(?:gz|gzip|bz2?|xz)$", re.IGNORECASE)


def read_compressed(source: Source, decompressor: Decompressor) -> Iterator[Member]:
    yield Member(_inner_name(source.name), None, lambda: stream_of(_chunks(source, decompressor)))


def _chunks(source: Source, decompressor: Decompressor) -> Iterator[bytes]:
    """What unpacks out of proportion is held back, so that a bomb is refused and never scanned.

    Measured against the part read so far, a large bomb is stopped as soon as a small one.
    """
    held: list[bytes] = []
    unpacked = passed_on = 0
    with (
        decompressor(source.file) as file,
        salvaging(iter(partial(file.read1, CHUNK_BYTES), b"")) as intact,
    ):
        for chunk in intact:
            held.append(chunk)
            unpacked += len(chunk)
            Budget(source.file.tell()).check_bytes(unpacked)
            source.budget.check_bytes(unpacked - passed_on)
            is_plausible = Budget(source.file.tell() - _READ_AHEAD_BYTES).is_in_proportion(unpacked)
            if is_plausible and source.budget.is_in_proportion(unpacked - passed_on):
                yield from held
                held, passed_on = [], unpacked
        yield from held


def _inner_name(name: str) -> str:
    """
    >>> _inner_name("old/staff.csv.gz"), _inner_name("backup.tgz")
    ('staff.csv', 'backup.tar')
    """
    return _ENDING.sub(lambda ending: ".tar" if ending[1] else "", name.rpartition("/")[2])
