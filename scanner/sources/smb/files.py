"""Reads files a block at a time, and ahead of need.

Each block is fetched by one compound that opens, reads and closes. So no file stays open while it
is searched, and nobody who wants it to themselves is kept out.
"""

import errno
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from smbprotocol.header import NtStatus

from scanner.sources.protocol import LINK, OFFLINE, Entry, NotOpenedError
from scanner.sources.smb import messages
from scanner.sources.smb.client import Call, Client
from scanner.sources.smb.entries import LINK_MARK, OFFLINE_MARK, info_at, info_in
from scanner.sources.smb.messages import FOR_READING, FOR_READING_AND_DESCRIPTOR, Reply

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

FILES_AHEAD, BYTES_AHEAD = 32, 8 * 2**20
BLOCKS_AHEAD, BLOCKS_KEPT = 16, 32
FRESH_SECONDS = 5  # for which a block that was fetched ahead is trusted

_CLOSE = messages.close(describe=True)


class _Start(NamedTuple):
    """The request for a file's first block and its security descriptor."""

    entry: Entry
    call: Call
    block_bytes: int  # 0 if it asks for no block
    time: float


class Files:
    """Opens files, and starts to fetch those that will be opened next."""

    def __init__(self, client: Client, reads_ahead: bool) -> None:
        self._client, self._reads_ahead = client, reads_ahead
        self._started: dict[str, _Start] = {}  # by URL, the oldest first

    def prefetch(self, entries: Iterable[Entry]) -> None:
        started, room, too_old = self._started, BYTES_AHEAD, time.monotonic() - FRESH_SECONDS
        for url in list(started):
            if started[url].time > too_old and len(started) <= 2 * FILES_AHEAD:
                break
            del started[url]
        for entry in islice(entries, FILES_AHEAD if self._reads_ahead else 1):
            start = started.get(entry.path)
            if not (start and start.entry == entry):
                try:
                    start = started[entry.path] = self._start_early(entry)
                except OSError:  # opening it will tell why
                    return
            if (room := room - min(entry.size, start.block_bytes)) <= 0:
                return

    def open(self, url: str) -> "SmbFile":
        if (start := self._started.get(url)) and start.block_bytes:
            # It may have grown since it was listed, or only its descriptor may be closed to us.
            with suppress(PermissionError, _MisfitError):
                return SmbFile(self._client, start, self._reads_ahead)
        if (info := info_at(self._client, url)).is_folder:
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        _check_openable(entry := info.entry(url))
        return SmbFile(self._client, self._start(entry, FOR_READING), self._reads_ahead)

    def descriptor(self, url: str) -> bytes | None:
        """Give the descriptor that came with a file's first block, which is then forgotten."""
        with suppress(OSError):
            if start := self._started.pop(url, None):
                return start.call.replies()[1].data()
        return None

    def _start_early(self, entry: Entry) -> _Start:
        if entry.is_known and not entry.version.endswith((LINK_MARK, OFFLINE_MARK)):
            return self._start(entry, FOR_READING_AND_DESCRIPTOR)
        return _Start(entry, self._client.begin_descriptor(entry.path), 0, time.monotonic())

    def _start(self, entry: Entry, purpose: messages.Purpose) -> _Start:
        most = self._client.most_bytes(entry.path)
        block_bytes = most if self._reads_ahead else min(most, messages.CREDIT_BYTES)
        requests = [messages.QUERY_DESCRIPTOR] if purpose == FOR_READING_AND_DESCRIPTOR else []
        requests += messages.read(0, max(1, min(entry.size, block_bytes))), _CLOSE
        call = self._client.begin(entry.path, purpose, *requests)
        return _Start(entry, call, block_bytes, time.monotonic())


class _MisfitError(OSError):
    """A block does not fit the file's size or time."""


class SmbFile:
    """A file on a server. Every block tells whether the file has changed since the first."""

    local_path = None

    def __init__(self, client: Client, start: _Start, reads_ahead: bool) -> None:
        self._client, self._url, self._block_bytes = client, start.entry.path, start.block_bytes
        self._file_id, self._most_ahead = start.entry.file_id, BLOCKS_AHEAD * reads_ahead
        self._opened = self._latest = self._entry_in(start.call.replies()[0])
        _check_openable(self._opened)
        self._blocks: dict[int, bytes | Call] = {0: self._bytes_of(0, start.call)}  # by number
        self._position = self._last_block = self._ahead = 0
        if self._latest != self._opened:
            raise _MisfitError(errno.EAGAIN, "it is being written")

    def stat(self) -> Entry:
        return self._latest

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        if self._position >= self._opened.size:
            return 0
        target = memoryview(buffer).cast("B")
        number, skipped = divmod(self._position, self._block_bytes)
        piece = memoryview(self._block(number))[skipped : skipped + len(target)]
        target[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        if (position := offset + (0, self._position, self._opened.size)[whence]) < 0:
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        self._position = position
        return position

    def tell(self) -> int:
        return self._position

    def close(self) -> None:
        self._blocks.clear()

    def _block(self, number: int) -> bytes:
        """The further a file is read in order, the further ahead it is fetched."""
        if number != self._last_block:
            is_in_order = number == self._last_block + 1
            self._ahead = min(2 * self._ahead + 2, self._most_ahead) if is_in_order else 0
            self._last_block = number
            for each in range(number, number + 1 + self._ahead):
                if size := self._size_of(each):
                    self._blocks[each] = self._blocks.pop(each, b"") or self._begin(each, size)
            for each in list(self._blocks)[:-BLOCKS_KEPT]:
                del self._blocks[each]
        if isinstance(block := self._blocks[number], Call):
            block = self._blocks[number] = self._bytes_of(number, block)
        return block

    def _begin(self, number: int, size: int) -> Call:
        request = messages.read(number * self._block_bytes, size)
        return self._client.begin(self._url, FOR_READING, request, _CLOSE)

    def _bytes_of(self, number: int, call: Call) -> bytes:
        opened, *_, read, closed = call.replies()
        data = (
            b"" if read.status == NtStatus.STATUS_END_OF_FILE else read.data(messages.READ_LAYOUT)
        )
        is_described = not closed.status and closed.fields("<2xH")[0]
        for entry in map(self._entry_in, [opened, closed] if is_described else [opened]):
            if entry.version != self._opened.version:
                self._latest = entry
        if len(data) < self._size_of(number) and self._latest == self._opened:
            raise _MisfitError(errno.EIO, "the server has sent only a part of it")
        return data

    def _size_of(self, number: int) -> int:
        return max(0, min(self._block_bytes, self._opened.size - number * self._block_bytes))

    def _entry_in(self, reply: Reply) -> Entry:
        return info_in(reply).entry(self._url)._replace(file_id=self._file_id)


def _check_openable(entry: Entry) -> None:
    if entry.version.endswith(LINK_MARK):
        raise NotOpenedError(LINK)
    if entry.version.endswith(OFFLINE_MARK):
        raise NotOpenedError(OFFLINE, is_transient=True)
