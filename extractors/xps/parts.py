"""The parts of an XPS package, which a printer driver may have stored in pieces."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import IO

from extractors.archives.streams import CHUNK_BYTES, stream_of
from extractors.ooxml.package import Package
from extractors.source import Member

_PIECE = re.compile(r"/\[\d+\](\.last)?\.piece$")
_NUMBER = re.compile(r"\d+")
_MAX_DIGITS = 10


class Parts:
    """Lists the parts in the order of the numbers in their names, which is that of the pages."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._pieces: defaultdict[str, list[str]] = defaultdict(list)
        for entry in sorted(package.unclaimed_parts(), key=_with_padded_numbers):
            self._pieces[_PIECE.sub("", entry)].append(entry)
        self.names = list(self._pieces)

    def open(self, name: str) -> IO[bytes]:
        return stream_of(self._chunks(name))

    def member(self, name: str) -> Member:
        return Member(name, None, partial(self.open, name), inline=True)

    def _chunks(self, name: str) -> Iterator[bytes]:
        for piece in self._pieces[name]:
            with self._package.open(piece) as file:
                yield from iter(partial(file.read, CHUNK_BYTES), b"")


def _with_padded_numbers(name: str) -> str:
    return _NUMBER.sub(lambda number: number[0].zfill(_MAX_DIGITS), name)
