"""Tells who owns and can read the files on a server, by their ACLs and their share's."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from threading import Lock
from typing import NamedTuple

from scanner.sources.access.descriptors import PASS_THROUGH, WORLD, Ace, Descriptor, parse
from scanner.sources.access.rights import UNKNOWN_SHARE, AccessRule, Check, Doubt, Rights, in_doubt
from scanner.sources.audience import AT_MOST, Audience, Exposure
from scanner.sources.paths import folder_of, parents
from scanner.sources.protocol import Access
from scanner.sources.smb.accounts import look_up
from scanner.sources.smb.client import Call, Client
from scanner.sources.smb.rpc import RefusedError
from scanner.sources.smb.shares import is_unix, share_descriptor
from scanner.sources.smb.url_spelling import parts_of

CACHED = 10_000  # folders, and distinct descriptors
ALL = Audience(Exposure.EVERYONE)
UNKNOWN = Access(None, Exposure.UNKNOWN.value)
# Samba has this entry only in an ACL that it makes from a Unix mode, which its kernel enforces.
FROM_UNIX_MODE = Ace(0, 0, 0, WORLD)


class _Way(NamedTuple):
    """All that a reader must pass before a file's own ACL."""

    server: str
    share: Check
    may_check_folders: bool
    at_most: Audience  # by what is known to be applied
    at_least: Audience | None  # by what may be applied too; None if that cannot be seen
    folders: tuple[Check, ...] = ()


class ServerRights:
    """Remembers shares, folders and names, so each walk needs a new one."""

    def __init__(self, client: Client, samba_checks_folders: bool | None) -> None:
        self._client, self._samba_checks_folders = client, samba_checks_folders
        self._ways: dict[str, _Way] = {}  # by folder, behind any DFS link
        self._begun: dict[str, Call] = {}  # the requests for folders' descriptors
        self._lock = Lock()  # on a cluster, a thread for each worker asks
        self._way_into_share = cache(self._find_way_into_share)
        self._name = cache(self._find_name)
        self._access = lru_cache(CACHED)(self._find_access)

    def prefetch(self, urls: Iterable[str]) -> None:
        """Start to fetch the descriptors of the folders that these files will need."""
        with self._lock, suppress(OSError):  # which `access` then meets
            for folder in {folder_of(self._client.target(url)) for url in urls} - self._ways.keys():
                if self._way_into_share(*parts_of(folder)[:2]).may_check_folders:
                    self._begin({folder, *parents(folder)[:-1]} - self._ways.keys())

    def access(self, files: Sequence[tuple[str, bytes | OSError]]) -> list[Access | None]:
        """Each file comes with its security descriptor, or with why that cannot be had."""
        target = self._client.target
        folders = {url: folder_of(target(url)) for url, it in files if isinstance(it, bytes)}
        try:
            with self._lock:
                self._learn(set(folders.values()))
                ways = {url: self._ways[folder] for url, folder in folders.items()}
            return [
                self._access(ways[url], found)
                if isinstance(found, bytes)
                else (UNKNOWN if isinstance(found, PermissionError) else None)
                for url, found in files
            ]
        except OSError:  # the server is lost, so what is stored is kept
            return [None] * len(files)

    def _begin(self, folders: Iterable[str]) -> None:
        for folder in folders:
            if folder not in self._begun:
                self._begun[folder] = self._client.begin_descriptor(folder)

    def _learn(self, folders: set[str]) -> None:
        """Find the way into each folder, and ask for all the descriptors that it needs at once."""
        if len(self._ways) > CACHED:
            self._ways.clear()
        new: set[str] = set()
        for folder in folders - self._ways.keys():
            if (way := self._way_into_share(*parts_of(folder)[:2])).may_check_folders:
                new.update([folder, *parents(folder)[:-1]])
            else:
                self._ways[folder] = way
        asked = sorted(new - self._ways.keys())  # so parents come first
        self._begin(asked)
        for folder in asked:
            found = self._begun.pop(folder).data_or_error()
            if isinstance(found, ConnectionError | TimeoutError):
                raise found
            server, share, path = parts_of(folder)
            above = self._ways[folder_of(folder)] if path else self._way_into_share(server, share)
            self._ways[folder] = self._further(above, _parsed(found))

    def _find_way_into_share(self, server: str, share: str) -> _Way:
        descriptor, may_be_samba = None, True
        with suppress(RefusedError):
            may_be_samba = is_unix(self._client, server)
        with suppress(RefusedError):
            descriptor = _parsed(share_descriptor(self._client, server, share))
        may_check = may_be_samba and self._samba_checks_folders is not False
        if descriptor is None:
            return _Way(server, UNKNOWN_SHARE, may_check, ALL, None)
        audience = descriptor.audience()
        return _Way(server, descriptor.check(), may_check, audience, audience)

    def _further(self, way: _Way, folder: Descriptor | None) -> _Way:
        """Add a folder on Samba, which enforces its ACL only if that is also a Unix permission."""
        if folder is None:
            return way._replace(at_least=None, folders=(*way.folders, in_doubt((), Doubt.FOLDER)))
        check, audience = folder.check(PASS_THROUGH), folder.audience(PASS_THROUGH)
        if AccessRule(True, WORLD) in check and all(rule.allows for rule in check):
            return way
        if self._samba_checks_folders or FROM_UNIX_MODE in (folder.entries or ()):
            way = way._replace(at_most=way.at_most.behind(audience))
        else:
            check = in_doubt(check, Doubt.FOLDER)
        folders = way.folders if check in way.folders else (*way.folders, check)
        return way._replace(
            at_least=way.at_least and way.at_least.behind(audience), folders=folders
        )

    def _find_access(self, way: _Way, found: bytes) -> Access:
        if (descriptor := _parsed(found)) is None:
            return UNKNOWN
        own = descriptor.audience()
        audience = own.behind(way.at_most)
        least = own.behind(way.at_least).exposure if way.at_least else Exposure.OWNER
        prefix = "" if audience.exposure in (least, Exposure.UNKNOWN) else AT_MOST
        owner = self._name(way.server, descriptor.owner) if descriptor.owner else None
        rights = Rights(way.server, (*way.folders, descriptor.check()), way.share)
        return Access(owner, f"{prefix}{audience}", str(rights))

    def _find_name(self, server: str, sid: str) -> str:
        with suppress(RefusedError, KeyError):
            return look_up(self._client, server, [sid])[sid][0]
        return sid


def _parsed(found: bytes | OSError) -> Descriptor | None:
    with suppress(ValueError):
        return parse(found) if isinstance(found, bytes) else None
    return None
