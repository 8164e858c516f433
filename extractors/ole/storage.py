"""A folder of streams in an OLE container."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import IO, Any, Self

from olefile.olefile import STGTY_STORAGE, STGTY_STREAM, OleFileIO

from extractors.archives.streams import seekable_file_of
from extractors.failures import damaged
from extractors.limits import MAX_IN_MEMORY_BYTES, MIB, too_many_bytes
from extractors.source import Source

LONG_STREAM_BYTES = MIB
_RUN_BYTES = 1 << 16

Tree = dict[str, "bytes | Tree"]


@dataclass(frozen=True, slots=True)
class Storage:
    """Names are matched in any case, as Windows does."""

    _source: Source
    _container: Any  # olefile's stubs lack what is used here
    _entry: Any

    @classmethod
    def root(cls, source: Source) -> Self:
        if source.size > MAX_IN_MEMORY_BYTES:
            raise too_many_bytes(MAX_IN_MEMORY_BYTES)
        container = OleFileIO(source.file)
        return cls(source, container, container.root)

    @property
    def name(self) -> str:
        return str(self._entry.name)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entry.kids_dict

    def stream_names(self) -> list[str]:
        return [kid.name for kid in self._entry.kids if kid.entry_type == STGTY_STREAM]

    def storages(self, prefix: str = "") -> Iterator["Storage"]:
        for kid in self._entry.kids:
            if kid.entry_type == STGTY_STORAGE and kid.name.lower().startswith(prefix.lower()):
                yield Storage(self._source, self._container, kid)

    def read(self, name: str) -> bytes:
        """A stream's bytes, or none if there is no such stream."""
        return self.open(name).read(self.size(name))

    def size(self, name: str) -> int:
        entry = self._entry.kids_dict.get(name.lower())
        return 0 if entry is None else int(entry.size)

    def open(self, name: str) -> IO[bytes]:
        """Give a stream, which stays in the file if it is long. It is empty if it is missing."""
        if not (size := self.size(name)):
            return BytesIO()
        if size > self._source.size:
            raise damaged()
        self._source.budget.spend_bytes(size)  # streams may share their sectors
        first = self._entry.kids_dict[name.lower()].isectStart
        if size > LONG_STREAM_BYTES:
            return self._long_stream(first, size)
        # openstream() would search the folder again for each of a message's many streams.
        data: bytes = self._container._open(first, size).read()
        if len(data) != size:
            raise damaged()
        return BytesIO(data)

    def _long_stream(self, sector: int, size: int) -> IO[bytes]:
        """olefile would hold it twice over."""
        step, file = self._container.sectorsize, self._source.file
        starts, sizes = array("q"), array("q")  # of the runs of adjacent sectors
        for done in range(0, size, step):
            start, length = (sector + 1) * step, min(step, size - done)
            if start + length > self._source.size:
                raise damaged()
            if starts and start == starts[-1] + sizes[-1] and sizes[-1] < _RUN_BYTES:
                sizes[-1] += length
            else:
                starts.append(start)
                sizes.append(length)
            sector = self._container.fat[sector]

        def run(number: int) -> bytes:
            file.seek(starts[number])
            return file.read(sizes[number])

        return seekable_file_of(run, sizes)

    def tree(self) -> Tree:
        streams: Tree = {name: self.read(name) for name in self.stream_names()}
        return streams | {storage.name: storage.tree() for storage in self.storages()}
