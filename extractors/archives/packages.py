"""The ZIP package of an OpenDocument file or an EPUB book."""

import re
from collections.abc import Iterator
from typing import IO
from zipfile import ZipFile

from extractors.archives.zip_entries import as_member, open_entry
from extractors.limits import MAX_MARKUP_BYTES, too_many_bytes
from extractors.source import Member, Source


class Package:
    """Remembers which entries are still unread, so that none is forgotten."""

    def __init__(self, source: Source) -> None:
        self._archive = ZipFile(source.file)
        self.budget = source.budget
        self.unread = {name for name in self._archive.namelist() if not name.endswith("/")}

    def open(self, name: str) -> IO[bytes]:
        self.unread.discard(name)
        entry = self._archive.getinfo(name)
        self.budget.spend_bytes(entry.file_size)
        return open_entry(self._archive, entry)

    def open_whole(self, name: str) -> IO[bytes]:
        """An entry that is going to be held in memory."""
        if self._archive.getinfo(name).file_size > MAX_MARKUP_BYTES:
            self.unread.discard(name)
            raise too_many_bytes(MAX_MARKUP_BYTES)
        return self.open(name)

    def remaining_members(self, textless: re.Pattern[str]) -> Iterator[Member]:
        for name in sorted(self.unread):
            if not textless.fullmatch(name):
                yield as_member(self._archive, self._archive.getinfo(name), inline=True)
