"""Builds the drive's tree of folders, with what each holds at any depth."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, takewhile
from typing import Any

from dbs.index.records import DISMISSED, UNREAD
from dbs.index.separators import separator_in
from scanner.report.listed_files import ListedFile
from scanner.sources.paths import folder_of

DENSE_FILES, DENSE_SHARE = 10, 0.3  # listed files from which a folder is dealt with as a whole
MOST_TILES = 12
MOST_STEPS = 5_000  # folders queued and opened; it keeps the map of any drive small


@dataclass(eq=False, slots=True)
class FolderTotals:
    path: str
    parent: "FolderTotals | None" = None
    children: list["FolderTotals"] = field(default_factory=list)
    tally: Counter[str] = field(default_factory=Counter)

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

    Of the listed files, it also has each level, `open` and `risk`.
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
            tally = self._folders[entry.file.folder].tally
            tally["listed"] += 1
            tally[entry.file.level] += 1
            tally["open"] += entry.is_open
            tally["risk"] += round(entry.risk)
        for folder in sorted(self._folders.values(), key=lambda each: -len(each.path)):
            if folder.parent:
                folder.parent.tally.update(folder.tally)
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

    def map(self) -> dict[str, Any]:
        """Give the map's nested tiles, opening the riskiest folders until there are enough."""
        top, order = _tile(self.root.path, self.root.tally), count()
        waiting = [(0, next(order), self.root, top)]
        while waiting and next(order) < MOST_STEPS:
            *_, folder, tile = heapq.heappop(waiting)
            children = sorted(folder.children, key=_urgency)
            shown, others = children[:MOST_TILES], children[MOST_TILES:]
            for child in map(FolderTotals.only_branch, shown):
                name = child.path.removeprefix(folder.path).lstrip(separator_in(child.path))
                tile["tiles"].append(_tile(name, child.tally) | {"path": child.path})
                if child.children and any(
                    child.tally[key] for key in ("listed", UNREAD, DISMISSED)
                ):
                    heapq.heappush(
                        waiting, (-child.tally["risk"], next(order), child, tile["tiles"][-1])
                    )
            if others:
                tile["tiles"].append(_tile(f"{len(others):,} more", _sum(others)))
            if own := folder.tally - _sum(children):
                tile["tiles"].append(_tile("Files in no subfolder", own))
        return top | {"path": self.root.path}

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


def _urgency(folder: FolderTotals) -> tuple[int, int, int, str]:
    return -folder.tally["risk"], -folder.tally["listed"], -folder.tally["files"], folder.path


def _sum(folders: Iterable[FolderTotals]) -> Counter[str]:
    total: Counter[str] = Counter()
    for folder in folders:
        total.update(folder.tally)
    return total


def _tile(name: str, tally: Counter[str]) -> dict[str, Any]:
    counts = {
        key: tally[key] for key in ("files", "listed", "high", "medium", "open", UNREAD, DISMISSED)
    }
    return {"name": name, **counts, "tiles": []}
