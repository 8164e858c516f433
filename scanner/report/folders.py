"""Builds the drive's tree of folders, with what each holds at any depth."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from dbs.index.records import DISMISSED, UNREAD
from scanner.display import printable
from scanner.report.listed_files import ListedFile
from scanner.sources.paths import folder_of

DENSE_FILES, DENSE_SHARE = 10, 0.3  # listed files from which a folder is dealt with as a whole
MAPPED = ("files", "listed", "high", "medium", "open", UNREAD, DISMISSED)


@dataclass(eq=False, slots=True)
class FolderTotals:
    path: str
    parent: "FolderTotals | None" = None
    children: list["FolderTotals"] = field(default_factory=list)
    tally: Counter[str] = field(default_factory=Counter)
    risk: float = 0

    def upwards(self) -> Iterator["FolderTotals"]:
        folder: FolderTotals | None = self
        while folder:
            yield folder
            folder = folder.parent

    def only_branch(self) -> "FolderTotals":
        """Give the deepest folder that holds all that this one does."""
        folder = self
        while (
            len(folder.children) == 1 and folder.children[0].tally["files"] == self.tally["files"]
        ):
            folder = folder.children[0]
        return folder


class FolderTree:
    """The folders, each with a tally of `files`, `unread`, `dismissed` and `listed`.

    Of the listed files, it also has `high`, `medium` and `open`.
    """

    def __init__(
        self, levels: Iterable[tuple[str, str, int]], entries: Iterable[ListedFile]
    ) -> None:
        self._folders = {"": FolderTotals("")}  # above all drives
        for path, level, files in levels:
            tally = self._at(path).tally
            tally["files"] += files
            if level in (UNREAD, DISMISSED):
                tally[level] += files
        for entry in entries:
            folder = self._folders[entry.file.folder]
            folder.tally["listed"] += 1
            folder.tally[entry.file.level] += entry.is_flagged
            folder.tally["open"] += entry.is_open
            folder.risk += entry.risk
        for folder in sorted(self._folders.values(), key=lambda each: -len(each.path)):
            if folder.parent:
                folder.parent.tally.update(folder.tally)
                folder.parent.risk += folder.risk
        self.root = self._folders[""].only_branch()

    def folder(self, path: str) -> FolderTotals:
        return self._folders[path]

    def home_of(self, path: str) -> FolderTotals:
        """Give the highest dense folder around this one, short of the root; or else the highest."""
        around = list(takewhile(lambda each: each is not self.root, self._folders[path].upwards()))
        dense = [
            folder
            for folder in around
            if folder.tally["listed"] >= max(DENSE_FILES, DENSE_SHARE * folder.tally["files"])
        ]
        return (dense or around or [self.root])[-1]

    def riskiest(self, most: int) -> list[FolderTotals]:
        """Give the folders directly in the root that hold any risk, the greatest first."""
        risky = (each.only_branch() for each in self.root.children if each.risk)
        return sorted(risky, key=lambda each: (-each.risk, each.path))[:most]

    def rows(self) -> Iterator[list[Any]]:
        """Give every folder after its parent: that one's number, the rest of its path, its counts.

        A folder that holds nothing but one other is left out.
        """
        waiting = [(self.root, -1, "")]
        for number, (folder, parent, above) in enumerate(waiting):
            counts = (folder.tally[key] for key in MAPPED)
            yield [
                parent,
                printable(folder.path.removeprefix(above)),
                *counts,
                round(folder.risk, 2),
            ]
            children = sorted(folder.children, key=lambda each: each.path)
            waiting.extend((child.only_branch(), number, folder.path) for child in children)

    def _at(self, path: str) -> FolderTotals:
        missing = []
        while path not in self._folders:
            missing.append(path)
            above = folder_of(path)
            path = "" if above == path else above
        folder = self._folders[path]
        for path in reversed(missing):
            child = self._folders[path] = FolderTotals(path, folder)
            folder.children.append(child)
            folder = child
        return folder
