"""A zlib stream, as programs store in databases and send in Base64."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from io import BufferedIOBase
from typing import IO, cast

from extractors.archives.compression import read_compressed
from extractors.archives.streams import CHUNK_BYTES, stream_of
from extractors.failures import damaged
from extractors.source import Member, Source

STREAMS = True


def read(source: Source) -> Iterator[Member]:
    return read_compressed(
        replace(source, name="content"),
        lambda file: cast(BufferedIOBase, stream_of(_inflated(file))),
    )


def _inflated(file: IO[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    while not inflater.eof:
        packed = inflater.unconsumed_tail or file.read(CHUNK_BYTES // 4)
        if chunk := inflater.decompress(packed, CHUNK_BYTES):
            yield chunk
        elif not packed:
            raise damaged()
    if (inflater.unused_data + file.read(CHUNK_BYTES)).strip(b"\0\r\n"):  # more than padding
        raise damaged()
