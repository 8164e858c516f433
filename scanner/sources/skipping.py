"""Decides what a listing skips: snapshots, quarantines, lock files and what is excluded."""

import os
import re
from collections.abc import Iterable
from enum import StrEnum
from fnmatch import translate
from functools import partial
from pathlib import PurePath, PurePosixPath

from dbs.index.separators import URL_ROOT, separator_in
from scanner.sources.paths import name_of, parents

SNAPSHOT_NAME = re.compile(r"[.~#]snapshot|\.snapshots|\.zfs|@Recently-Snapshot|@GMT-\d.*", re.I)
QUARANTINE_PREFIX = ".drivesift-quarantine-"  # and the number of the account that owns it
LOCK_FILE_NAME = re.compile(r"~\$.*|\.~lock\..*#")
LONGEST_LOCK_FILE = 1024  # bytes; anything longer is a document with such a name


class Skip(StrEnum):
    """Why a listing leaves out a file or folder."""

    EXCLUDED = "excluded"
    SNAPSHOT = "a snapshot folder"
    QUARANTINE = "a quarantine"
    LOCK_FILE = "an Office lock file"
    LOOP = "a folder mounted inside itself"


class Skipping:
    """Gives the reason for skipping a file or folder below one root, if there is one.

    >>> skipping = Skipping("/share", ["*.bak", "it/builds/"])
    >>> skipping.why_folder("/share/it/builds"), skipping.why_folder("/share/builds")
    (<Skip.EXCLUDED: 'excluded'>, None)
    """

    def __init__(self, root: str, globs: Iterable[str] = ()) -> None:
        separator = separator_in(root)
        self._start = len(root.rstrip(separator))
        self._has_globs = bool(globs := list(globs))
        urls = [glob.rstrip("/") for glob in globs if URL_ROOT.match(glob)]
        flavour = PurePosixPath if separator == "/" else PurePath
        plain = [flavour(glob) for glob in globs if not URL_ROOT.match(glob)]
        any_of = partial(_any_of, ignores_case=os.name == "nt" or root.startswith("smb://"))
        self._of_names = any_of(glob.name for glob in plain if len(glob.parts) == 1)
        paths = [glob for glob in plain if len(glob.parts) > 1]
        self._of_whole_paths = any_of([*urls, *(str(g) for g in paths if g.is_absolute())])
        # "**/x" also stands for an "x" in the root itself.
        self._of_paths_below = any_of(
            str(glob if glob.parts[0] == "**" else separator / glob) for glob in paths
        )

    def why_folder(self, path: str) -> Skip | None:
        if (name := name_of(path)).startswith(QUARANTINE_PREFIX):
            return Skip.QUARANTINE
        return Skip.SNAPSHOT if SNAPSHOT_NAME.fullmatch(name) else self._why_excluded(path, name)

    def why_file(self, path: str, size: int) -> Skip | None:
        name = name_of(path)
        is_lock = size <= LONGEST_LOCK_FILE and LOCK_FILE_NAME.fullmatch(name)
        return Skip.LOCK_FILE if is_lock else self._why_excluded(path, name)

    def hides(self, path: str, size: int | None) -> bool:
        """Tell whether a listing would skip this file or, without a size, this folder."""
        folders = [*parents(path), *([path] if size is None else [])]
        is_below = any(self.why_folder(each) for each in folders if len(each) > self._start + 1)
        return is_below or (size is not None and bool(self.why_file(path, size)))

    def _why_excluded(self, path: str, name: str) -> Skip | None:
        is_excluded = self._has_globs and (
            self._of_names.match(name)
            or self._of_whole_paths.match(path)
            or self._of_paths_below.match(path, self._start)
        )
        return Skip.EXCLUDED if is_excluded else None


def _any_of(globs: Iterable[str], ignores_case: bool) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, globs)) or "(?!)", re.I if ignores_case else 0)
