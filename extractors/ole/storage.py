"""A folder of streams in an OLE container."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from olefile.olefile import STGTY_STORAGE, STGTY_STREAM, OleFileIO

from extractors.failures import damaged
from extractors.limits import MAX_IN_MEMORY_BYTES, too_many_bytes
from extractors.source import Source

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
        entry = self._entry.kids_dict.get(name.lower())
        if entry is None or not entry.size:
            return b""
        if entry.size <= self._source.size:
            self._source.budget.spend_bytes(entry.size)  # streams may share their sectors
            # openstream() would search the folder again for each of a message's many streams.
            data: bytes = self._container._open(entry.isectStart, entry.size).read()
            if len(data) == entry.size:
                return data
        raise damaged()

    def tree(self) -> Tree:
        streams: Tree = {name: self.read(name) for name in self.stream_names()}
        return streams | {storage.name: storage.tree() for storage in self.storages()}
