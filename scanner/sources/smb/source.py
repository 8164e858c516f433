"""Implements the Source protocol for `smb://` URLs."""

import os
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote

from scanner.settings import Settings, StrPath, Watching
from scanner.sources.access.directory import Directory
from scanner.sources.paths import is_within
from scanner.sources.protocol import Access, Entry, Events, Folder, Listing, Source
from scanner.sources.skipping import Skipping
from scanner.sources.smb import entries
from scanner.sources.smb.accounts import read_directory
from scanner.sources.smb.client import Client
from scanner.sources.smb.events import SmbEvents
from scanner.sources.smb.files import Files, SmbFile
from scanner.sources.smb.listing import Walk, in_steps, with_access_added
from scanner.sources.smb.logins import Logins
from scanner.sources.smb.rights import ServerRights
from scanner.sources.smb.servers import Servers
from scanner.sources.smb.shares import list_shares
from scanner.sources.smb.url_spelling import lower_case, parts_of, server_of, tidy_url
from scanner.sources.stalls import Stalls

SHARES_SECONDS, RIGHTS_SECONDS = 60, 10  # for which what a server has told is kept
# Administrative shares repeat whole disks, and the others are printers and pipes.
SHARE_KIND = 0xC000_00FF
PRINTER_DRIVERS = "print$"


class _InProcess:
    """What no other process can use, since it hangs on this one's connections."""

    def __init__(self, client: Client, reads_ahead: bool) -> None:
        self.pid, self.client, self.files = os.getpid(), client, Files(client, reads_ahead)
        self.rights: tuple[ServerRights, float] | None = None


class SmbSource(Source):
    """The shares of any number of servers."""

    def __init__(self, settings: Settings, stalls: Stalls) -> None:
        self.stalls = stalls
        self.should_stop: Callable[[], bool] = lambda: False
        self._logins, self._dfs_hosts = Logins(settings.credentials), settings.dfs_hosts
        self._samba_checks_folders = settings.access.samba_checks_folders
        self._reads_ahead = not settings.read_rate  # or more would be fetched than is counted
        self._main_pid: int | None = os.getpid()
        self._in_process: _InProcess | None = None
        self._shares: dict[str, tuple[list[str], float]] = {}  # by server, with when they were told
        self._links: set[str] = set()

    def __getstate__(self) -> dict[str, Any]:
        left_out = dict.fromkeys(["_main_pid", "_in_process", "should_stop"])
        return vars(self) | left_out | {"stalls": self.stalls.timeout}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, stalls=Stalls(state["stalls"], server_of), should_stop=bool)

    def resolve(self, path: StrPath, strict: bool = False) -> str:
        """Only with `strict` does it connect, and learn the letter case of folders and files."""
        url, user = tidy_url(path)
        server = server_of(url)
        self._logins.named[server] = self._logins.named.get(server) or user
        if not strict:
            return url
        if url == server:
            self._shares_of(server)
            return url
        try:
            entries.info_at(self.client, url)
        except OSError as error:  # a file manager gives URLs with escapes
            if (plain := tidy_url(unquote(url))[0]) == url or server_of(plain) != server:
                raise
            with suppress(OSError):
                return self.resolve(plain, strict)
            raise error from None
        return entries.spellings(self.client, [url])[url]

    def stat(self, paths: Sequence[str]) -> list[Entry | None]:
        return entries.files_at(self.client, paths)

    def missing(self, paths: Sequence[str]) -> list[str]:
        return entries.missing(self.client, paths)

    def prefetch(self, entries: Iterable[Entry]) -> None:
        self._here.files.prefetch(ahead := [*entries])
        self._recent_rights().prefetch(entry.path for entry in ahead if entry.is_known)

    def open(self, path: str) -> SmbFile:
        return self._here.files.open(path)

    def access(self, paths: Sequence[str]) -> list[Access | None]:
        here = self._here
        at_hand = {path: found for path in paths if (found := here.files.descriptor(path))}
        others = [path for path in paths if path not in at_hand]
        descriptors = at_hand | dict(zip(others, here.client.descriptors(others), strict=True))
        return self._recent_rights().access([(path, descriptors[path]) for path in paths])

    def accounts(self, realm: str, ids: Collection[str]) -> Directory | None:
        return read_directory(self.client, realm, ids) if self.client.is_known(realm) else None

    def folder(self, path: str) -> Folder:
        server = server_of(path)
        self._logins.check(server)  # our own session may outlive its password, but no worker's
        if path != server:
            return entries.folder_at(self.client, path)
        self.client.most_bytes(server)
        return Folder(is_empty=not self._shares_of(server))

    def mounts(self, root: str) -> list[str]:
        server, share, _ = parts_of(root)
        return [f"{server}/{share}"] if share else self._shares.get(server, ([], 0))[0]

    def events(self, root: str, skipping: Skipping, settings: Watching) -> Events:
        self.client.servers.waits_for_restart = False  # a watcher has other roots, and tries on
        return SmbEvents(self.client, root, partial(self._watched, root, skipping, settings))

    def close(self) -> None:
        if self._in_process and self._in_process.pid == os.getpid():
            self._in_process.client.servers.close()

    @property
    def _here(self) -> _InProcess:
        if not (self._in_process and self._in_process.pid == os.getpid()):
            is_main = self._main_pid == os.getpid()
            servers = Servers(self._logins, self.stalls, lambda: self.should_stop(), is_main)
            self._in_process = _InProcess(Client(servers, self._dfs_hosts), self._reads_ahead)
        return self._in_process

    @property
    def client(self) -> Client:
        return self._here.client

    def _recent_rights(self) -> ServerRights:
        here, now = self._here, time.monotonic()
        if not here.rights or now - here.rights[1] > RIGHTS_SECONDS:
            here.rights = self._new_rights(), now
        return here.rights[0]

    def _new_rights(self) -> ServerRights:
        return ServerRights(self.client, self._samba_checks_folders)

    def _shares_of(self, server: str) -> list[str]:
        if (
            server not in self._shares
            or time.monotonic() - self._shares[server][1] > SHARES_SECONDS
        ):
            shares = list_shares(self.client, server)
            names = {lower_case(each.name) for each in shares if not each.type & SHARE_KIND}
            urls = [f"{server}/{name}" for name in sorted(names - {PRINTER_DRIVERS})]
            self._shares[server] = urls, time.monotonic()
        return self._shares[server][0]

    def _watched(self, root: str, skipping: Skipping, settings: Watching) -> list[str]:
        tops = self.mounts(root) if root == server_of(root) else [root]
        places = {*tops, *(link for link in self._links if is_within(link, root))}
        return [] if settings.poll else sorted(at for at in places if not skipping.hides(at, None))

    def list(
        self,
        root: str,
        skipping: Skipping,
        avoided: Collection[str] = (),
        with_access: bool = False,
        ahead: bool = False,
    ) -> Iterator[list[Listing]]:
        try:
            tops = self._shares_of(root) if root == server_of(root) else [root]
        except OSError as error:
            return iter([[Listing(root, error=error.strerror)]])
        steps = in_steps(Walk(self.client, skipping, avoided, self._links).listings(root, tops))
        if not with_access:
            return steps
        return with_access_added(steps, self.client, self._new_rights().access)
