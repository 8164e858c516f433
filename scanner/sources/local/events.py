"""Follows the changes below a local root, and notices those for which no event is sent."""

import os
import sys
import time
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress

from extractors.disk import unlimited
from scanner.settings import Watching
from scanner.sources.local import mounts
from scanner.sources.local.folder_identity import folder_identity
from scanner.sources.local.helper_process import HelperProcess, announce
from scanner.sources.local.listener import Listener
from scanner.sources.paths import is_within, parents
from scanner.sources.protocol import Events, Sign
from scanner.sources.skipping import Skipping

ACLS = ("system.posix_acl_access", "system.nfs4_acl", "system.cifs_acl", "security.NTACL")


class LocalEvents(Events):
    """Keeps a listener running for a root, and starts a new one when the root is replaced."""

    def __init__(
        self, helper: HelperProcess, root: str, skipping: Skipping, settings: Watching
    ) -> None:
        self._helper, self._root, self._skipping, self._settings = helper, root, skipping, settings
        self._listener: Listener | None = None
        self._outages: Collection[str] = ()
        self._identities: object = None  # of the root, and of the mounts below it
        self._permissions_above: object = None
        self._is_hung_in_part = self._needs_rescan = False
        self._refusal, self._restarted_at = "", 0.0

    @property
    def why_polled(self) -> str | None:
        for mount, kind in mounts.mounts_of(self._root).items():
            if not mounts.sends_events(kind):
                return f"{mount} is {kind}, which does not announce others' changes"
        listener = self._listener
        if refusal := self._refusal or (listener and listener.refusal):
            return f"events cannot be had: {refusal}"
        if self._is_hung_in_part:
            return "a part of it does not answer"
        if listener and not listener.is_ready:
            return "watches are still being set"
        if listener and not listener.hears_all:
            return "the limit on watches is reached"
        return None

    def is_interrupted(self) -> bool:
        mounts.refresh_mount_table()
        below = (at for at in mounts.mounts_of(self._root) if is_within(at, self._root))
        places = [self._root, *(at for at in below if not self._skipping.hides(at, None))]
        before, self._identities = self._identities, self._helper.call(_identities, places)
        above = self._helper.call(_permissions_above, self._root)
        if above != self._permissions_above:  # they decide who can read all that is below
            self._permissions_above, self._needs_rescan = above, True
        if self._listener and self._listener.has_died:
            self.close()
            return True
        if before == self._identities and self._is_time_to_ask_for_watches():
            self.restart(self._outages)
        return before != self._identities

    def restart(self, outages: Collection[str]) -> None:
        self._outages, self._restarted_at, self._refusal = outages, time.monotonic(), ""
        self._needs_rescan = True
        is_lost = self._root in outages
        self._is_hung_in_part = not is_lost and any(map(self._helper.stalls.covers, outages))
        if self._is_hung_in_part:  # setting new watches would go into that part
            return
        self.close()
        if not (is_lost or self._settings.poll) and _sends_events(self._root):
            try:
                self._listener = Listener(self._root)
            except OSError as error:
                self._refusal = str(error)

    def hears(self, path: str) -> bool:
        return bool(self._listener and self._listener.is_ready) and _sends_events(path)

    def take(self) -> Iterator[tuple[str, Sign]]:
        if self._needs_rescan:
            self._needs_rescan = False
            yield self._root, Sign.RESCAN
        if self._listener:
            yield from self._listener.take()

    def close(self) -> None:
        if self._listener:
            self._listener.close()
            self._listener = None

    def _is_time_to_ask_for_watches(self) -> bool:
        """Tell whether to try again after a refusal, since the limit may have been raised."""
        is_short = bool(self._refusal or (self._listener and not self._listener.hears_all))
        return is_short and time.monotonic() - self._restarted_at > self._settings.walk


def _sends_events(path: str) -> bool:
    return mounts.sends_events(mounts.file_system(path))


def _identities(places: list[str]) -> list[tuple[object, ...]]:
    """Give a value that changes when one of these places becomes another folder."""
    return [(at, s.st_dev, s.st_ino, folder_identity(at)) for at, s in _statuses(places)]


def _permissions_above(root: str) -> list[tuple[int, ...]]:
    return [
        (s.st_mode, s.st_uid, s.st_gid, _acl_checksum(at)) for at, s in _statuses(parents(root))
    ]


def _statuses(paths: list[str]) -> Iterator[tuple[str, os.stat_result]]:
    for path in paths:
        with suppress(OSError):
            announce(path)
            yield path, os.lstat(unlimited(path))


def _acl_checksum(path: str) -> int:
    checksum = 0
    if sys.platform == "linux":
        for name in ACLS:
            with suppress(OSError):
                checksum = zlib.crc32(os.getxattr(path, name, follow_symlinks=False), checksum)
    return checksum
