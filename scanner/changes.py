"""Compares the drive with the index: what must be read, and what has gone."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import sqlalchemy as sa

from dbs.index import files
from scanner.walk import Entry, describe_entry, stored_path, walk


@dataclass
class Changes:
    detection: str  # a file read with any other detection is read again
    ignored: set[str]
    to_read: list[Entry] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    unchanged: int = 0
    unlisted: dict[str, str] = field(default_factory=dict)  # why, by folder

    def stamp(self, entry: Entry) -> str:
        return f"{entry.size} {entry.modified_ns} {entry.changed_ns} {self.detection}"

    def survey(self, engine: sa.Engine, root: Path, on_folder: Callable[[int], None]) -> None:
        def known_in(folder: str) -> dict[str, str | None]:
            with engine.begin() as connection:
                return files.stamps_in(connection, folder)

        with engine.begin() as connection:
            unseen = set(files.folders_under(connection, stored_path(root)))
        if not root.is_dir():
            self._compare([describe_entry(root)], known_in(stored_path(root.parent)))
            return
        for listing in walk(str(root)):
            folder = stored_path(listing.folder)
            if listing.error:
                self.unlisted[folder] = listing.error
                continue
            unseen.discard(folder)
            self.gone += self._compare(listing.entries, known_in(folder))
            on_folder(len(listing.entries))
        for folder in unseen:
            if not any(str(above) in self.unlisted for above in (folder, *Path(folder).parents)):
                self.gone += known_in(folder)

    def _compare(self, entries: list[Entry], known: dict[str, str | None]) -> list[str]:
        """Note each entry as unchanged or to be read. Returns the known paths that are left."""
        for entry in entries:
            if entry.path in self.ignored:
                continue
            if known.pop(stored_path(entry.path), None) == self.stamp(entry):
                self.unchanged += 1
            else:
                self.to_read.append(entry)
        return list(known)
