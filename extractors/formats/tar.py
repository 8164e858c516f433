"""TAR archives. Links and devices hold no data, and are passed over."""

import tarfile
from collections.abc import Iterator
from functools import partial
from typing import IO, Self

from extractors.archives.zip_entries import is_finder_metadata
from extractors.failures import damaged
from extractors.source import Member, Source

STREAMS = True


class _StrictEntry(tarfile.TarInfo):
    """tarfile takes a cut or damaged header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":  # the true end; its class is private
                raise
            raise damaged() from error


def read(source: Source) -> Iterator[Member]:
    with tarfile.TarFile(fileobj=source.file, tarinfo=_StrictEntry, encoding="utf-8") as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or memory grows with them
            if entry.isfile() and not is_finder_metadata(entry.name):
                yield Member(entry.name, entry.size, partial(_open, archive, entry))


def _open(archive: tarfile.TarFile, entry: tarfile.TarInfo) -> IO[bytes]:
    if file := archive.extractfile(entry):
        return file
    raise damaged()
