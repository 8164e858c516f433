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
        beside_root = known_in(stored_path(root.parent))
        if not root.is_dir():
            self._sort_out([describe_entry(root)], beside_root)
        elif stored_path(root) in beside_root:  # it used to be a file
            self.gone.append(stored_path(root))
        for listing in walk(str(root)) if root.is_dir() else ():
            folder = stored_path(listing.folder)
            if listing.error:
                self.unlisted[folder] = listing.error
                continue
            known = known_in(folder)
            self._sort_out(listing.entries, known)
            self.gone += known.keys() - {stored_path(entry.path) for entry in listing.entries}
            unseen.discard(folder)
            on_folder(len(listing.entries))
        for folder in unseen:
            if not any(str(above) in self.unlisted for above in (folder, *Path(folder).parents)):
                self.gone += known_in(folder)

    def _sort_out(self, entries: list[Entry], stamps: dict[str, str | None]) -> None:
        for entry in entries:
            if stamps.get(stored_path(entry.path)) == self.stamp(entry):
                self.unchanged += 1
            elif entry.path not in self.ignored:
                self.to_read.append(entry)
