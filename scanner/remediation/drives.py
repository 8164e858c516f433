"""Holds what planning and fixing both work with: the index, and a writer for each machine."""

import sys
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, cast

import sqlalchemy as sa

from scanner.errors import UsageError
from scanner.keys import Key
from scanner.remediation.writer import Writer
from scanner.settings import Settings
from scanner.sources.routing import Router
from scanner.sources.urls import scheme_of, split_url

if TYPE_CHECKING:
    from scanner.sources.smb.source import SmbSource


@dataclass(frozen=True)
class Drives:
    """Lasts for one command."""

    settings: Settings
    engine: sa.Engine
    key: Key
    source: Router
    _writers: dict[str, Writer] = field(default_factory=dict)  # by server, and "" for this machine

    def writer(self, path: str) -> Writer:
        place = split_url(path).place if scheme_of(path) else ""
        if place not in self._writers:
            self._writers[place] = self._new_writer(place)
        return self._writers[place]

    def _new_writer(self, place: str) -> Writer:
        if scheme_of(place) == "smb":
            source = cast("SmbSource", self.source.source_of(place))  # which may lack its extra
            from scanner.remediation.smb import SmbWriter

            return SmbWriter(source, place)
        if place:
            raise UsageError(
                f"fix cannot change {place}: an object cannot be moved, so it could not be put "
                "back exactly. Use the bucket's policy or lifecycle rules, or choose other files"
            )
        if sys.platform != "linux":
            raise UsageError("fix changes local files only on Linux: scan and fix them as smb://")
        from scanner.remediation.local import LocalWriter

        return LocalWriter()
