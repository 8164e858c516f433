"""What all the methods of `Index` share: its settings, and the spelling of paths."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import sqlalchemy as sa

from dbs.index.files import known_of
from dbs.index.path_lists import not_indexed
from scanner.database import (
    as_indexed,
    keyed_index,
    read_index,
)
from scanner.display import unescaped
from scanner.errors import UsageError
from scanner.keys import Key
from scanner.settings import Settings, StrPath
from scanner.sources.paths import real_path, stored_path

if TYPE_CHECKING:
    from scanner.selection import Selection
    from scanner.sources.protocol import Source

Paths = StrPath | Iterable[StrPath]
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class IndexBase:
    def __init__(self, settings: Settings | None = None, *, source: Source | None = None) -> None:
        if not isinstance(settings, Settings | None):
            raise TypeError("an Index takes settings, as in Index(Settings(db='audit.db'))")
        self.settings, self._source = settings or Settings(), source

    def __repr__(self) -> str:
        return f"<Index at {self.settings.db}>"

    def _located(self, selection: Selection | None) -> Selection:
        """Give a selection with its folders spelt as the index has them."""
        from scanner.selection import Selection

        selection = selection or Selection()
        stored = self._stored(selection.folders) if selection.folders else []
        return replace(selection, folders=list(map(real_path, stored)))

    def _stored(self, paths: Paths) -> list[str]:
        """Spell paths as the index does. The drive is asked only about those that it lacks."""
        if "" in (given := [os.fspath(path) for path in listed(paths)]):  # as if it were "."
            raise UsageError("give no empty path")
        storable = [path for path in given if not UNSTORABLE.search(path)]
        # Only a key in a bucket is stored with a separator at its end.
        tidy = [path for path in storable if not path.endswith(("/", os.sep))]
        with read_index(self.settings.db) as connection:
            known = set(tidy).difference(not_indexed(connection, tidy))
            known.update(known_of(connection, set(storable) - known))
            # A list or a terminal shows a name's control characters as escapes.
            shown = {unescaped(path): path for path in storable if path not in known}
            meant = {shown[path]: path for path in known_of(connection, shown)}
        others = [path for path in given if path not in known and path not in meant]
        known.update(meant.values())
        return [*sorted(known), *map(stored_path, self._resolved(others) if others else ())]

    def _resolved(self, paths: Iterable[StrPath]) -> list[str]:
        """Follow any links. By default no process starts, so a script needs no main guard."""
        from scanner.sources.routing import Router

        source = self._source or Router(self.settings, may_hang=True)
        try:
            with closing(source):
                return [as_indexed(self.settings.db, source.resolve(path)) for path in paths]
        except ValueError:
            raise UsageError("a path holds a NUL character") from None

    @contextmanager
    def _transaction(self) -> Iterator[tuple[sa.Connection, Key]]:
        with keyed_index(self.settings) as (engine, key), engine.begin() as connection:
            yield connection, key


def listed(paths: Paths) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)
