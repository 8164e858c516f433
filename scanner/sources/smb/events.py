"""Follows the changes below a URL through CHANGE_NOTIFY."""

import time
from collections.abc import Callable, Collection, Iterator

from smbprotocol.change_notify import FileAction
from smbprotocol.header import NtStatus

from extractors.companions import COMPANION_ENDINGS, database_of
from scanner.sources.paths import folder_of, is_within, name_of
from scanner.sources.protocol import Events, Sign
from scanner.sources.smb import messages
from scanner.sources.smb.client import Client, Handle
from scanner.sources.smb.entries import Info, infos, spellings

RETRY_SECONDS = 30  # after a server has refused to announce changes
# Apart, since a folder also counts as written whenever a file in it is.
_NAMES_AND_CONTENT, _PERMISSIONS = 0x1F, 0x100
_MODIFIED = FileAction.FILE_ACTION_MODIFIED
_GONE = FileAction.FILE_ACTION_REMOVED, FileAction.FILE_ACTION_RENAMED_OLD_NAME
_SAMBA = b"aBmS"  # in a volume's ID


class _Subscription:
    """Keeps a request for one sort of change waiting at the server, which gathers the others."""

    def __init__(self, handle: Handle, wanted: int) -> None:
        self.handle, self.wanted = handle, wanted
        self._request = messages.change_notify(wanted, handle.id)
        self._exchange = handle.send(self._request)

    def take(self) -> bytes | None:
        """Give the changes that have come. There are none in the answer if they were too many."""
        if self.handle.tree.connection.is_open and not self._exchange.is_answered():
            return None
        [reply] = self._exchange.wait()
        changes = b"" if reply.status == NtStatus.STATUS_NOTIFY_ENUM_DIR else reply.data()
        self._exchange = self.handle.send(self._request)
        return changes


class SmbEvents(Events):
    """Subscribes to each of `places`: the root or its shares, and the DFS links below."""

    def __init__(self, client: Client, root: str, places: Callable[[], list[str]]) -> None:
        self._client, self._root, self._places = client, root, places
        self._subscriptions: dict[str, list[_Subscription]] = {}  # by place
        self._refusals: dict[str, tuple[str | None, float]] = {}  # why and when, by place
        self._outages: Collection[str] = ()
        self._file_ids: dict[str, int] | None = None
        self._is_samba = self._needs_rescan = False

    @property
    def why_polled(self) -> str | None:
        for place, (why, _) in self._refusals.items():
            return f"{place} announces no changes: {why}"
        # It is silent on writes in place, on permissions, and on all that is done on its own disk.
        return "Samba announces only some changes" if self._is_samba else None

    def is_interrupted(self) -> bool:
        """A server that has lost a disk shows another, empty folder, and announces nothing."""
        places, before = self._places(), self._file_ids
        found = zip(places, infos(self._client, places), strict=True)
        now = {place: info.file_id for place, info in found if isinstance(info, Info)}
        self._file_ids = (before or {}) | now
        if before is None or any(before.get(place, id_) != id_ for place, id_ in now.items()):
            return True
        self._subscribe(list(now))
        return False

    def restart(self, outages: Collection[str]) -> None:
        self.close()
        self._outages, self._refusals = outages, {}
        self._subscribe(self._places())

    def hears(self, path: str) -> bool:
        return any(is_within(path, place) for place in self._subscriptions)

    def take(self) -> Iterator[tuple[str, Sign]]:
        if self._needs_rescan:
            self._needs_rescan = False
            yield self._root, Sign.RESCAN
        for place, subscriptions in list(self._subscriptions.items()):
            try:
                for subscription in subscriptions:
                    if changes := subscription.take():
                        yield from self._signs(place, changes, subscription.wanted)
                    elif changes is not None:
                        yield self._root, Sign.OVERFLOW
            except OSError as error:
                self._give_up(place, error)

    def close(self) -> None:
        for place in list(self._subscriptions):
            self._unsubscribe(place)

    def _subscribe(self, places: list[str]) -> None:
        for place in places:
            refusal = self._refusals.get(place)
            if (
                place in self._subscriptions
                or (refusal and time.monotonic() - refusal[1] < RETRY_SECONDS)
                or any(is_within(place, lost) for lost in self._outages)
            ):
                continue
            subscriptions = self._subscriptions[place] = []
            try:
                for wanted in (_NAMES_AND_CONTENT, _PERMISSIONS):
                    handle = self._client.open(place, messages.FOR_LISTING)
                    subscriptions.append(_Subscription(handle, wanted))
            except OSError as error:
                self._give_up(place, error)
                continue
            self._needs_rescan |= not self._refusals.pop(place, None)  # or it was polled meanwhile
            self._is_samba = self._is_samba or self._is_on_samba(place)

    def _give_up(self, place: str, error: OSError) -> None:
        """A lost connection is made again at the next check, and a walk makes up for the gap."""
        self._unsubscribe(place)
        if not isinstance(error, ConnectionError):
            self._refusals[place] = error.strerror, time.monotonic()

    def _unsubscribe(self, place: str) -> None:
        for subscription in self._subscriptions.pop(place):
            subscription.handle.close()

    def _is_on_samba(self, place: str) -> bool:
        requests = messages.QUERY_VOLUME_ID, messages.CLOSE
        volume = self._client.begin(place, messages.FOR_STATUS, *requests).data_or_error()
        return isinstance(volume, bytes) and volume.startswith(_SAMBA, 16)

    def _signs(self, place: str, changes: bytes, wanted: int) -> Iterator[tuple[str, Sign]]:
        """A server names a file as its writer did: in any case, or by its short name."""
        events = [
            (f"{place}/{name.partition(':')[0]}".replace("\\", "/").rstrip("/"), action)
            for name, (action,) in messages.chained(changes, "<III", length_at=1)
        ]
        spelt = spellings(self._client, {url for url, _ in events})
        written = [url for url, action in events if action == _MODIFIED]
        folders = self._folders_among(written) if wanted == _NAMES_AND_CONTENT else ()
        for named, action in events:
            # No server tells of a closing. A file that is read too early is read again.
            url = spelt[named]
            sign = Sign.GONE if action in _GONE else Sign.DONE
            if sign == Sign.GONE and name_of(url) != name_of(named):
                yield folder_of(url), Sign.DONE  # only a listing tells a change of case
            elif action != _MODIFIED or named not in folders:
                yield url, sign
                if url.endswith(COMPANION_ENDINGS):
                    yield database_of(url), sign

    def _folders_among(self, urls: list[str]) -> set[str]:
        found = zip(urls, infos(self._client, urls), strict=True)
        return {url for url, info in found if isinstance(info, Info) and info.is_folder}
